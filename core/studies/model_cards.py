"""What the README.md of every saved model needs."""


def literal(text: str) -> str:
    """Show a user's name for a file or a model as it is written, whatever Markdown it holds."""
    return "`{}`".format(" ".join(text.replace("`", "'").split()))
