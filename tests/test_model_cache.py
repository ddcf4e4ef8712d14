import textstats as ts
from textstats import model_cache

TEXT = "She sells sea shells. The shells she sells are sea shells."


def test_a_model_is_trained_again_only_when_its_data_settings_or_code_change(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTSTATS_MODELS", str(tmp_path / "models"))

    def n_models(order=2, text=TEXT):
        lm = ts.fit_cached(ts.NGramModel(order, ts.AddAlpha(1)), ts.Corpus.from_texts(text))
        assert lm.perplexity(TEXT) == ts.NGramModel(order, ts.AddAlpha(1)).fit(text).perplexity(
            TEXT
        )
        return len(list((tmp_path / "models").iterdir()))

    assert [n_models(), n_models(), n_models(order=3), n_models(text=TEXT + " Sea.")] == [
        1,
        1,
        2,
        3,
    ]
    (saved,) = [path for path in (tmp_path / "models").iterdir() if ts.load(path).order == 3]
    written = saved.stat().st_ino
    assert n_models(order=3) == 3 and saved.stat().st_ino == written
    monkeypatch.setattr(model_cache, "_source", lambda: [b"other code"])
    assert n_models() == 4
