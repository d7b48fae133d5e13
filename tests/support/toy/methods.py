def data(result):
    return f"Data: the word {result.settings.word}."


def paragraph(result, cite):
    yield f"We kept the {result.settings.top} commonest letters {cite('lafon1980')}."
