"""`tonedown.check`, its notebook display and the spaCy component."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import DocBin

import tonedown

INSULT = "Listen you idiot, the train leaves at 14:05."
POLITE = "Thanks, that helped."

FIRST_USE = """
import sys, tonedown
assert "numpy" not in sys.modules
assert tonedown.check("You are a pathetic idiot", rewrite=True).flagged
assert not {"flask", "sqlalchemy", "gevent"} & set(sys.modules)
"""


def test_it_loads_on_first_use_and_needs_no_server_state_or_pytorch(tmp_path):
    without_pytorch = "import sys; sys.modules['torch'] = sys.modules['transformers'] = None\n"
    home = {"HOME": str(tmp_path), "TONEDOWN_HOME": str(tmp_path / "state")}
    subprocess.run(
        [sys.executable, "-c", without_pytorch + FIRST_USE], env=home, cwd=tmp_path, check=True
    )
    assert list(tmp_path.iterdir()) == []


def test_threads_and_batches_agree_with_single_calls(engine):
    texts = [f"{text} See page {page}." for page in range(12) for text in (INSULT, POLITE)]
    with ThreadPoolExecutor(6) as pool:
        threaded = list(pool.map(tonedown.check, texts))
    assert threaded == tonedown.check_many(iter(texts)) == [engine.check(text) for text in texts]
    assert [result.flagged for result in threaded] == [True, False] * 12


def test_a_result_survives_pickling():
    result = tonedown.check(INSULT)
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


def test_wrong_arguments_are_named():
    with pytest.raises(TypeError, match="text must be a str, not bytes"):
        tonedown.check(b"Hi")
    with pytest.raises(TypeError, match=r"texts\[1\] must be a str, not float"):
        tonedown.check_many(["Hi", float("nan")])
    with pytest.raises(TypeError, match=r"tonedown\.check"):
        tonedown.check_many("Hi")
    with pytest.raises(ValueError, match="from 1 to 10"):
        tonedown.check("Hi", threshold=0.8)


def test_a_notebook_shows_spans_and_keeps_markup_as_text():
    html = tonedown.check(f"{INSULT} <img src=x>", rewrite=True)._repr_html_()
    assert "idiot" in html.partition("<mark")[2].rpartition("</mark>")[0]
    assert "<del" in html
    assert "<img" not in html
    assert "&lt;img src=x&gt;" in html
    assert "Not checked" in tonedown.check("a" * 50_001)._repr_html_()


def test_the_spacy_component_annotates_and_serialises(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("tonedown")
    nlp.to_disk(tmp_path)
    docs = spacy.load(tmp_path).pipe([f"😀 {INSULT}", POLITE, ""])
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    rude, polite, empty = DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab)

    assert rude._.intensity == tonedown.check(f"😀 {INSULT}").intensity
    assert any("idiot" in span.text and span.label_ for span in rude.spans["tonedown"])
    assert [doc._.flagged for doc in (rude, polite, empty)] == [True, False, False]
    assert len(polite.spans["tonedown"]) == 0
    assert nlp(INSULT)._.tonedown["status"] == "checked"
