import pytest

HEADLINES = {
    # verbs that look like nouns or names
    "Ana Ruiz quits Norvale": [("Ana Ruiz", "quit", "Norvale")],
    "Norvale cuts jobs": [("Norvale", "cut", "jobs")],
    "Norvale plans job cuts": [("Norvale", "plan", "job cuts")],
    "Rate cuts boost bank shares": [("Rate cuts", "boost", "bank shares")],
    "Norvale shares plunge": [("Norvale shares", "plunge", "")],
    "Norvale Q3 net loss per share $0.11": [],
    "Norvale Q3 net profit up 22%": [],
    "Ten stocks to watch": [],
    "Job cuts to hurt Norvale": [("Job cuts", "hurt", "Norvale")],
    "Hedge funds wary of Norvale": [],
    # prefixes and sources
    "RPT-UPDATE 2-Norvale recalls heaters - sources": [("Norvale", "recall", "heaters")],
    "US STOCKS-Wall St slips": [("Wall St", "slip", "")],
    "Exclusive: Norvale weighs sale-sources": [("Norvale", "weigh", "sale")],
    "BRIEF-Norvale Corp - entered into loan agreement": [("Norvale Corp", "enter into", "loan agreement")],
    "EU-Canada deal collapses": [("EU-Canada deal", "collapse", "")],
    "Norvale to sell debt-laden unit": [("Norvale", "sell", "debt-laden unit")],
    "Norvale raises outlook-sources": [("Norvale", "raise", "outlook")],
    "Norvale sues ex-CEO": [("Norvale", "sue", "ex-CEO")],
    # dropped words
    "Norvale to buy Brightwell": [("Norvale", "buy", "Brightwell")],
    "Norvale seeking new chief": [("Norvale", "seek", "new chief")],
    "Brightwell sued by Norvale": [("Norvale", "sue", "Brightwell")],
    "Three workers injured in blast": [("", "injure", "Three workers")],
    "Ana Ruiz named Norvale chief": [("", "name", "Ana Ruiz")],
    "Norvale upgraded to buy at Corvane": [("", "upgrade", "Norvale")],
    "Norvale fined $2 bln by regulator": [("regulator", "fine", "Norvale")],
    "Regulator fines Norvale $2 bln": [("Regulator", "fine", "Norvale")],
    "Norvale names Zentara Selbrook CEO": [("Norvale", "name", "Zentara Selbrook")],
    # joined clauses
    "Norvale profit beats estimates, shares rise": [("Norvale profit", "beat", "estimates"), ("shares", "rise", "")],
    "Norvale profit beats estimates shares rise": [("Norvale profit", "beat", "estimates"), ("shares", "rise", "")],
    "Norvale sells unit; names new chief": [("Norvale", "sell", "unit"), ("Norvale", "name", "new chief")],
    "Norvale takes charge restates earnings": [("Norvale", "take", "charge"), ("Norvale", "restate", "earnings")],
    "Oil falls as dollar gains": [("Oil", "fall", ""), ("dollar", "gain", "")],
    "After delays, Norvale opens mine": [("Norvale", "open", "mine")],
    # particles and prepositions
    "Norvale invests in Brightwell": [("Norvale", "invest in", "Brightwell")],
    "Britain exiting from the EU": [("Britain", "exit from", "the EU")],
    "Norvale chief steps down": [("Norvale chief", "step down", "")],
    "Norvale lays off 500 workers": [("Norvale", "lay off", "500 workers")],
    "Norvale buys stake in Brightwell for $2 bln": [("Norvale", "buy", "stake in Brightwell")],
    "Norvale accuses Brightwell of fraud": [("Norvale", "accuse", "Brightwell")],
    "Norvale shares fall 3% on weak sales": [("Norvale shares", "fall", "3%")],
    "Norvale ends 20 points higher": [("Norvale", "end higher", "20 points")],
    # coordination
    "Norvale, Brightwell sign deal": [("Norvale", "sign", "deal"), ("Brightwell", "sign", "deal")],
    "Norvale buys Brightwell and Corvane": [("Norvale", "buy", "Brightwell"), ("Norvale", "buy", "Corvane")],
    "Norvale buys Marks and Spencer": [("Norvale", "buy", "Marks and Spencer")],
    "Norvale sells oil and gas assets": [("Norvale", "sell", "oil and gas assets")],
    "Norvale amends and extends loan": [("Norvale", "amend", "loan"), ("Norvale", "extend", "loan")],
    # control verbs, reported speech and questions
    "Norvale agrees to sell Brightwell": [("Norvale", "sell", "Brightwell")],
    "Corvane urges Norvale to sell unit": [("Corvane", "urge", "Norvale"), ("Norvale", "sell", "unit")],
    "Norvale rejects offer to buy Brightwell": [("Norvale", "reject", "offer")],
    "Corvane backs Norvale's plan to buy Brightwell": [("Corvane", "back", "Norvale's plan")],
    "Norvale says to cut jobs": [("Norvale", "cut", "jobs")],
    "Norvale says it will cut jobs": [("Norvale", "cut", "jobs")],
    "Norvale expects demand to recover": [("demand", "recover", "")],
    "Will Norvale buy Brightwell?": [("Norvale", "buy", "Brightwell")],
}


@pytest.mark.parametrize("case", [str, str.title, str.upper], ids=["as written", "title", "capitals"])
@pytest.mark.parametrize(("headline", "expected"), HEADLINES.items(), ids=HEADLINES)
def test_a_headline_gives_its_events_in_any_case(triples, headline, expected, case):
    found = [tuple(part.lower() for part in triple) for triple in triples(case(headline))]
    assert found == [tuple(part.lower() for part in triple) for triple in expected]


@pytest.mark.parametrize(
    ("tweet", "expected"),
    [
        ("RT @trader: $NRV to buy $BWL for $2B via @wire", [("$NRV", "buy", "$BWL")]),
        ("$NRV $BWL Norvale recalls heaters #stocks $SPY https://example.com/a", [("Norvale", "recall", "heaters")]),
        ("$NRV:\n\nNorvale raises dividend ...:\n\nhttps://example.com/a", [("Norvale", "raise", "dividend")]),
        ("#investing #trading $NRV $BWL https://example.com/a", []),
    ],
)
def test_tweet_furniture_belongs_to_no_event(triples, tweet, expected):
    assert triples(tweet) == expected


@pytest.mark.parametrize(
    ("headline", "negated", "modality"),
    [
        ("Norvale buys Brightwell", False, "stated"),
        ("Norvale to buy Brightwell", False, "planned"),
        ("Norvale will not buy Brightwell", True, "planned"),
        ("Norvale doesnt buy Brightwell", True, "stated"),
        ("Norvale close to buying Brightwell", False, "possible"),
        ("Norvale may buy Brightwell", False, "possible"),
        ("Norvale in talks to buy Brightwell", False, "possible"),
        ("Norvale considers buying Brightwell", False, "possible"),
        ("Norvale fails to buy Brightwell", True, "stated"),
        ("Norvale no longer buys Brightwell", True, "stated"),
        ("Norvale has no plans to buy Brightwell", True, "planned"),
        ("Norvale denies it will buy Brightwell", False, "possible"),
        ("Norvale sells unit to buy Brightwell", False, "planned"),
        ("Norvale says it did not sell unit to buy Brightwell", False, "possible"),
        ("Norvale may sell unit to buy Brightwell", False, "possible"),
        ("Corvane urges Norvale to use cash to buy Brightwell", False, "possible"),
        ("Norvale not only bought Brightwell but kept its staff", False, "stated"),
    ],
)
def test_negation_and_modality(events, headline, negated, modality):
    (event,) = [event for event in events(headline) if event.verb == "buy"]
    assert (event.negated, event.modality) == (negated, modality)


@pytest.mark.parametrize(
    ("headline", "source"),
    [
        ("Norvale to cut jobs - sources", "sources"),
        ("Norvale to cut jobs: Ana Ruiz", "Ana Ruiz"),
        ("Union says Norvale will cut jobs", "Union"),
        ("Norvale will cut jobs, union says", "union"),
        ("Norvale will cut jobs, says Ana Ruiz", "Ana Ruiz"),
        ("Norvale to cut jobs, according to select analysts", "select analysts"),
        ("Norvale to cut jobs", ""),
    ],
)
def test_the_speaker_is_the_source(events, headline, source):
    assert [(event.actor, event.object, event.source) for event in events(headline)] == [("Norvale", "jobs", source)]


def test_a_warning_of_something_else_is_no_source(events):
    assert [event.source for event in events("Norvale rallies; Corvane warns of risks")] == ["", ""]


def test_a_doubtful_verb_has_less_confidence(events):
    assert events("Norvale acquires Brightwell")[0].confidence > events("Norvale prices notes")[0].confidence
