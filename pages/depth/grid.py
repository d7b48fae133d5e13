from core.studies.depth import sentences
from core.studies.depth.charts.costs import SCORES, against_cost, grid
from core.studies.depth.choosing import budget_steps, within_budget
from pages.widgets import depth, display, text, url

EXPLANATION = """
The grid shows each split of layers between encoder and decoder; a blank was not part of the sweep.
The other two charts set the same cells, in both norms, against what they cost. Blue points are
within your budget, and the **orange** one is the best of them.

- The line is the **Pareto front**: the cells that no other beats at no greater cost.
- The front and the best cell are always chosen on **dev**. Test BLEU is only reported, so that the
  choice does not flatter it.
- **Speed** was timed for every shape in one pass before training, at a fixed output length. The
  decoder runs once for each piece and the encoder once a sentence, so decoder layers cost more.
- Colours stop a quarter below the best score, so that one failed cell does not flatten the rest.
"""

lead = display.heading("Grid and cost")
result, scores = depth.choose_sweep()
with display.controls():
    pair = depth.choose_pair(result)
    designs = depth.scored_designs(scores, pair, 1)
    cells = result.table[result.table["pair"] == pair]
    score = url.segments("Show", "score", SCORES)
    norm = url.segments("Grid of", "norm", {n: f"{n}-norm" for n in sorted(set(cells["norm"]))})
    sizes, speeds = budget_steps(designs["parameters"]), budget_steps(designs["speed"])
    most = url.slider("Most parameters", "parameters", sizes, sizes[-1], 200)
    least = url.slider("Least pieces a second", "speed", speeds, speeds[0], 200)
fitting = within_budget(designs, most, least)
with lead:
    text.lead(sentences.budget(scores, fitting))
figures = [
    grid(cells[cells["norm"] == norm], designs[designs["norm"] == norm], score, fitting.head(1)),
    *(against_cost(designs, fitting, cost, score) for cost in ("parameters", "speed")),
]
with display.side_by_side():
    for figure in figures:
        display.show(figure)
display.footer(EXPLANATION, figures, result.id)
