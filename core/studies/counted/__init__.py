"""Could counts stand in for learned attention? The same model, trained with each."""
