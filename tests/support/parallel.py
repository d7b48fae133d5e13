import numpy as np

from core.studies.depth.recipes import Recipe

TINY = Recipe(32, 64, 2, 0.1, 0.5, 80, 32, 5e-3, 40, "linear", 0.1, None, 24, precision="float32")
_NUMBERS = {
    "de": ["eins", "zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht"],
    "en": ["one", "two", "three", "four", "five", "six", "seven", "eight"],
    "fr": ["un", "deux", "trois", "quatre", "cinq", "six", "sept", "huit"],
}


def write_numbers(folder):
    """A task with a known answer: the German numbers, translated and in reverse order."""
    folder.mkdir()
    generator = np.random.default_rng(0)
    for split, count in (("train", 1500), ("dev", 30), ("test", 40)):
        rows = [generator.integers(0, 8, generator.integers(4, 7)) for _ in range(count)]
        for language, words in _NUMBERS.items():
            order = 1 if language == "de" else -1
            lines = "".join(" ".join(words[n] for n in row[::order]) + "\n" for row in rows)
            (folder / f"{split}.{language}").write_text(lines, "utf-8")
    return folder
