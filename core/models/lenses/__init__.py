"""Reading what each layer would predict, through the model's own head."""
