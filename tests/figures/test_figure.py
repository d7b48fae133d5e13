from core.figures import dendrogram, drawing


def test_a_figure_exports_as_png_and_pdf(sample):
    stack = sample("layers").stack
    figure = dendrogram.box_plots(stack, stack.cut("ward"))
    assert figure.image("png").startswith(b"\x89PNG") and figure.image("pdf").startswith(b"%PDF")


def test_a_server_draws_the_same_files(sample):
    stack = sample("layers").stack
    figure = dendrogram.box_plots(stack, stack.cut("ward"))
    assert drawing.image(figure, "svg") == drawing.without_hidden_text(figure.image("svg"))
    assert drawing.image(figure, "png") == figure.image("png")
    assert drawing.image(figure, "pdf").startswith(b"%PDF")  # No two PDFs have the same bytes.
