"""The commands that run a study. Each is a thin call of one function."""

from typing import Annotated

import typer

from ..inputs.columns import parse_choices
from ..studies.attention.settings import PASSAGE, SAMPLE, TOP, Architecture, Shortcuts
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
    Seed,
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
def layers(
    words: Words,
    model: Annotated[str, typer.Option(help="A Hugging Face name, or a folder.")],
    column: Column = None,
    pooling: Pooling = "mean",
    embedding_layer: Annotated[
        bool, typer.Option("--embedding-layer", help="Include the embeddings as layer 0.")
    ] = False,
    standardise: Annotated[bool, typer.Option(help="Scale dimensions before the PCA.")] = True,
    seed: Seed = 0,
    device: Device = "auto",
    recompute: Recompute = False,
    as_json: Json = False,
) -> None:
    """Compare a model's layers on words in context."""
    from ..studies.layers import sentences
    from ..studies.layers.compute import analyse_layers

    with output.progress_on_stderr() as progress:
        result = analyse_layers(
            words,
            model,
            columns=parse_choices(column or ()),
            pooling=pooling,
            embedding_layer=embedding_layer,
            standardise=standardise,
            seed=seed,
            device=device,
            recompute=recompute,
            progress=progress,
        )
    output.warn_of_skipped(result.stored)
    output.print_result(result.stored, result.to_json() if as_json else sentences.summary(result))


@cli.command()
def attention(
    corpus: Corpus,
    model: Annotated[
        str | None, typer.Option(help="A pretrained model to read, in place of training one.")
    ] = None,
    sample: Annotated[
        int | None, typer.Option(help=f"Tokens that the pretrained model reads: {SAMPLE:,}.")
    ] = None,
    column: Column = None,
    lemmas: Lemmas = False,
    preset: Training = "quick",
    steps: Steps = None,
    top: Annotated[int, typer.Option(help="How many of the most frequent words to compare.")] = TOP,
    blocks: Blocks = Architecture.blocks,
    heads: Heads = Architecture.heads,
    width: Width = Architecture.width,
    window: Annotated[
        int | None,
        typer.Option(help=f"Tokens it sees: {Architecture.window}, or {PASSAGE} with --model."),
    ] = None,
    vocabulary: Vocabulary = Architecture.vocabulary,
    softmax: Softmax = Shortcuts.softmax,
    precision: Precision = Shortcuts.precision,
    seed: Seed = 0,
    device: Device = "auto",
    recompute: Recompute = False,
    as_json: Json = False,
) -> None:
    """Set a model's attention over a corpus against co-occurrence counts."""
    from ..studies.attention import sentences
    from ..studies.attention.compute import analyse_attention

    with output.progress_on_stderr() as progress:
        result = analyse_attention(
            corpus,
            model=model,
            sample=sample,
            columns=parse_choices(column or ()),
            lemmas=lemmas,
            preset=preset,
            steps=steps,
            top=top,
            blocks=blocks,
            heads=heads,
            width=width,
            window=window,
            vocabulary=vocabulary,
            softmax=softmax,
            precision=precision,
            seed=seed,
            device=device,
            recompute=recompute,
            progress=progress,
        )
    output.print_result(result.stored, result.to_json() if as_json else sentences.summary(result))


@cli.command()
def sweep(
    data: Annotated[str, typer.Argument(help="A folder, a table, TMX, or a catalogue name.")],
    source: Annotated[str | None, typer.Option(help="The language translated, such as de.")] = None,
    target: Annotated[str | None, typer.Option(help="The language written, such as en.")] = None,
    column: Column = None,
    preset: Annotated[str, typer.Option(help="The model's size: quick, cpu or paper.")] = "quick",
    cells: Annotated[str, typer.Option(help="Encoder x decoder layers, such as 2x2,6x1.")] = "",
    experiments: Annotated[str, typer.Option(help="The paper's experiments, of 1,2,3,4.")] = "",
    norms: Annotated[str, typer.Option(help="post, pre, or post,pre.")] = "post",
    seeds: Annotated[str, typer.Option(help="Such as 0,1,2.")] = "0",
    pairs: Annotated[str, typer.Option(help="More language pairs, such as en-fr,en-de.")] = "",
    steps: Steps = None,
    beam: Annotated[int, typer.Option(help="Beam width; 1 is greedy.")] = 1,
    batch_tokens: Annotated[
        int | None, typer.Option(help="Train in batches of so many tokens. It changes the scores.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(help="A dask scheduler's address.")] = None,
    device: Device = "auto",
    precision: Precision = "auto",
    recompute: Recompute = False,
    as_json: Json = False,
) -> None:
    """Train translation models over a grid of encoder and decoder depths."""
    from ..studies.depth import sentences
    from ..studies.depth.compute import run_sweep

    with output.progress_on_stderr() as progress:
        result = run_sweep(
            data,
            source,
            target,
            columns=parse_choices(column or ()),
            preset=preset,
            cells=cells,
            experiments=experiments,
            norms=norms,
            seeds=seeds,
            pairs=pairs,
            steps=steps,
            beam=beam,
            batch_tokens=batch_tokens,
            scheduler=scheduler,
            device=device,
            precision=precision,
            recompute=recompute,
            progress=progress,
        )
    output.print_result(result.stored, result.to_json() if as_json else sentences.summary(result))
