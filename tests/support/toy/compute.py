from collections import Counter

import pandas as pd


def compute(settings, run):
    if stored := run.find_stored(settings.word, settings.method()):
        return stored
    run.progress("Counting", 0, 0)
    counts = Counter(settings.word.lower() if settings.lower_case else settings.word)
    table = pd.DataFrame(counts.most_common(settings.top), columns=["letter", "count"])
    return run.save(
        settings,
        subject=f"Letters of {settings.word}",
        source={"name": settings.word, "source": settings.word, "in_catalogue": False, "hash": ""},
        facts={"length": len(settings.word)},
        notes=[],
        parts={"counts.parquet": table},
        device="cpu",
    )
