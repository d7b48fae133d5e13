"""Could counts replace learned attention? The same model, trained with each."""
