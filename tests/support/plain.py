"""The Layers study the slow and obvious way, sharing no code with the product."""

import re

import numpy as np
import torch
from scipy.stats import spearmanr
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score
from transformers import AutoModel, AutoTokenizer


def word_vectors(model_name, rows, pooling="mean"):
    """(layers from 1, words, width), one sentence at a time."""
    tokenizer = AutoTokenizer.from_pretrained(model_name)
    model = AutoModel.from_pretrained(model_name, dtype=torch.float32).eval()
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    vectors = []
    for row in rows:
        start, end = re.search(rf"\b{row['word']}\b", row["context"]).span()
        encoded = tokenizer(row["context"], return_offsets_mapping=True, return_tensors="pt")
        offsets = encoded["offset_mapping"][0].tolist()
        subwords = [
            n for n, (a, b) in enumerate(offsets) if set(range(a, b)) & set(range(start, end))
        ]
        subwords = {"mean": subwords, "first": subwords[:1], "last": subwords[-1:]}[pooling]
        with torch.no_grad():
            states = model(encoded["input_ids"], output_hidden_states=True).hidden_states
        vectors.append([layer[0, subwords].mean(0).numpy() for layer in states[1:]])
    return np.array(vectors, dtype=np.float64).transpose(1, 0, 2)


def rv(x, y):
    s, t = x @ x.T, y @ y.T
    return np.trace(s @ t) / np.sqrt(np.trace(s @ s) * np.trace(t @ t))


def rv_matrix(vectors):
    return np.array([[rv(x, y) for y in vectors] for x in vectors])


def spearman_matrix(vectors):
    cosines = [x @ x.mean(0) / np.linalg.norm(x, axis=1) for x in vectors]
    return spearmanr(cosines, axis=1).statistic


def nmi_by_layer(vectors, labels):
    def score(table, seed):
        clusters = KMeans(len(set(labels)), n_init=10, random_state=seed).fit_predict(table)
        return normalized_mutual_info_score(labels, clusters, average_method="geometric")

    return [np.mean([score(table, seed) for seed in range(10)]) for table in vectors]


def unbiased_cka(x, y):
    """From U-centred Gram matrices, as Székely and Rizzo (2014) define them."""

    def u_centred(table):
        gram, n = table @ table.T, len(table)
        np.fill_diagonal(gram, 0)
        sums = gram.sum(axis=0) / (n - 2)
        centred = gram - sums - sums[:, None] + gram.sum() / ((n - 1) * (n - 2))
        np.fill_diagonal(centred, 0)
        return centred.ravel() / np.linalg.norm(centred)

    return u_centred(x) @ u_centred(y)
