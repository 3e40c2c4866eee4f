import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgevent import Document, Event
from kgevent.kb.graph import Entity, Graph
from kgevent.kb.linker import Linker
from kgevent.kb.load import load_graph
from kgevent.kb.load.default import default_graph
from kgevent.tickers import ticker_key

LISTED = {
    "NRV": "Norvale Corp.",
    "BWL": "Brightwell Pharmaceuticals Holdings, Inc.",
    "TGT": "Target Corporation",
    "GPS": "The Gap, Inc.",
    "ORCL": "Oracle Corp",
    "NA": "Nanaro Ltd",
    "ZQM": "Zentara Quartz Mining plc",
    "HNG": "Halden & Grey Co",
    "MCV": "McVale's Corp",
    "BRK-B": "Berrick Société S.A.",
    "CVA": "Corvane Airlines",
    "CVS": "Corvane Systems",
    "ALL": "Allvane Corp",
    "TXQ": "Texas Instruments",
}
GRAPH = Graph.of(
    [
        *(Entity(ticker, name, type="company", tickers=[ticker]) for ticker, name in LISTED.items()),
        Entity("us", "United States", ["U.S.", "US", "American"], "country"),
        Entity("canada", "Canada", ["CAN"], "country"),
        Entity("ana", "Ana Ruiz", type="person"),
        Entity("leo", "Leo Ruiz", type="person"),
        Entity("maps", "Norvale Maps", type="product"),
        Entity("software", "software company", type="class"),
        Entity("business", "business", type="class"),
        Entity("rate", "interest rate"),
    ],
    [
        ("NRV", "P31", "software"),
        ("NRV", "P31", "business"),
        ("BWL", "P31", "business"),
        ("CVA", "P169", "ana"),
        ("maps", "P178", "NRV"),
    ],
)
LINKER = Linker(GRAPH)


def linked(actor, action="reports", object="", linker=LINKER, **record):
    predicate = {"misses": "miss", "widens": "widen"}.get(action.lower(), action.lower().removesuffix("s"))
    event = Event(actor=actor, action=action, object=object, predicate=predicate, actor_class="noun")
    linker.link([event], [Document(title=f"{actor} {action} {object}", **record)] if record else None)
    return event


@pytest.mark.parametrize(
    ("name", "entity"),
    [
        *((name, "NRV") for name in ("Norvale", "Norvale's", "NORVALE CORPORATION", "norvale", "Norvale, Inc.", "NRV")),
        *(
            (name, "NRV")
            for name in ("$NRV", "$nrv", "NYSE: NRV", "NRV.N", "Norvale’s phone unit", "the U.S. arm of Norvale")
        ),
        *((name, "BWL") for name in ("Brightwell", "Brightwell Pharma", "Brightwell-led group")),
        *((name, "NA") for name in ("$NA", "Nanaro (NA)", "NASDAQ:NA")),
        *((name, "HNG") for name in ("Halden and Grey", "H&G")),
        *((name, "MCV") for name in ("McVale's", "McVales CEO")),
        *((name, "BRK-B") for name in ("Berrick Societe", "$BRK.B", "BRKb.N")),
        *((name, "us") for name in ("U.S.", "US regulators", "American")),
        ("ZQM", "ZQM"),
        ("Ana Ruiz", "ana"),
        ("the interest rate", "rate"),
    ],
)
def test_forms_of_a_name(name, entity):
    assert linked(name).actor_entity == entity


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (("Norvale", "misses", "target"), ("NRV", None)),
        (("Norvale", "Misses", "Target"), ("NRV", None)),
        (("NORVALE", "MISSES", "PROFIT TARGET"), ("NRV", None)),
        (("norvale", "misses", "target"), ("NRV", None)),
        (("Norvale", "Sues", "Target"), ("NRV", "TGT")),
        (("Norvale", "beats", "Target"), ("NRV", "TGT")),
        (("Target", "misses", "estimates"), ("TGT", None)),
        (("Gap", "widens", ""), (None, None)),
        (("gap", "widens", ""), (None, None)),
        (("Trade gap", "widens", ""), (None, None)),
        (("Gap", "closes", "175 stores"), ("GPS", None)),
        (("Gap shares", "fall", ""), ("GPS", None)),
        (("Gap Inc", "widens", "loss"), ("GPS", None)),
        (("Oracle", "sues", "all of us"), ("ORCL", None)),
        (("oracle", "sues", "norvale"), ("ORCL", "NRV")),
        (("Norvale", "CAN", "ALL"), ("NRV", None)),
        (("Texas", "sues", "Norvale"), (None, "NRV")),
        (("Oracle Mining Corp", "sues", "Tom Oracle"), (None, None)),
        (("Canada's Zovek", "buys", "$5 million"), (None, None)),
    ],
)
def test_everyday_words_and_other_peoples_names_stay_unlinked(words, expected):
    event = linked(*words)
    assert (event.actor_entity, event.object_entity) == expected


def test_the_records_ticker_confirms_a_name_but_not_a_lower_case_word():
    assert linked("Gap", "tumbles").actor_ticker is None
    assert linked("Gap", "tumbles", tickers=["GPS"]).actor_ticker == "GPS"
    assert linked("Norvale", "misses", "target", tickers=["TGT"]).object_ticker is None


def test_namesakes_are_told_apart_by_ticker_text_or_neighbour_and_otherwise_left():
    assert linked("Corvane").actor_entity is None
    assert linked("Corvane", tickers=["cvs"]).actor_entity == "CVS"
    assert linked("Corvane", abstract="Corvane Systems did well.").actor_entity == "CVS"
    assert linked("Corvane", "praises", "Ana Ruiz").actor_entity == "CVA"


def test_a_shared_surname_needs_its_owner_nearby():
    assert linked("Ruiz").actor_entity is None
    assert linked("Ruiz", body="Ana Ruiz spoke.").actor_entity == "ana"


def test_a_product_that_names_its_company_is_news_of_the_company():
    event = linked("Norvale Maps")
    assert (event.actor_entity, event.actor_ticker) == ("maps", "NRV")


def test_only_a_whole_name_generalises_or_states_a_relation():
    whole, part = linked("Norvale", "buys", "Brightwell"), linked("Norvale's unit", "buys", "Brightwell's plant")
    assert (whole.actor_class, whole.object_class, whole.relation) == ("software company", "company", "P1830")
    assert (part.actor_class, part.object_entity, part.relation) == ("noun", "BWL", None)


def test_a_relation_must_fit_the_types_of_its_ends():
    assert linked("Norvale", "hires", "Ana Ruiz").relation == "P108"
    assert linked("Norvale", "hires", "Brightwell").relation is None
    assert linked("Norvale", "buys", "Canada").relation is None


def test_a_plain_table_as_it_is_scraped(write):
    rows = ["NRVP,Norvale Corp", "NRV,Norvale Corp", "ZA,Zovek Corp", "QQ,Zovek Corp", "MCV,McVale&#39;s Inc"]
    rows += ["GOOGL,Alphabet Inc", "C,Corvane Inc", "NYB,New York Baking Co"]
    linker = Linker(load_graph(write("companies.csv", "\n".join(["ticker,name", *rows]))))
    expected = {"Norvale": "NRV", "Zovek": None, "McVale's": "MCV", "Google": "GOOGL", "Citi": None, "New York": None}
    assert {name: linked(name, linker=linker).actor_ticker for name in expected} == expected


def test_a_remembered_decision_never_stands_in_for_another_documents():
    named, unnamed = {"body": "Corvane Systems did well."}, {"body": "Nothing more."}
    assert [linked("Corvane", **record).actor_entity for record in (unnamed, named, unnamed)] == [None, "CVS", None]


def test_an_action_takes_the_graphs_own_relation():
    linker = Linker(GRAPH.extended([], [("GPS", "owns", "TGT"), ("GPS", "licenses", "TGT")]))
    assert [linked("Norvale", verb, "Brightwell", linker).relation for verb in ("buys", "licenses")] == [
        "owns",
        "licenses",
    ]


def test_news_facts_change_no_link():
    news = GRAPH.extended([Entity("NEWS:zovek", "Zovek")], [("CVS", "sues", "NRV", "2020-01-01", None, "NEWS:1")])
    event = linked("Corvane", "sues", "Zovek", Linker(news), tickers=["NRV"])
    assert (event.actor_entity, event.object_entity) == (None, None)


PIECES = [*"&+$()A ß5\u0301", "Norvale", "gap", "The", "Inc.", "'s", "NYSE:", "U.S.", " ", " - "]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=7).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(TEXTS, min_size=6, max_size=6), st.sampled_from(["", "company", "person", "country"]), st.booleans())
def test_any_names_and_words_give_a_known_entity_or_none(texts, type, listed):
    label, alias, ticker, *words = texts
    linker = Linker(Graph.of([Entity("only", label, [alias], type, [ticker] * listed)]))
    for event in (linked(*words, linker), linked(label, words[1], alias, linker, tickers=[ticker])):
        assert {event.actor_entity, event.object_entity} <= {"only", None, "TAG:" + ticker_key(ticker)}


def test_the_default_graph_knows_companies_and_countries():
    graph = default_graph()
    linker = Linker(graph)
    event = linked("Microsoft", "sues", "Google", linker)
    assert (event.actor_ticker, event.object_ticker) == ("MSFT", "GOOGL") and event.actor_class.endswith(" company")
    event = linked("Russia", "warns", "Chinese officials", linker)
    assert (graph.label(event.actor_entity), graph.label(event.object_entity)) == ("Russia", "China")
    own = [fact for fact in graph.facts() if fact.head == "TICKER:MSFT"]
    assert {"industry", "country", "part of"} == {graph.label(fact.relation) for fact in own}
    assert "INDEX:s_p_500" not in {fact.tail for fact in graph.as_of("2020-01-01").facts()}


NAMESAKES = [Entity(ticker, "Zentara Corp.", type="company", tickers=[ticker]) for ticker in ("ZNT", "QZA")]


def ticker_on(published, entities=NAMESAKES, facts=()):
    event = Event(published=published, actor="Zentara", action="raises", predicate="raise", object="prices")
    Linker(Graph.of(entities, facts)).link([event])
    return event.actor_ticker


def test_a_fact_decides_between_namesakes_only_once_it_is_known():
    facts = [("ZNT", "owns", f"unit {number}", "2030-01-01") for number in range(9)]
    assert [ticker_on(day, facts=facts) for day in ("2016-03-01", "2029-12-31", "2030-01-01")] == [None, None, "ZNT"]


def test_todays_index_members_win_no_old_headline():
    assert ticker_on("2016-03-01", facts=[("ZNT", "part of", f"Russell {size}000") for size in range(1, 9)]) is None


def test_a_later_company_takes_no_link_from_an_earlier_one():
    earlier = Entity("ZNT", "Zentara Boots Alliance", type="company", tickers=["ZNT"])
    later = Entity("Z", "Zentara", type="country", start="2030-01-01")
    assert ticker_on("2016-03-01", [earlier]) == ticker_on("2016-03-01", [earlier, later]) == "ZNT"
