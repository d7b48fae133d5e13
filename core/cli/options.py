"""The arguments and flags that several commands take."""

from typing import Annotated

import typer

Device = Annotated[str, typer.Option(help="auto, cpu, cuda, cuda:N or mps.")]
Seed = Annotated[int, typer.Option(help="Seeds every random step.")]
Column = Annotated[
    list[str] | None,
    typer.Option(metavar="ROLE=HEADING", help="Which column of a table is which. Repeatable."),
]
Recompute = Annotated[
    bool, typer.Option("--recompute", help="Make a complete copy even if the result exists.")
]
Words = Annotated[str, typer.Argument(help="A table's path, or a catalogue name.")]
Pooling = Annotated[str, typer.Option(help="Of subwords: mean, first or last.")]
Corpus = Annotated[list[str], typer.Argument(help="Files, folders, zips, or a catalogue name.")]
Lemmas = Annotated[bool, typer.Option("--lemmas", help="Read CoNLL-U's lemmas.")]
Training = Annotated[str, typer.Option(help="How long to train: quick or full.")]
Steps = Annotated[int | None, typer.Option(help="Training steps, in the preset's place.")]
Blocks = Annotated[int, typer.Option(help="Transformer blocks.")]
Heads = Annotated[int, typer.Option(help="Attention heads in a block.")]
Width = Annotated[int, typer.Option(help="Size of a word's vector.")]
Vocabulary = Annotated[int, typer.Option(help="Words it knows.")]
Softmax = Annotated[
    str,
    typer.Option(help="adaptive, or full, which is slower and gives other scores."),
]
Precision = Annotated[
    str,
    typer.Option(help="Of training: auto, float32, or bfloat16, which changes the scores."),
]
