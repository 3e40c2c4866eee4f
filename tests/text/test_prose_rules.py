import pytest

PROSE = {
    "Norvale opened a new plant in Ohio.": [("Norvale", "open", "a new plant")],
    "Brightwell was acquired by Norvale on Monday for $2 billion in cash.": [("Norvale", "acquire", "Brightwell")],
    "Norvale Corp said on Monday that it would buy a rival for $2 billion.": [("Norvale Corp", "buy", "a rival")],
    "Norvale, which makes heaters, bought Brightwell last year. The company will close two plants.": [
        ("Norvale", "make", "heaters"),
        ("Norvale", "buy", "Brightwell"),
        ("Norvale", "close", "two plants"),
    ],
    "The regulator closed the plant that Norvale had built in the spring.": [
        ("The regulator", "close", "the plant"),
        ("Norvale", "build", "the plant"),
    ],
    "NEW YORK, March 4 (Wire) - Norvale has hired a new chief for its largest unit. (Reporting by Ana Ruiz)": [
        ("Norvale", "hire", "a new chief")
    ],
    "Norvale Wins Order - The navy has bought ten of the heaters for its new ships.": [
        ("Norvale", "win", "Order"),
        ("The navy", "buy", "ten of the heaters"),
    ],
}


@pytest.mark.parametrize(("text", "expected"), PROSE.items(), ids=PROSE)
def test_prose_gives_its_events(triples, text, expected):
    assert triples(text) == expected


def test_an_appositive_speaker_is_the_source(events):
    event, *_ = events("Ana Ruiz, a Norvale director, said the firm will close its plant")
    assert (event.actor, event.predicate, event.object) == ("the firm", "close", "its plant")
    assert (event.modality, event.source) == ("planned", "Ana Ruiz")


@pytest.mark.parametrize(
    ("text", "actor"),
    [
        ("Norvale sued Corvane. Brightwell and Selbrook merged. The company will cut jobs.", "The company"),
        ("FDA says company hid data", "company"),
        ("Police say he stole the heaters", "he"),
        ("Norvale chief says it will cut jobs", "it"),
        ("Ana Ruiz says she will resign", "Ana Ruiz"),
        ("Norvale gains as it cuts jobs", "Norvale"),
    ],
)
def test_a_reference_is_resolved_only_where_it_is_safe(events, text, actor):
    assert events(text)[-1].actor == actor
