def summary(result):
    return [f"It has {result.facts['length']} letters."]
