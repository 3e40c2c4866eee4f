"""Types in a run: the user's own, the summary, the links of parties, and every output."""

import json

import pytest
import rdflib
import spacy

import kgevent

OWN = """
[words]
beat = "@beat demolish"

[hedging]
parties = { company = "actor" }
effects = { company = 1 }

[[hedging.rules]]
verb = "hedge"
object = "fuel currency"

[[launch.rules]]
verb = "tease"
object = "motor_vehicle.n.01"
"""
TITLES = [
    "Norvale hedges its fuel",
    "Norvale teases new truck",
    "Norvale unveils truck",
    "Norvale demolishes estimates",
]


def types_of(run):
    return kgevent.Run(run).events(["type"])["type"].to_pylist()


def test_a_run_keeps_the_types_that_it_was_given(tmp_path):
    news, own, run = tmp_path / "news.txt", tmp_path / "types.toml", tmp_path / "run"
    news.write_text("\n".join(TITLES))
    own.write_text(OWN)
    assert kgevent.extract_news(news, run).run.types == {"launch": 1}
    kgevent.extract_news(run=run, types=own)
    assert (
        types_of(run)
        == [event.type for event in kgevent.extract(TITLES, types=own)]
        == ["hedging", "launch", "", "surprise"]
    )
    own.unlink()
    news.write_text("Corvane hedges its currency")
    assert kgevent.extract_news(news, run).run.types == {"hedging": 2, "launch": 1, "surprise": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[mine", "not valid TOML"),
        ("[mine]", "has no"),
        ("mine = 3", "must be a table"),
        ('[[mine.rules]]\nobject = "fuel"', "rule 1 of mine: it needs a `verb` or a `noun`"),
        ('[[mine.rules]]\nverb = "@hedge"', "@hedge is not under"),
        ('[[mine.rules]]\nverbs = "hedge"', "Unknown key 'verbs'"),
        ('[[mine.rules]]\nverb = "hedge"\nparties = { bank = "subject" }', "Unknown place 'subject'"),
        ('[[mine.rules]]\nverb = "hedge"\nparties = "actor"', "wrong kind"),
    ],
)
def test_a_faulty_file_of_types_is_named_with_its_fault(tmp_path, text, message):
    (tmp_path / "types.toml").write_text(text)
    with pytest.raises(kgevent.KgeventError, match=f"types.toml: .*{message}"):
        kgevent.extract("Norvale hedges fuel", types=tmp_path / "types.toml")


def test_parties_are_linked_and_reach_every_output(tmp_path):
    titles = [
        "Norvale to buy Brightwell's chip unit for $1.3 bln",
        "Corvane CEO Ana Ruiz resigns",
        "Norvale sells its mill",
    ]
    (tmp_path / "news.txt").write_text("\n".join(titles))
    (tmp_path / "companies.csv").write_text("ticker,name\nNRV,Norvale\nBWL,Brightwell\nCVN,Corvane\n")
    run = tmp_path / "run"
    kgevent.extract_news(tmp_path / "news.txt", run)
    kgevent.link(run, tmp_path / "companies.csv", jsonl=tmp_path / "events.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "events.jsonl").read_text().splitlines()]
    assert [{(party["role"], party["ticker"], party["link"]) for party in row["parties"]} for row in rows] == [
        {("buyer", "NRV", "self"), ("target", "BWL", "part"), ("seller", "BWL", "self")},
        {("company", "CVN", "self"), ("person", "CVN", "person")},
        {("seller", "NRV", "self"), ("target", "NRV", "part")},
    ]
    kgevent.export(run, "ttl", tmp_path / "run.ttl")
    query = """SELECT ?ticker ?value WHERE {
        ?event kg:eventType "acquisition"; kg:party [kg:role "buyer"; kg:partyTicker ?ticker];
               kg:amount [kg:value ?value] }"""
    found = rdflib.Graph().parse(tmp_path / "run.ttl").query(query)
    assert [(str(ticker), float(value)) for ticker, value in found] == [("NRV", 1.3e9)]
    nlp = spacy.blank("en")
    nlp.add_pipe("kgevent")
    (event,) = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(titles[0]).to_bytes())._.events
    assert (event.type, event.amounts[0]["value"], len(event.parties)) == ("acquisition", 1.3e9, 3)
