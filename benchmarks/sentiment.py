"""Score the reference sentiment models, with scikit-learn's logistic regression as a peer.

The settings are read from the notebooks. CEBaB comes through the cache: see docs/data.md.
"""

import argparse
import ast
import json
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from embedlab import Array, Reviews, Vectors, load_reviews, load_vectors, tokenize
from embedlab.deep import keras

ROOT = Path(__file__).resolve().parents[1]
# The key is deliberately not on the import path of an install.
sys.path.insert(0, str(ROOT / "helpers"))

from reference import averaging, lstm  # noqa: E402

STARS = np.arange(1, 6)
COMPLAINTS = [
    "Completely lacking in good taste, good service, and good ambience.",
    "Completely absent of good taste, good service, and good ambience.",
]
# A learning rate and a number of epochs, chosen on CEBaB's dev split.
STANDARDISED_STEPS = (0.1, 300)
# What the LSTM notebook suggests for CEBaB, also chosen on its dev split.
CEBAB_EPOCHS = 15

Classifier = Callable[[list[str]], Array]
"""From n texts to their (n, 5) probabilities."""
Trainer = Callable[[Reviews, Vectors], Classifier]


@cache
def settings(topic: str) -> dict[str, Any]:
    [path] = ROOT.glob(f"source/*/{topic}.ipynb")
    [cell] = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["id"] == "settings"]
    return {
        ast.unparse(line.targets[0]): ast.literal_eval(line.value)
        for line in ast.parse("".join(cell["source"])).body
        if isinstance(line, ast.Assign)
    }


def means(texts: list[str], vectors: Vectors) -> Array:
    return np.array([averaging.average_embedding(tokenize(text), vectors) for text in texts], float)


def fit_averaging(train: Reviews, vectors: Vectors) -> Classifier:
    rate, epochs = (settings("averaging")[name] for name in ("LEARNING_RATE", "EPOCHS"))
    features = means(train.texts, vectors)
    W, b = averaging.train_softmax(features, train.stars - 1, len(STARS), rate, epochs)
    return lambda texts: averaging.softmax(means(texts, vectors) @ W + b)


def fit_standardised(train: Reviews, vectors: Vectors) -> Classifier:
    scaler = StandardScaler()
    features = scaler.fit_transform(means(train.texts, vectors))
    rate, epochs = STANDARDISED_STEPS
    W, b = averaging.train_softmax(features, train.stars - 1, len(STARS), rate, epochs)
    return lambda texts: averaging.softmax(scaler.transform(means(texts, vectors)) @ W + b)


def fit_peer(train: Reviews, vectors: Vectors) -> Classifier:
    model = LogisticRegression(max_iter=2000).fit(means(train.texts, vectors), train.stars)
    return lambda texts: model.predict_proba(means(texts, vectors))


def fit_lstm(train: Reviews, vectors: Vectors, seed: int) -> Classifier:
    max_len, units, epochs = (settings("lstm")[name] for name in ("MAX_LEN", "UNITS", "EPOCHS"))

    def encode(texts: list[str]) -> Array:
        return lstm.to_padded_indices([tokenize(text) for text in texts], vectors, max_len)

    if train.origin.startswith("CEBaB"):
        epochs = CEBAB_EPOCHS
    keras.utils.set_random_seed(seed)
    model = lstm.build_lstm(vectors.matrix, units, len(STARS))
    x = encode(train.texts)
    lstm.train_lstm(model, x[:, : (x > 0).sum(axis=1).max()], train.stars - 1, epochs)
    return lambda texts: model.predict(encode(texts), batch_size=512, verbose=0)


def accuracy(classify: Classifier, reviews: Reviews) -> float:
    return float(np.mean(STARS[classify(reviews.texts).argmax(axis=1)] == reviews.stars))


def word_order(classify: Classifier) -> float:
    """Return the share of the word-order set whose expected rating is on the right side of 3."""
    twins = load_reviews("word_order")
    return float(np.mean((classify(twins.texts) @ STARS > 3) == (twins.stars > 3)))


def report(corpus: str, split: str, seeds: int) -> None:
    """Print a Markdown table of every model, trained on `corpus` and scored on its `split`."""
    vectors, train = load_vectors(), load_reviews(corpus, "train")
    scored = {name: load_reviews(*name) for name in [(corpus, split), ("cebab", "dev")]}
    trainers: dict[str, Trainer] = {
        "Averaging, as in notebook 1": fit_averaging,
        "Averaging, standardised features": fit_standardised,
        "Averaging, scikit-learn, as in notebook 2": fit_peer,
        **{f"LSTM, seed {seed}": partial(fit_lstm, seed=seed) for seed in range(seeds)},
    }
    header = ["Model", *map(" ".join, scored), "Word order", "lacking", "absent", "Wall s", "CPU s"]
    print(f"\nTrained on {len(train):,} reviews from {train.origin}\n")
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for name, fit in trainers.items():
        wall, cpu = time.perf_counter(), time.process_time()
        classify = fit(train, vectors)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        shares = [*(accuracy(classify, each) for each in scored.values()), word_order(classify)]
        stars = [f"{rating} ★" for rating in STARS[classify(COMPLAINTS).argmax(axis=1)]]
        row = [name, *(f"{share:.1%}" for share in shares), *stars, f"{wall:.1f}", f"{cpu:.1f}"]
        print("|", " | ".join(row), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=["starter", "cebab"], help="default: both")
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="dev for tuning")
    parser.add_argument("--seeds", type=int, default=5, help="LSTMs to train on each corpus")
    options = parser.parse_args()
    for corpus in [options.corpus] if options.corpus else ["starter", "cebab"]:
        # NumPy's threads spin while they wait, which inflates CPU time. TensorFlow keeps its own.
        with threadpool_limits(1):
            report(corpus, options.split, options.seeds)


if __name__ == "__main__":
    main()
