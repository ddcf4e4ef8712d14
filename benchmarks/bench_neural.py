"""The m=30 feedforward network beside plain Keras: the time to reach Keras's best perplexity."""

import time

import numpy as np

import textstats as ts
from benchmarks.harness import Table
from textstats.arrays import Ids
from textstats.neural.backend import keras
from textstats.neural.batches import histories

ORDER, DIM, HIDDEN = 5, 30, 100
TARGETS = {32: 10, 512: 5}  # Keras's batch size, and the speed-up that we want over it


def examples(corpus: ts.Corpus, vocabulary: ts.Vocabulary) -> tuple[Ids, Ids]:
    stream = vocabulary.stream(corpus)
    opens = vocabulary.opens(stream)
    return histories(stream, opens, np.flatnonzero(~opens), ORDER - 1), stream[~opens]


def with_keras(
    train: tuple[Ids, Ids], validation: tuple[Ids, Ids], n_words: int, batch_size: int
) -> tuple[float, float]:
    """The best validation loss, and the time in `fit` until then. Validation is not timed."""
    keras.utils.set_random_seed(0)
    model = keras.Sequential(
        [
            keras.layers.Embedding(n_words + 1, DIM),
            keras.layers.Flatten(),
            keras.layers.Dense(HIDDEN, activation="tanh"),
            keras.layers.Dense(n_words),
        ]
    )
    model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    best, elapsed = np.inf, 0.0
    while True:
        started = time.perf_counter()
        model.fit(*train, batch_size=batch_size, verbose=0)
        epoch_time = time.perf_counter() - started
        loss = model.evaluate(*validation, batch_size=512, verbose=0)
        if loss >= best:
            return best, elapsed
        best, elapsed = loss, elapsed + epoch_time


def main() -> None:
    table = Table("neural", ["tensorflow", "keras"])
    train, _ = ts.datasets.sherlock().split(test_size=0.25, seed=0)
    vocabulary = ts.Vocabulary.from_corpus(train)
    rest, validation = train.split(test_size=0.03, seed=1)

    started = time.perf_counter()
    ours = ts.FeedForwardLM(ORDER, dim=DIM, hidden=HIDDEN, vocabulary=vocabulary)
    history = ours.fit(rest, validation).history
    whole = time.perf_counter() - started
    # The history's clock starts after the text is read and the network is built.
    clock = history.seconds + whole - history.seconds.max()
    best = np.exp(history.validation_loss.min())
    table.add("The whole of `fit`", f"{whole:.0f} s, to perplexity {best:.1f}")

    data = examples(rest, vocabulary), examples(validation, vocabulary)
    for batch_size, target in TARGETS.items():
        loss, theirs = with_keras(*data, len(vocabulary), batch_size)
        reached = clock.where(history.validation_loss <= loss, np.inf).min()
        work = f"Reach perplexity {np.exp(loss):.1f}, Keras's best at batch size {batch_size}"
        table.race(work, reached, "Keras", theirs, target)
    table.write()


if __name__ == "__main__":
    main()
