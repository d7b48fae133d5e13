from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

from core.studies.depth.cells import Cell
from core.studies.depth.plan import parameters
from core.studies.depth.recipes import PRESETS
from core.studies.depth.running import training
from core.studies.depth.translator import batches, decoding
from core.studies.depth.translator.decoding import beam_search, start_cache, translate
from core.studies.depth.translator.model import Translator
from core.studies.depth.translator.vocabulary import END, PAD, START, UNKNOWN, Sentences
from tests.support.parallel import TINY

NORMS = pytest.mark.parametrize("norm", ["post", "pre"])
SOURCE = torch.tensor([[4, 5, 6, END], [6, END, PAD, PAD]])


def random_model(norm, subwords=9, seed=0):
    torch.manual_seed(seed)
    return Translator(replace(TINY, initial_gain=2.0), subwords, 2, 3, norm).eval()


def as_torchs_own(model, norm):
    options = {"dim_feedforward": 64, "batch_first": True, "norm_first": norm == "pre"}
    other = nn.Transformer(32, 2, 2, 3, **options).eval()
    other.encoder.norm, other.decoder.norm = model.encoder_norm, model.decoder_norm
    theirs = [*other.encoder.layers, *other.decoder.layers]
    for ours, layer in zip([*model.encoder, *model.decoder], theirs, strict=True):
        attn = layer.self_attn
        attn.in_proj_weight, attn.in_proj_bias = ours.self_attn.qkv_proj.parameters()
        attn.out_proj, layer.linear1, layer.linear2 = ours.self_attn.out_proj, ours.fc1, ours.fc2
        if ours.is_decoder:
            attn, cross = layer.multihead_attn, ours.cross_attn
            attn.in_proj_weight.data = torch.cat([cross.q_proj.weight, cross.kv_proj.weight])
            attn.out_proj = cross.out_proj
    return other


@NORMS
@pytest.mark.filterwarnings("ignore:enable_nested_tensor")
def test_the_model_matches_torchs_transformer_and_the_count_of_its_weights(norm):
    model, target = random_model(norm), torch.tensor([[START, 5, 4], [START, 7, 8]])
    states = as_torchs_own(model, norm)(
        model.embed(SOURCE),
        model.embed(target),
        tgt_mask=torch.ones(3, 3).triu(1).bool(),
        src_key_padding_mask=SOURCE == PAD,
        memory_key_padding_mask=SOURCE == PAD,
    )
    found = model(SOURCE, target)
    torch.testing.assert_close(found, states @ model.embedding.weight.T, atol=1e-3, rtol=1e-3)
    count = sum(weights.numel() for weights in model.parameters())
    assert parameters(TINY, 9, Cell("a-b", 2, 3, norm, 0)) == count


def log_probabilities(model, source, prefix):
    """The log-probabilities after each token, with no cache and no batch."""
    logits = model(torch.tensor([source]), torch.tensor([[START, *prefix]]))
    return logits[0].log_softmax(-1)


@NORMS
@pytest.mark.parametrize("beam", [1, 3])
@torch.inference_mode()
def test_cached_decoding_equals_the_forward_pass_as_rows_move_repeat_and_leave(
    norm, beam, monkeypatch
):
    monkeypatch.setattr(decoding, "_CPU_CHUNK_SENTENCES", 4)
    model, generator = random_model(norm), np.random.default_rng(beam)
    for weights in model.parameters():  # Biases start at zero, where a lost one would not show.
        weights.add_(0.1 * torch.randn_like(weights))
    sources = Sentences.of([generator.integers(4, 9, n).tolist() for n in (1, 5, 2, 7, 3, 3, 6)])
    source = torch.from_numpy(sources.padded(np.arange(7)))
    cache = start_cache(model, source, beam, 18)
    ids = torch.zeros(7 * beam, 0, dtype=torch.long)
    for step in range(18):
        ids = torch.cat([ids, torch.from_numpy(generator.integers(2, 9, (len(ids), 1)))], dim=1)
        expected = model(source.repeat_interleave(beam, dim=0), ids)[:, -1]
        found = model.decode_step(ids[:, -1:], cache) @ model.embedding.weight.T
        torch.testing.assert_close(found, expected, atol=1e-3, rtol=1e-3)
        staying = generator.permutation(len(source))[step % 3 == 0 :]
        rows = beam * staying[:, None] + generator.integers(beam, size=(len(staying), beam))
        cache.select(torch.from_numpy(staying), torch.from_numpy(rows.ravel()))
        source, ids = source[staying], ids[rows.ravel()]
    assert len(source) == 1


@pytest.mark.parametrize("seed", range(3))
@torch.inference_mode()
def test_a_beam_gives_the_same_for_a_sentence_alone_as_in_a_batch(seed, monkeypatch):
    model, generator = random_model("pre", seed=seed), np.random.default_rng(seed)
    sources = Sentences.of([generator.integers(4, 9, n).tolist() for n in (9, 1, 5, 2, 7, 3, 3)])
    together = translate(model, sources, beam=3)
    monkeypatch.setattr(decoding, "_CPU_BUDGET", 1)
    assert translate(model, sources, beam=3) == together


@NORMS
@torch.inference_mode()
def test_greedy_decoding_with_the_cache_equals_decoding_without(norm):
    model, generator = random_model(norm), np.random.default_rng(0)
    model.embedding.weight[END] *= 2
    sources = [generator.integers(4, 9, generator.integers(1, 7)).tolist() for _ in range(12)]
    expected = []
    for source in sources:
        prefix = []
        while len(prefix) < (len(source) + 1) * 3 // 2 + 10 and END not in prefix:
            logs = log_probabilities(model, [*source, END], prefix)[-1]
            logs[[PAD, UNKNOWN, START]] = -torch.inf
            prefix.append(int(logs.argmax()))
        expected.append([token for token in prefix if token != END])
    assert translate(model, Sentences.of(sources), beam=1) == expected


@pytest.mark.parametrize("seed", range(4))
@torch.inference_mode()
def test_a_beam_wide_enough_finds_the_best_of_all_outputs(seed):
    model = random_model("post", subwords=7, seed=seed)
    words = (4, 5, 6)
    ended = [[*start, END] for length in range(3) for start in product(words, repeat=length)]

    def score(source, output):
        logs = log_probabilities(model, source, output[:-1])
        return logs[range(len(output)), output].sum() / ((5 + len(output)) / 6) ** 0.6

    every = ended + [list(output) for output in product(words, repeat=3)]
    best = [max(every, key=lambda output: score(s, output)) for s in SOURCE.tolist()]
    expected = [[token for token in output if token != END] for output in best]
    assert beam_search(model, SOURCE, torch.tensor([3, 3]), beam=len(every)) == expected


@torch.inference_mode()
def test_timed_decoding_writes_a_fixed_length():
    model = random_model("pre")
    model.decoder_norm.bias.copy_(100 * model.embedding.weight[END])
    assert beam_search(model, SOURCE, torch.tensor([5, 5]), 1) == [[], []]
    assert list(map(len, beam_search(model, SOURCE, torch.tensor([5, 5]), 1, may_end=False))) == [
        5,
        5,
    ]


def test_the_written_out_gradient_is_that_of_smoothed_cross_entropy():
    logits, wanted = torch.randn(6, 9, requires_grad=True), torch.tensor([4, 5, PAD, END, 8, PAD])
    loss = functional.cross_entropy(logits, wanted, ignore_index=PAD, label_smoothing=0.1)
    (expected,) = torch.autograd.grad(loss, logits)
    reported = training.backward(logits, wanted, 0.1, 1 / 4)
    torch.testing.assert_close(logits.grad, expected)
    assert reported == pytest.approx(
        functional.cross_entropy(logits, wanted, ignore_index=PAD).item()
    )


def test_the_learning_rate_warms_up_and_decays():
    paper = [training.learning_rate(PRESETS["paper"], n, 10**5) for n in (2000, 4000, 16_000)]
    assert paper == pytest.approx([1.5e-4, 3e-4, 1.5e-4])
    short = [training.learning_rate(TINY, n, 4) / TINY.peak_rate for n in (1, 2, 3, 4)]
    assert short == pytest.approx([0.5, 1, 2 / 3, 1 / 3])


@pytest.mark.parametrize("tokens", [None, 200])
def test_an_epoch_has_each_pair_once_in_batches_of_similar_length_and_resumes_in_step(tokens):
    recipe = replace(TINY, batch_sentences=10, batch_tokens=tokens)
    sources, targets = np.random.default_rng(0).integers(3, 30, (2, 400))
    length, order = batches.training_batches(sources, targets, recipe, 0)
    order = list(islice(order, 2 * length + 10))
    for epoch in (order[:length], order[length : 2 * length]):
        assert sorted(np.concatenate(epoch)) == [*range(400)]
    lengths = np.maximum(sources, targets) if tokens else targets
    assert max(np.ptp(lengths[batch]) for batch in order) <= (6 if tokens else 3)
    resumed = batches.training_batches(sources, targets, recipe, length + 7)[1]
    assert all(map(np.array_equal, order[length + 7 :], resumed))
