import re

import pytest

import kgevent
from kgevent import tracing
from kgevent.text.parsers.headline import weights


def test_a_trace_shows_the_weights_behind_the_verb_and_the_links(cli, run):
    shown = cli("extract", "--trace", "Norvale Job Cuts Hit Brightwell", "--ticker", "NOVL", "--run", run).out
    assert re.search(r"Verb 'hit' \(plain form, main verb\): chosen.*\n.*OWN_ODDS .*BEFORE_NAME \+1.00", shown)
    assert re.search(r"Verb 'cuts' .*: not chosen", shown)
    assert re.search(r"as Norvale Corp. .*: accepted.*\n.*LISTED_BY_RECORD \+3.50", shown)
    assert "The object links to Brightwell Corp. (BRWL)" in shown and "other" not in shown


@pytest.mark.parametrize(
    "text",
    [
        "Norvale to buy Brightwell, sources say",
        "Gap widens as Corvane shares fall",
        "Norvale said on Monday that it would close the plant which it had bought from Corvane.",
    ],
)
def test_a_trace_reads_as_extract_does_and_its_parts_add_up(text, run):
    shown = kgevent.trace(text, run)
    assert re.findall(r"Event: \((.*?)\),", shown) == [" | ".join(event.triple) for event in kgevent.extract(text)]
    for total, terms in re.findall(r"(?:main verb\).*has|accepted at) (\S+)\n(.*)", shown):
        assert sum(map(float, re.findall(r"[+-]\d+\.\d+", terms))) == pytest.approx(float(total), abs=0.03)
    assert type(weights.HAS_A_VERB) is float and tracing.notes is None


def test_a_trace_needs_no_run_and_stores_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "links to Oracle" in cli("extract", "--trace", "Oracle sues Google").out and not list(tmp_path.iterdir())
