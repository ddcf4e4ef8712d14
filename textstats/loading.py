"""Open a saved model of any kind."""

# Exported from nbs/internals/loading.ipynb. Edit it there.

__all__ = ["load"]

from importlib import import_module
from typing import Any

from .files import PathLike
from .storage import SavedModel, read_model

_CLASSES = {
    "ngram": ("textstats.ngram.model", "NGramModel"),
    "text_classifier": ("textstats.classify.text_classifier", "TextClassifier"),
    "feedforward": ("textstats.neural.feedforward", "FeedForwardLM"),
    "recurrent": ("textstats.neural.recurrent", "RecurrentLM"),
    "recurrent_classifier": ("textstats.neural.classifier", "RecurrentClassifier"),
    "transformer": ("textstats.neural.transformer", "TransformerLM"),
    "gated_mixture": ("textstats.language_model.gated_mixture", "GatedMixture"),
    "mixture": ("textstats.language_model.mixture", "Mixture"),
}


def _restore(saved: SavedModel, path: PathLike) -> Any:
    if saved.kind not in _CLASSES:
        raise ValueError(
            f"{path} holds an unknown kind of model, {saved.kind!r}. Upgrade textstats."
        )
    module, name = _CLASSES[saved.kind]
    parts = [_restore(part, path) for part in saved.parts]
    return getattr(import_module(module), name).from_saved(saved, parts)


def load(path: PathLike) -> Any:
    """Open a model that was written by its `save` method.

    Its arrays are checked and mapped into memory, not copied, and no code in the file is run.
    """
    return _restore(read_model(path), path)
