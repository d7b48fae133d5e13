"""One sentence through the layers: what each of them would predict."""
