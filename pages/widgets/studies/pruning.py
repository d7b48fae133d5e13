"""What the pruning screens share: the result."""

from core.studies.pruning.result import PruningResult

from .. import results


def choose_result() -> PruningResult:
    result, _ = results.choose("pruning", PruningResult, ("drop",))
    model = "{name} ({kind}), revision {revision:.8}.".format(**result.facts["model"])
    tokens = "Tokens predicted: {calibration:,} in the calibration text, {held_out:,} held out."
    facts = [model, tokens.format(**result.facts["predictions"])]
    results.describe(result, facts, result.catalogue_entry)
    return result
