from core.models.estimates import Estimate
from core.models.loading.checkpoints import resolve, short_name
from core.studies.pruning import estimating
from core.studies.pruning.passages import draw_passages
from core.studies.pruning.settings import PruningSettings
from pages.widgets.inputs import settings, starting
from pages.widgets.inputs.corpus_input import ChosenCorpus, choose_corpus
from pages.widgets.inputs.models import ask_for_one, show_estimates

form, _ = starting.layout(
    "New search",
    "Choose text like yours and a language model, to learn which layers can go.",
    "layers",
    "pruning",
)
with form:
    corpus = choose_corpus()
    about = "A decoder, or an encoder with its masked-word head. NAME@REVISION works too."
    model = ask_for_one("HuggingFaceTB/SmolLM2-135M", help=about)
    chosen = settings.ask(PruningSettings, "most", "sample", "precision", "device", "seed")

    def plan_search(text: ChosenCorpus) -> starting.Planned:
        asked = PruningSettings(**text.arguments, model=model, **chosen)

        def estimate() -> list[Estimate]:
            texts = draw_passages(text.corpus, asked.sample, asked.seed)
            return [estimating.estimate(asked, resolve(model, asked.precision), texts)]

        show_estimates(repr(asked), estimate)
        return f"Pruning {short_name(model)} on {text.corpus.name}", asked

    starting.offer(corpus, plan_search)
