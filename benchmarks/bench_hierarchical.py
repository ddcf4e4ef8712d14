"""Word2vec with hierarchical softmax, beside gensim."""

from benchmarks.bench_word2vec import Case, reviews, run
from benchmarks.harness import Table


def main() -> None:
    table, options = Table("hierarchical", ["gensim"]), {"epochs": 3, "objective": "hierarchical"}
    cases = [
        Case("IMDb, skip-gram, m=100", options, 1.5),
        Case("IMDb, CBOW, m=100", options | {"architecture": "cbow"}, 1.5),
    ]
    run(table, reviews(), cases)
    table.write()


if __name__ == "__main__":
    main()
