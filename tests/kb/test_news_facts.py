import json

import numpy as np
import pytest

import kgevent
from kgevent.kb.graph import cited_events
from kgevent.kb.stage import run_graph
from kgevent.pipeline.kb import evaluate, query
from kgevent.store.run import Run

DEAL = [
    ("2020-01-06", "Brightwell explores a sale of itself"),
    ("2020-02-03", "Norvale in talks to buy Brightwell"),
    ("2020-03-02", "Norvale agrees to buy Brightwell for $2 bln"),
    ("2020-03-03", "Norvale buys Brightwell to grow in Asia"),
    ("2020-06-01", "EU clears Norvale-Brightwell deal"),
]


@pytest.fixture
def news_run(write_news, tmp_path):
    def add(*records):
        kgevent.extract_news(
            write_news([{"published": day, "title": title} for day, title in records]), tmp_path / "run"
        )
        kgevent.link(tmp_path / "run")
        return Run(tmp_path / "run")

    return add


def facts(run, until=None):
    graph = run_graph(run, until)
    return {(*map(graph.label, fact[:3]), fact.start, fact.end) for fact in graph.facts() if cited_events(fact.source)}


def threads(run):
    found = {}
    for row, thread in zip(*run.events(["doc_row", "thread"]).to_pydict().values(), strict=True):
        found[row] = found.get(row) or thread
    return list(found.values())


@pytest.mark.parametrize(
    "title, fact",
    [
        ("Corvane supplier Norvale cuts jobs", ("Norvale", "supplies", "Corvane")),
        ("Norvale wins $5 mln order from Corvane", ("Norvale", "supplies", "Corvane")),
        ("Norvale unit Corvane cuts jobs", ("Norvale", "owner of", "Corvane")),
        ("Norvale rival Corvane cuts jobs", ("Corvane", "competes with", "Norvale")),
        ("Norvale files patent lawsuit against Corvane", ("Norvale", "sues", "Corvane")),
        ("Norvale names Ana Ruiz CEO", ("Ana Ruiz", "executive of", "Norvale")),
        ("Corvane reports 5.1 pct stake in Norvale", ("Norvale", "investor", "Corvane")),
        ("Norvale criticizes Corvane", None),
        ("Norvale nearly bought Brightwell", None),
        ("Norvale may sue Corvane", None),
        ("Norvale buys Corvane's chip unit", None),
    ],
)
def test_news_adds_facts_of_a_closed_vocabulary(news_run, title, fact):
    assert facts(news_run(("2020-01-01", title))) == ({(*fact, "2020-01-01", None)} if fact else set())


@pytest.mark.parametrize("ending, is_owned", [("completes purchase of", True), ("scraps deal to buy", False)])
def test_completion_or_cancellation_ends_an_agreed_deal(news_run, ending, is_owned):
    run = news_run(*DEAL, ("2020-09-01", f"Norvale {ending} Brightwell"))
    agreed = ("Norvale", "agreed to buy", "Brightwell", "2020-03-02")
    assert facts(run, "2020-03-01") == set() and facts(run, "2020-08-31") == {(*agreed, None)}
    owned = [("Norvale", "owner of", "Brightwell", "2020-09-01", None)] * is_owned
    assert facts(run) == {(*agreed, "2020-09-01"), *owned}
    cited = query("SELECT ?event { ?fact rdf:predicate relation:agreed_to_buy ; prov:wasDerivedFrom ?event }", run.path)
    assert len(cited) == 3


def test_one_deal_is_one_thread_and_later_news_changes_none(news_run):
    others = [("2020-03-02", "Norvale agrees to buy Zentara"), ("2020-03-04", "Corvane sues Norvale")]
    before = threads(news_run(*DEAL[1:], *others))
    assert len(set(before[:4])) == 1 and len(set(before)) == 3 and all(before)
    later = [("2020-09-01", "Norvale cuts jobs"), ("2021-01-04", "Norvale settles lawsuit with Corvane")]
    after = threads(news_run(*later, ("2025-01-01", "Norvale in talks to buy Brightwell")))
    assert after[:6] == before and after[6:8] == [None, before[5]] and after[8] not in before


def test_a_query_sees_news_that_was_added_after_its_store_was_built(news_run):
    count = "SELECT (COUNT(*) AS ?n) { ?event a kg:Event }"
    for number, title in enumerate(["Norvale cuts jobs", "Corvane cuts jobs"], 1):
        run = news_run(("2020-01-01", title))
        assert [int(row.n) for row in query(count, run.path)] == [number]
    assert len(list(run.path.glob("links/*/sparql-*"))) == 1


def test_a_question_gets_fitting_answers_from_earlier_news_only(news_run, cli):
    suits = [(f"2020-0{month}-01", "Norvale sues Corvane") for month in (1, 3, 5)]
    others = [("2020-02-01", "Zentara sues Norvale"), ("2020-02-01", "Norvale names Ana Ruiz CEO")]
    run = news_run(*suits, *others, ("2020-06-01", "Norvale sues Halden"), ("2020-02-01", "Zentara sues Quorvex"))
    answers = json.loads(cli("kb", "predict", "Norvale", "sue", "--on", "2020-06-01", "--json", "--run", run.path).out)
    labels = [answer["label"] for answer in answers]
    assert labels[0] == "Corvane" and not {"Norvale", "Ana Ruiz", "Halden"} & set(labels)
    assert answers[0]["facts"][0]["headline"] == "Norvale sues Corvane"
    assert kgevent.forecast("Norvale", "sued by", run.path)[0]["label"] == "Zentara"
    with pytest.raises(kgevent.KgeventError, match="no 'admires' facts.*sues"):
        kgevent.forecast("Norvale", "admires", run.path)


def test_the_forecast_learns_what_counts_of_the_same_fact_miss(write, tmp_path):
    """Each suit is answered by one in the other direction, a week later."""
    rng, rows = np.random.default_rng(0), []
    for week in range(30):
        for head, tail in rng.integers(0, 300, (50, 2)):
            rows += [(head, 0, tail, week), (tail, 1, head, week + 1)]
    write("entity2id.txt", "".join(f"e{number}\t{number}\n" for number in range(300)))
    write("relation2id.txt", "sues\t0\ncountersues\t1\n")
    for name, weeks in (("train", range(27)), ("test", range(27, 31))):
        write(f"{name}.txt", "".join("{}\t{}\t{}\t{}\t0\n".format(*row) for row in rows if row[3] in weeks))
    scores = evaluate(tmp_path, forecast=True)
    assert scores["mrr"] > 0.3 > 0.1 > scores["decayed_counts"]["mrr"]
