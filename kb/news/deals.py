"""How far a report says that a deal has come."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from kgevent.kb.names import words_of
from kgevent.records import Event

RUMOURED, AGREED, DONE, COMPLETED, CANCELLED = "rumoured", "agreed", "done", "completed", "cancelled"


@cache
def fact_rules() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parents[1] / "data/facts.toml").read_text(encoding="utf-8"))


def predicates(listed: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in listed.split())


@cache
def deal_words(name: str) -> frozenset[str]:
    return predicates(fact_rules()["deals"][name])


@cache
def _openers() -> frozenset[str]:
    return deal_words("agrees") | deal_words("completes") | deal_words("buys") | deal_words("tells")


def stage_of(deal: Event, sentence: Sequence[Event]) -> str | None:
    """None for a passing mention. DONE is a plain "buys", which headlines also say of a deal that is only agreed."""
    if deal.negated:
        said = (event for event in sentence if event.verb and (event.verb_modality or event.modality) == "stated")
        return CANCELLED if any(event.predicate in deal_words("cancels") for event in said) else None
    if deal.modality == "possible":
        return RUMOURED
    # In "Corvane criticizes Norvale's plan to buy", the buyer is easily misread.
    if not deal.verb or (sentence[0].action != deal.action and sentence[0].predicate not in _openers()):
        return None
    if deal.modality == "stated" and deal.predicate in deal_words("completes"):
        return COMPLETED
    if deal.modality == "stated":
        return DONE if deal.predicate in deal_words("buys") or deal.predicate == "sell" else None
    return AGREED if deal.predicate in deal_words("buys") | deal_words("agrees") else None


def is_for_stake(deal: Event) -> bool:
    """A price "per share" is a bid for the whole."""
    words = f" {' '.join(words_of(deal.object))} ".replace(" per share ", " ").replace(" a share ", " ")
    is_portion = "%" in deal.object or not deal_words("stakes").isdisjoint([*words.split(), *deal.predicate.split()])
    return is_portion or deal.predicate.startswith(("invest", "buy into"))
