"""Types, parties, amounts and effects, on invented headlines."""

import pytest

import kgevent
from kgevent.text.semantics import polarity
from kgevent.text.semantics.definitions import definitions

TYPES = """
    acquisition spinoff earnings surprise guidance dividend buyback financing listing analyst credit-rating appointment
    departure workforce lawsuit investigation penalty approval trial launch recall contract partnership capacity
    disruption bankruptcy price-move macro
"""
RULES = definitions().rules


def typed(events):
    return [event for event in events if event.type]


def parties(event):
    return {party["text"]: party["role"] for party in event.parties}


def effect(events, name):
    effects = [party["effect"] for event in events for party in event.parties if party["text"] == name]
    assert effects, f"{name} is no party"
    return max(-1, min(1, sum(effects)))


def test_the_types_are_the_documented_ones():
    assert {rule.type for rule in RULES} == set(TYPES.split())


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.example)
def test_a_rule_types_its_example(events, rule):
    assert rule.type in {event.type for event in events(rule.example)}


@pytest.mark.parametrize("case", [str, str.title, str.upper])
def test_a_deal_has_its_parties_and_price(events, case):
    text = case("Norvale agrees to buy Brightwell's chip unit for $1.3 bln").replace("'S C", "'s C")
    (event,) = events(text)
    assert (event.type, event.modality, event.negated) == ("acquisition", "planned", False)
    roles = {name.lower(): role for name, role in parties(event).items()}
    assert roles == {"norvale": "buyer", "brightwell's chip unit": "target", "brightwell": "seller"}
    assert [(amount["value"], amount["unit"]) for amount in event.amounts] == [(1.3e9, "USD")]
    assert all(text[slice(*part["span"])] == part["text"] for part in (*event.parties, *event.amounts))


@pytest.mark.parametrize(
    ("headline", "status"),
    [
        ("Norvale buys Brightwell", "stated"),
        ("Norvale completes acquisition of Brightwell", "stated"),
        ("Norvale announces acquisition of Brightwell", "planned"),
        ("Norvale's purchase of Brightwell cleared", "planned"),
        ("Norvale in talks for Brightwell", "possible"),
        ("Norvale offers $2 bln for Brightwell", "possible"),
        ("Norvale held internal discussions to buy Brightwell", "possible"),
        ("Norvale terminates efforts to buy Brightwell", "negated"),
        ("Norvale says no plans to buy Brightwell", "negated"),
        ("Norvale drops bid for Brightwell", "negated"),
        ("Brightwell rejects Norvale's offer", "negated"),
    ],
)
def test_a_deal_has_its_status(events, headline, status):
    (event,) = (event for event in events(headline) if event.type == "acquisition")
    assert ("negated" if event.negated else event.modality) == status
    assert parties(event) == {"Norvale": "buyer", "Brightwell": "target"}


@pytest.mark.parametrize(
    ("headline", "expected"),
    [
        ("Norvale Q2 earnings per share $0.53", [("earnings", 0)]),
        ("Norvale profit up 22%", [("earnings", 1)]),
        ("Norvale Q3 net loss widens", [("earnings", -1)]),
        ("Norvale posts narrower loss", [("earnings", 1)]),
        ("Norvale posts lower profit", [("earnings", -1)]),
        ("Norvale reports worse-than-expected results", [("surprise", -1)]),
        ("Norvale profit beats", [("surprise", 1)]),
        ("Norvale profit rises but misses estimates", [("earnings", 1), ("surprise", -1)]),
        ("Norvale profit and revenue rise", [("earnings", 1)]),
        ("Norvale profit falls less than expected", [("earnings", -1), ("surprise", 1)]),
        ("Norvale cuts profit forecast; shares fall", [("guidance", -1), ("price-move", -1)]),
        ("Norvale suspends dividend", [("dividend", -1)]),
        ("Corvane Initiates Norvale at Sell", [("analyst", -1)]),
        ("Corvane Maintains Buy on Norvale, Raises Price Target to $88", [("analyst", 1)]),
        ("Norvale to lay off 500 workers", [("workforce", -1)]),
        ("Norvale (NRV) Q3 2023 Earnings Call Transcript", []),
        ("Norvale to report second-quarter results on May 4", []),
    ],
)
def test_types_and_directions(events, headline, expected):
    found = typed(events(headline))
    assert sorted((event.type, event.direction) for event in found) == expected
    assert all(parties(event)["Norvale"] == "company" for event in found)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("$1.3 bln", [(1.3e9, "USD")]),
        ("C$40M", [(4e7, "CAD")]),
        ("1.2 billion euros", [(1.2e9, "EUR")]),
        ("EUR3.0B", [(3e9, "EUR")]),
        ("Rs 1,250 crore", [(1.25e10, "INR")]),
        ("53 cents", [(0.53, "USD")]),
        ("12.5 pence", [(0.125, "GBP")]),
        ("5.2 mln dlrs", [(5.2e6, "USD")]),
        ("$1.2 to $1.4 billion", [(1.2e9, "USD"), (1.4e9, "USD")]),
        ("$0.24-$0.29", [(0.24, "USD"), (0.29, "USD")]),
        ("3 to 7 pct", [(3, "percent"), (7, "percent")]),
        ("25 basis points", [(0.25, "percent")]),
        ("11 000 more boxes", [(11000, "count")]),
        ("35-40 boxes", [(35, "count"), (40, "count")]),
        ("2019 plans on May 4 after 30 days", []),
    ],
)
def test_amounts_as_wires_write_them(events, words, expected):
    (event,) = events(f"Norvale sets aside {words}")
    assert [(amount["value"], amount["unit"]) for amount in event.amounts] == expected


def test_an_amount_says_what_it_measures_and_against_what(events):
    (event,) = events("Norvale Q2 EPS $0.53 vs est. $0.50")
    described = [(a["value"], a["measure"], a["per_share"], a["period"], a["basis"]) for a in event.amounts]
    assert described == [(0.53, "eps", True, "Q2", "actual"), (0.5, "eps", True, "Q2", "estimate")]
    (event,) = events("Norvale revenue rises 5% to $21 mln from $20 mln")
    assert [amount["basis"] for amount in event.amounts] == ["change", "actual", "previous"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Norvale costs rise", -1),
        ("Norvale costs fall", 1),
        ("Norvale loss narrows", 1),
        ("Norvale debt won't rise", 1),
        ("Corvane sues Norvale", -1),
        ("Corvane drops suit against Norvale", 1),
        ("Judge dismisses lawsuit against Norvale", 1),
        ("Norvale fails to win approval", -1),
        ("Weak demand hurts Norvale", -1),
        ("Norvale to hold annual meeting", 0),
        ("Norvale said on Monday that its operating costs had increased sharply in the third quarter.", -1),
    ],
)
def test_effects_compose(events, text, expected):
    assert effect(events(text), "Norvale") == expected


def test_each_company_has_its_own_effect(events):
    found = events("Corvane downgrades Norvale; Brightwell jumps 5%")
    assert [effect(found, name) for name in ("Corvane", "Norvale", "Brightwell")] == [0, -1, 1]


@pytest.mark.parametrize(("word", "expected"), [("atrocious", -1), ("superb", 1), ("unsatisfactory", -1)])
def test_a_word_in_no_list_borrows_its_sign_from_wordnet(events, word, expected):
    assert word not in polarity.POLAR_TERMS
    assert effect(events(f"Norvale has a {word} start"), "Norvale") == expected


def test_every_named_company_is_a_party(events):
    found = events("Corvane supplier Norvale cuts forecast after talks with Brightwell Inc")
    assert {party["text"] for event in found for party in event.parties} == {"Corvane", "Norvale", "Brightwell Inc"}
    assert ("Norvale", "be supplier of", "Corvane") in [event.triple for event in found]


def test_a_triple_is_typed_as_its_headline_is():
    (headline,), (triple,) = (
        kgevent.extract("Corvane fines Norvale"),
        kgevent.extract(("Norvale", "fined by", "Corvane")),
    )
    assert headline.type == triple.type == "penalty" and parties(headline) == parties(triple)
    (event,) = kgevent.extract(("Norvale", "will cut", "500 jobs"))
    assert (event.type, event.amounts[0]["value"], event.parties[0]["effect"]) == ("workforce", 500, -1)


def test_a_type_changes_neither_the_triple_nor_what_an_encoder_reads():
    from kgevent.embedding.inputs import as_table

    triples = [("Norvale", "considers", "sale of chip unit"), ("Norvale", "opens", "plant")]
    found = kgevent.extract([" ".join(triple) for triple in triples])
    assert [(event.modality, event.direction) for event in found] == [("possible", 0), ("stated", 1)]
    assert found[0].triple[1] == "consider" and as_table(found) == as_table(triples)


@pytest.mark.parametrize("case", [str, str.title])
@pytest.mark.parametrize(
    ("frame", "wordings", "type", "direction"),
    [
        ("Norvale profit {} on demand", "rises jumps soars triples edges_up more_than_doubles up", "earnings", 1),
        ("Norvale Q2 revenue {} 12 pct", "falls slides slips tumbles dives edges_down down", "earnings", -1),
        ("Norvale shares {} 5%", "fall drop slump slide sink tank down", "price-move", -1),
        ("Norvale {} sales target", "raises lifts ups upgrades bumps_up", "guidance", 1),
        ("Norvale {} 2024 guidance", "cuts slashes withdraws pulls suspends", "guidance", -1),
        ("Norvale {} profit outlook", "reaffirms keeps backs sticks_to", "guidance", 0),
        ("Norvale {} dividend", "cuts suspends halves scraps omits", "dividend", -1),
        ("Norvale profit {} estimates", "beats tops trounces above ahead_of", "surprise", 1),
        ("Norvale revenue {} forecasts", "misses lags falls_short_of below comes_in_below", "surprise", -1),
    ],
)
def test_like_wordings_give_one_type(events, case, frame, wordings, type, direction):
    for wording in wordings.split():
        found = typed(events(case(frame.format(wording.replace("_", " ")))))
        assert [(event.type, event.direction) for event in found] == [(type, direction)], wording


@pytest.mark.parametrize("measure", ["Pretax profit", "Pre-tax profit", "After-tax profit", "Like-for-like sales"])
@pytest.mark.parametrize("form", ["{} at Norvale fell 5 percent.", "Norvale {} Down 5 Percent"])
def test_a_qualifier_of_results_is_no_name_and_no_tax(events, form, measure):
    (event,) = typed(events(form.format(measure)))
    assert (event.type, event.direction, parties(event)) == ("earnings", -1, {"Norvale": "company"})


@pytest.mark.parametrize("action", ["come back up", "keep it up"])
def test_a_triple_may_end_in_a_direction_with_no_object(action):
    (event,) = kgevent.extract([("Norvale", action, "")])
    assert (event.actor, event.action, event.object) == ("Norvale", action, "")
