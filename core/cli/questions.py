"""The commands for what the papers leave open. Each is a thin call of one function."""

from typing import Annotated

import typer

from ..inputs.columns import parse_choices
from ..studies.attention.settings import Architecture, Shortcuts
from . import output
from .options import (
    Blocks,
    Column,
    Corpus,
    Device,
    Heads,
    Lemmas,
    Pooling,
    Precision,
    Recompute,
    Softmax,
    Steps,
    Training,
    Vocabulary,
    Width,
    Words,
)
from .output import Json

cli = typer.Typer()


@cli.command()
def compare(
    words: Words,
    model: Annotated[
        list[str],
        typer.Option(help="A name or a folder, twice or more. untrained:NAME has random weights."),
    ],
    column: Column = None,
    pooling: Pooling = "mean",
    device: Device = "auto",
    recompute: Recompute = False,
    as_json: Json = False,
) -> None:
    """Match the layers of two or more models, on the same words."""
    from ..studies.comparison import sentences
    from ..studies.comparison.compute import compare_models

    with output.progress_on_stderr() as progress:
        result = compare_models(
            words,
            model,
            columns=parse_choices(column or ()),
            pooling=pooling,
            device=device,
            recompute=recompute,
            progress=progress,
        )
    output.warn_of_skipped(result.stored)
    output.print_result(result.stored, result.to_json() if as_json else sentences.summary(result))


@cli.command()
def counted(
    corpus: Corpus,
    column: Column = None,
    lemmas: Lemmas = False,
    preset: Training = "quick",
    steps: Steps = None,
    blocks: Blocks = Architecture.blocks,
    heads: Heads = Architecture.heads,
    width: Width = Architecture.width,
    window: Annotated[int, typer.Option(help="Tokens it sees.")] = Architecture.window,
    vocabulary: Vocabulary = Architecture.vocabulary,
    softmax: Softmax = Shortcuts.softmax,
    precision: Precision = Shortcuts.precision,
    device: Device = "auto",
    recompute: Recompute = False,
    as_json: Json = False,
) -> None:
    """Train the miniature GPT with learned attention, and with three fixed kinds."""
    from ..studies.counted import sentences
    from ..studies.counted.compute import try_counted_attention

    with output.progress_on_stderr() as progress:
        result = try_counted_attention(
            corpus,
            columns=parse_choices(column or ()),
            lemmas=lemmas,
            preset=preset,
            steps=steps,
            blocks=blocks,
            heads=heads,
            width=width,
            window=window,
            vocabulary=vocabulary,
            softmax=softmax,
            precision=precision,
            device=device,
            recompute=recompute,
            progress=progress,
        )
    output.print_result(result.stored, result.to_json() if as_json else sentences.summary(result))


@cli.command()
def inside(
    sweep: Annotated[str, typer.Argument(help="A sweep's id, from: layerscope list")],
    cell: Annotated[str, typer.Option(help="One of its cells, such as 12x12:pre.")],
    device: Device = "auto",
    recompute: Recompute = False,
    as_json: Json = False,
) -> None:
    """Compare the layers of a sweep's trained cell."""
    from ..studies.ablation import sentences
    from ..studies.ablation.compute import look_inside

    with output.progress_on_stderr() as progress:
        result = look_inside(sweep, cell, device=device, recompute=recompute, progress=progress)
    output.print_result(result.stored, result.to_json() if as_json else sentences.summary(result))
