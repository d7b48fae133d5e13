from core.studies.depth import views
from core.studies.depth.analysis.choosing import budget_steps, trained, within_budget
from core.studies.depth.charts.costs import scores_to_show
from pages.widgets.page import display, text, url
from pages.widgets.studies import depth

EXPLANATION = """
The grid shows each split of layers between encoder and decoder; a blank was not part of the sweep.
The other two charts set the same models, in both norms, against what they cost. Blue points are
within your limits, and the **orange** one is the best of them.

- The line is the **Pareto front**: the models that no other beats at no greater cost.
- The front and the best model are always chosen on **dev**. Test BLEU is only reported, so that the
  choice does not flatter it.
- **Speed** was timed for every shape in one pass before training, at a fixed output length. The
  decoder runs once for each token and the encoder once a sentence, so decoder layers cost more.
- **!** is a model that failed to train. It is left out of the colours, the charts and the choice.
"""

page = display.Page("Grid and cost")
result = depth.choose_sweep()
with display.widget_row():
    pair = depth.choose_pair(result)
    designs = depth.scored_designs(result, pair, 1)
    score = url.segments("Show", "score", scores_to_show(designs))
    norms = {name: f"{name}-norm" for name in result.norms(pair)}
    norm = url.segments("Grid of", "norm", norms) if len(norms) > 1 else next(iter(norms))
    sizes, speeds = budget_steps(designs["parameters"]), budget_steps(designs["speed"])
    most = url.limit("Parameters, at most", "parameters", sizes, sizes[-1], 160)
    least = url.limit("Tokens per second, at least", "speed", speeds, speeds[0], 180)
related = depth.related_sweeps(result, pair)
fitting = within_budget(designs, most, least)
page.show(views.grid_and_cost(related, pair, norm, score, fitting))
if fitting.empty and not trained(designs).empty:
    smallest, fastest = designs["parameters"].min(), designs["speed"].max()
    text.small(
        f"The smallest has {smallest:,.0f} parameters, and the fastest "
        f"{fastest:,.0f} tokens a second."
    )
budget = f"The budget is at most {most:,.0f} parameters, and at least {least:,.0f} tokens a second."
page.finish(EXPLANATION, result, budget)
