"""Training a sweep's models on workers, and storing what comes back."""
