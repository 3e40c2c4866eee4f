"""Every verb that a list names is found in every form, and some misreadings stay mended."""

import pytest

import kgevent
from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon.words import look_up
from kgevent.text.rules.actions import INTRANSITIVE, SAYING
from kgevent.text.semantics.definitions import definitions

LISTED = {
    *definitions().by_verb,
    *wordlists.words("verbs", "up", "down"),
    *wordlists.words("polarity", "helping", "harming"),
}
VERBS = sorted(
    verb for verb in LISTED if look_up(verb.split()[0]).form == "base" and look_up(verb.split()[0]).kind == "content"
)


def inflected(verb, test):
    """The spellings of a verb that the lexicon reads as that form of it."""
    irregular = [form for form, lemmas in lexicon.tables.table("words")["irregular verb"].items() if verb in lemmas]
    stem = verb[:-1] + "i" if verb[-1] == "y" and verb[-2] not in "aeiou" else verb
    regular = [
        stem + "es" if stem != verb or verb.endswith(("s", "sh", "ch", "x", "o")) else verb + "s",
        stem.removesuffix("e") + "ed",
    ]
    forms = [verb, *irregular, *regular, verb + verb[-1] + "ed"]
    return next((form for form in forms if test(look_up(form)) and look_up(form).verb == verb), f"<{verb}>")


@pytest.mark.parametrize("form", ["present", "past", "to", "passive", "negated"])
def test_every_listed_verb_is_read_in_every_form(events, form):
    missed = []
    for predicate in VERBS:
        verb, _, rest = predicate.partition(" ")
        if rest in ("higher", "lower"):
            continue  # these take no object
        if form == "past" and rest and look_up(rest).kind != "particle":
            continue  # "brought in" is as often passive
        if form == "past" and verb == "wind":
            continue  # "wound" is read as a verb of its own
        if form == "passive" and (verb in INTRANSITIVE or verb in SAYING or rest):
            continue
        text = {
            "present": lambda: f"Norvale {inflected(verb, lambda word: word.form == 's')} {rest} its unit",  # noqa: B023
            "past": lambda: f"Norvale {inflected(verb, lambda word: word.past)} {rest} its unit",  # noqa: B023
            "to": lambda: f"Norvale to {predicate} its unit",  # noqa: B023
            "passive": lambda: f"Its unit {inflected(verb, lambda word: word.participle)} by Norvale",  # noqa: B023
            "negated": lambda: f"Norvale will not {predicate} its unit",  # noqa: B023
        }[form]()
        wanted = "Norvale", verb, form == "negated", form in ("to", "negated")
        if wanted not in [(e.actor, e.verb, e.negated, e.verb_modality == "planned") for e in events(text)]:
            missed.append(text)
    assert len(VERBS) > 400 and not missed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Norvale Holdings, Inc. Buys Brightwell", [("Norvale Holdings, Inc.", "buy", "Brightwell")]),
        ("Norvale Capital, L.P. Buys Corvane", [("Norvale Capital, L.P.", "buy", "Corvane")]),
        ("Tarn Oakes & Vale, P.C. Sues Brightwell", [("Tarn Oakes & Vale, P.C.", "sue", "Brightwell")]),
        ("Norvale Inc. 2023 Q2 - Results - Earnings Call Slides", []),
        ("Why Is Norvale (NRV) Up 4.2% Since Last Earnings Report?", []),
        (
            "Norvale rejects offer, demands board overhaul",
            [("Norvale", "reject", "offer"), ("Norvale", "demand", "board overhaul")],
        ),
        ("Spain reiterates does not need bailout", [("Spain", "not need", "bailout")]),
        ("Norvale to cut 12,000 jobs, 11% of workforce", [("Norvale", "will cut", "12,000 jobs")]),
        ("Norvale to buy Ostrel's-Vale", [("Norvale", "will buy", "Ostrel's-Vale")]),
        ("<b>Norvale</b> <b>Steel</b> buys Corvane", [("Norvale Steel", "buy", "Corvane")]),
        ("Norvale expects U.S. to issue license to sell jets", [("U.S.", "may issue", "license")]),
        ("Norvale nearly doubled sales", [("Norvale", "double", "sales")]),
    ],
)
def test_the_verbs_of_a_headline(events, text, expected):
    assert [event.triple for event in events(text) if event.verb] == expected


def test_a_second_clause_needs_no_verb(events):
    found = events("Norvale profit beats, orders down")
    assert [event.triple for event in found] == [("Norvale profit", "beat", ""), ("orders", "be down", "")]


def test_what_a_text_denies_is_not_stated(events):
    texts = [
        "Norvale nearly bought Brightwell",
        "Neither Norvale nor Corvane bought Zentara",
        "No evidence Quorvex bought Brightwell",
        "There is no evidence that Quorvex bought Brightwell last year.",
        "Halden and Tarnwick bought Velmora and Ostrel, respectively.",
        "Ostrel buys Corvane, not Zentara",
    ]
    stated = [(e.actor, e.object) for text in texts for e in events(text) if e.verb == "buy" and not e.negated]
    assert stated == [("Halden", "Velmora"), ("Tarnwick", "Ostrel"), ("Ostrel", "Corvane")]


@pytest.mark.parametrize(
    ("titles", "repeats"),
    [
        (["Corvane Initiates Norvale at Buy", "Corvane Initiates Norvale at Sell"], [False, False]),
        (["Corvane fines Norvale $2 mln", "Corvane fines Norvale $5 bln"], [False, False]),
        (["Norvale to buy Corvane", "Norvale buys Corvane"], [False, False]),
        (["Norvale shares rise"] * 7, [False] * 7),
        (["Norvale buys Corvane"] * 6, [False, True, True, True, False, True]),
        (
            ["Norvale buys Corvane", "Norvale buys Corvane for $1.28 bln", "Norvale buys Corvane for $1.3 bln"],
            [False, True, True],
        ),
    ],
)
def test_only_the_same_news_is_a_repeat(titles, repeats):
    news = [{"title": title, "published": f"2024-03-0{day}"} for day, title in enumerate(titles, 1)]
    assert [event.repeat for event in kgevent.extract(news)] == repeats
