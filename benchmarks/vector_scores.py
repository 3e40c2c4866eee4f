"""Scores of an encoder on similarity sets, probes and retrieval. An encoder here is any `tuples -> array`."""

import tomllib
from collections.abc import Callable, Sequence
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import bootstrap, spearmanr
from sklearn.linear_model import LogisticRegression

import kgevent
from kgevent.embedding.words.table import unit_rows
from kgevent.records import Event
from kgevent.store.run import Run
from kgevent.text.rules.actions import read_action

Triple = Sequence[str]
Encode = Callable[[Sequence[Any]], np.ndarray]
PROBES = tomllib.loads(Path(__file__).with_name("vector_probes.toml").read_text(encoding="utf-8"))
_TIE = 1e-6
_NAMES = PROBES["names"].split()
_NAME_PAIRS = list(zip(_NAMES, _NAMES[1:] + _NAMES[:1], strict=True))


def cosines(encode: Encode, firsts: Sequence[Triple], seconds: Sequence[Triple]) -> np.ndarray:
    return (unit_rows(encode(firsts)) * unit_rows(encode(seconds))).sum(1)


def _columns(path: Path) -> list[list[Any]]:
    """A similarity file as columns of events, then any rating."""
    rows = [line.split(" | ") for line in path.read_text(encoding="utf-8").splitlines()]
    return [[row[start : start + 3] for row in rows] for start in range(0, len(rows[0]), 3)]


def transitive(encode: Encode, folder: Path) -> tuple[float, float, float]:
    """Spearman's rho with people's ratings, and its 95% bootstrap interval."""
    firsts, seconds, ratings = _columns(folder / "transitive_dev.txt")
    pairs = cosines(encode, firsts, seconds), np.array(ratings, dtype=float).ravel()
    found = bootstrap(pairs, lambda x, y: spearmanr(x, y)[0], paired=True, n_resamples=1000, method="percentile", rng=0)
    return spearmanr(*pairs)[0], *found.confidence_interval


def hard(encode: Encode, folder: Path) -> float:
    columns = _columns(folder / "hard_extend_dev.txt")
    return float(np.mean(cosines(encode, *columns[:2]) > cosines(encode, *columns[2:])))


def _nearer(encode: Encode, cases: Sequence[Sequence[Triple]]) -> float:
    events, paraphrases, others = zip(*cases, strict=True)
    return float(np.mean(cosines(encode, events, paraphrases) > cosines(encode, events, others) + _TIE))


def roles(encode: Encode) -> float:
    rows = PROBES["roles"]
    return _nearer(encode, [[(a, verb, b), (a, same, b), (b, verb, a)] for verb, same in rows for a, b in _NAME_PAIRS])


def opposites(encode: Encode, kind: str) -> float:
    """`kind` is directions, antonyms, unlisted or negations."""
    rows = PROBES.get(kind) or [
        (verb, same, f"does not {read_action(verb).predicate}", object)
        for verb, same, _, object in PROBES["directions"] + PROBES["antonyms"]
    ]
    return _nearer(encode, [[(name, verb, object) for verb in verbs] for *verbs, object in rows for name in _NAMES])


NEARER_THAN: dict[str, Callable[[Encode], float]] = {
    "the event with roles swapped": roles,
    "the opposite direction (raises, cuts)": lambda encode: opposites(encode, "directions"),
    "the event negated": lambda encode: opposites(encode, "negations"),
    "another antonym (approves, rejects)": lambda encode: opposites(encode, "antonyms"),
}


def composition(encode: Encode) -> float:
    """Whether a linear model, shown half of the nouns, tells good from bad with the others: "overheads shrink"."""
    verbs = {"rise": 1, "fall": -1, "grow": 1, "shrink": -1, "increases": 1, "reduces": -1}
    halves = []
    for half in (0, 1):
        cases = [
            ((_NAMES[half], verb, noun) if verb.endswith("s") else (noun, verb, ""), worth * change)
            for worth, kind in ((1, "welcome"), (-1, "unwelcome"))
            for noun in PROBES[kind].split()[half::2]
            for verb, change in verbs.items()
        ]
        halves.append((encode([event for event, _ in cases]), [sign for _, sign in cases]))
    return float(
        np.mean([LogisticRegression(alpha=0.1).fit(*one).score(*other) for one, other in permutations(halves)])
    )


def probe_verbs() -> set[str]:
    rows = PROBES["roles"] + PROBES["directions"] + PROBES["antonyms"]
    actions = [read_action(action) for row in rows for action in row[:3]]
    return {lemma for action in actions for lemma in (action.verb, action.predicate)}


def founder_gaps(encode: Encode) -> np.ndarray:
    """By how much a founder's quitting is nearer another founder's leaving than a stranger's."""
    cases = [
        [(founder, "quits", company), (peer, "leaves", other), (stranger, "leaves", employer)]
        for (founder, company), (peer, other) in permutations(PROBES["founders"], 2)
        for stranger, employer in PROBES["strangers"]
    ]
    events, peers, strangers = zip(*cases, strict=True)
    return cosines(encode, events, peers) - cosines(encode, events, strangers)


def retrieval(queries: np.ndarray, answers: np.ndarray) -> float:
    """Mean reciprocal rank of each query's own answer among all answers. A tie counts against it."""
    scores = unit_rows(queries) @ unit_rows(answers).T
    return float(np.mean(1 / (scores >= scores.diagonal()[:, None]).sum(1)))


def titles_and_leads(run: Run, documents: int = 4000) -> tuple[list[str], list[str]]:
    """Of evenly spaced documents that have both."""
    table = run.documents(["title", "abstract"])
    rows = table.take(np.arange(0, len(table), -(-len(table) // documents))).to_pylist()
    rows = [row for row in rows if row["title"] and row["abstract"]]
    return [row["title"] for row in rows], [row["abstract"] for row in rows]


def title_and_lead_events(run: Run) -> tuple[list[Event], list[Event]]:
    """The first event of each title and of its lead, where the two differ."""
    firsts: dict[tuple[str, str], Event] = {}
    pairs = enumerate(zip(*titles_and_leads(run), strict=True))
    records = [{"id": str(number), "title": title, "abstract": lead} for number, (title, lead) in pairs]
    for event in kgevent.extract(records, fields=["title", "abstract"]):
        firsts.setdefault((event.doc_id, event.field), event)
    events = [(event, firsts.get((id, "abstract"))) for (id, field), event in firsts.items() if field == "title"]
    differing = [
        (title, lead) for title, lead in events if lead and str(title.triple).lower() != str(lead.triple).lower()
    ]
    return [title for title, _ in differing], [lead for _, lead in differing]


def slots(event: Event | Triple) -> Triple:
    return event.triple if isinstance(event, Event) else event


def sentence(event: Event | Triple) -> str:
    """What a sentence encoder is given."""
    return " ".join([*slots(event), *(event.modifiers if isinstance(event, Event) else ())]).strip()
