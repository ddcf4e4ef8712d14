"""The report, in a real browser."""

import base64
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

import textstats as ts
from tests.resources import program
from textstats.cli.app import run
from textstats.reporting import page as page_module

pytestmark = pytest.mark.xdist_group("report")
HOSTILE = "<img/src=x/onerror=alert(1)></script>&amp;$\\frac{$" + "w" * 60


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    assert run(["report", "-o", str(folder / "news.html")]) == 0
    lines = [" ".join(f"{HOSTILE}{word}" for word in words) for words in ts.datasets.news()]
    texts = {f"{HOSTILE}{part}": "\n".join(lines[part::2]) for part in range(2)}
    corpus = ts.Corpus.from_texts(texts, tokenizer=ts.Tokenizer(pretokenized=True))
    ts.write_report(corpus, folder / "hostile.html", title=HOSTILE)
    return folder


def test_the_figures_are_the_librarys(folder):
    news, page = ts.datasets.news(), read(folder / "news.html")
    train, test = news.split(0.25, seed=0)
    assert "too small" not in page
    assert f"<bdi>{news.n_tokens:,}</bdi>" in page and "<bdi>prime minister</bdi>" in page
    assert f"<bdi>{ts.NGramModel(3).fit(train).perplexity(test):.1f}</bdi>" in page


@pytest.mark.parametrize("name", ["news.html", "hostile.html"])
def test_it_is_self_contained_escaped_and_fits_a_phone_and_a_printer(folder, name):
    events = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 740})
        page.on("request", lambda request: events.append(request.url))
        page.on("dialog", lambda dialog: events.append(dialog.message))
        page.on("console", lambda message: events.append(message.text))
        page.goto((folder / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert (
            page.evaluate("[...document.images].map(i => i.naturalWidth > 0 && !!i.alt)")
            == [True] * 3
        )
        assert page.locator("section > p").count() == page.locator("h2").count() == 8
        assert page.locator("script, [onerror], .small").count() == 0
        assert page.inner_text("h1") == (
            HOSTILE if "hostile" in name else "Australian news articles"
        )
        assert name == "hostile.html" or 2 <= len(re.findall(rb"/Type /Page\b", page.pdf())) <= 6
        browser.close()
    assert [event for event in events if not event.startswith("data:")] == [
        (folder / name).as_uri()
    ]
    for encoded in re.findall('base64,([^"]+)', read(folder / name)):
        tags = {
            node.tag.rpartition("}")[2]
            for node in ElementTree.fromstring(base64.b64decode(encoded)).iter()
        }
        assert "text" in tags and not tags & {"img", "script"}


@pytest.mark.parametrize(
    ("text", "n_too_small"),
    [
        ("Hello.", 7),
        ("a " * 30_000, 7),
        (". ".join(f"W{i}" for i in range(3000)), 7),
        ("Of the sea. " * 900, 6),
    ],
    ids=["one word", "one word repeated", "every word new", "one sentence repeated"],
)
def test_a_part_says_when_the_text_is_too_small(tmp_path, text, n_too_small):
    ts.write_report(text, tmp_path / "small.html")
    assert read(tmp_path / "small.html").count("too small for this part. It needs") == n_too_small


def test_a_long_text_is_sampled_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(page_module, "MOST_MODELLED", 5000)
    for name in "ab":
        ts.write_report(ts.datasets.news(), tmp_path / name)
    assert re.search(r"random sample of [45],\d{3}\.", read(tmp_path / "a"))
    assert read(tmp_path / "a") == read(tmp_path / "b")
