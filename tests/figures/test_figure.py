from core.figures import dendrogram


def test_a_figure_exports_as_png_and_pdf(sample):
    stack = sample("layers").stack
    figure = dendrogram.box_plots(stack, stack.cut("ward"))
    assert figure.image("png").startswith(b"\x89PNG") and figure.image("pdf").startswith(b"%PDF")
