"""Show why a text was read and linked as it was."""

from pathlib import Path

from kgevent import tracing
from kgevent.console import printable
from kgevent.kb.graph import Graph
from kgevent.kb.linker import Linker
from kgevent.kb.linker import weights as linker_weights
from kgevent.kb.linker.decisions import Weighing
from kgevent.kb.load import DEFAULT, Sources, is_given, load_graph
from kgevent.kb.stage.linking import stored_graph
from kgevent.pipeline.extract import read_types
from kgevent.readers.news import NewsOptions, as_documents
from kgevent.records import Event
from kgevent.store.run import DEFAULT_RUN, Run, is_run
from kgevent.store.workers import processes
from kgevent.text import compiled
from kgevent.text.events import events_of
from kgevent.text.language import is_english
from kgevent.text.parsers.headline import weights as grammar_weights
from kgevent.text.parsers.headline.clauses import Clause
from kgevent.text.parsers.headline.search import Choice
from kgevent.text.parsers.routing import parse, statistical_parser
from kgevent.text.semantics.definitions import definitions
from kgevent.text.semantics.matching import Match
from kgevent.text.stage import ExtractSettings, stored_settings
from kgevent.text.tokens.tokenizer import sentences
from kgevent.text.tokens.tree import Sentence


def trace(
    text: str,
    run: str | Path = DEFAULT_RUN,
    *,
    kb: Sources | None = None,
    ticker: str | None = None,
    types: str | Path | None = None,
) -> str:
    """Explain how one text is parsed and linked, weight by weight. Nothing is stored.

    Args:
        text: A headline or a few sentences.
        run: Its parser and its graph are used, if there is such a run.
        kb: Another graph to link with. With neither, it is the built-in graph.
        ticker: The tickers that the text's record lists.
        types: A file of event types of your own, in place of the run's.

    Returns:
        Lines for people: each possible verb with its score, the tree, the events, and each possible link.

    >>> print(kgevent.trace("Norvale Cuts Jobs"))
    """
    if not compiled.is_in_use():
        return _trace(text, run, kb, ticker, types)
    # Compiled code adds bare floats, so the weights would lose their names.
    with processes(1, {compiled.INTERPRET: "1"}) as executor:
        return executor.submit(_trace, text, run, kb, ticker, types).result()


def _trace(text: str, run: str | Path, kb: Sources | None, ticker: str | None, types: str | Path | None) -> str:
    opened = Run(run) if is_run(Path(run)) else None
    settings = stored_settings(opened) if opened else ExtractSettings()
    graph = (
        stored_graph(opened)
        if opened and "link" in opened.manifest and not is_given(kb)
        else load_graph(kb if is_given(kb) else DEFAULT)
    )
    documents = as_documents([text], NewsOptions(ticker=ticker))
    if not documents or not is_english(text):
        return "The text is empty or not in English, so it is not parsed."
    trees = sentences(text)
    with tracing.traced(grammar_weights, linker_weights) as notes:
        parse(trees, lambda: statistical_parser(settings.parser))
        lines = [line for tree in trees for line in _sentence_lines(text, tree, notes, settings.parser)]
        events = events_of(text, trees, settings.hypernym_depth, definitions(read_types(types) or settings.types))
        lines += [_rule_line(note) for note in notes if isinstance(note, Match)] + ["There is no event."] * (not events)
        linker = Linker(graph)
        for event in events:
            notes.clear()
            linker.link([event], documents)
            lines += _event_lines(event, notes, linker.graph)
    return "\n".join(map(printable, lines))


def _sentence_lines(text: str, sentence: Sentence, choices: list[Choice], parser: str) -> list[str]:
    own = [choice for choice in choices if choice.tokens[0] in sentence]
    names = [token.repaired for token in sentence if token.is_name]
    lines = [
        f"Sentence: {text[sentence[0].start : sentence[-1].end]}",
        f"  Read as: {' '.join(token.repaired for token in sentence)}",
        f"  Names: {', '.join(names) or 'none'}",
        f"  Parsed by: {'the headline grammar' if own else parser}",
    ]
    for choice in own:
        for clause in choice.chains:
            verb = " ".join(token.repaired for token in choice.tokens[clause.verb.start : clause.verb.at + 1])
            outcome = "chosen" if any(clause is chosen for chosen in choice.chosen) else "not chosen"
            after = f" after {choice.tokens[clause.before.verb.at].repaired!r}" if clause.before else ""
            lines.append(f"  Verb {verb!r} ({_role(clause)}{after}): {outcome}; its best chain has {clause.total:+.2f}")
            lines.append(f"    {_terms(clause.score if clause.before else clause.total)}")
    arcs = (f"{token.repaired} <-{token.dep}- {token.head.repaired}" for token in sentence if token.head)
    return [*lines, f"  Tree: {'; '.join(arcs)}"]


def _rule_line(match: Match) -> str:
    return f"Type {match.rule.type}, from {match.trigger.repaired!r}, by the rule for {match.rule.example!r}"


def _role(clause: Clause) -> str:
    form = {"s": "present", "base": "plain form", "to": "infinitive", "ing": "gerund"}.get(clause.verb.form)
    return f"{form or clause.verb.form}, {clause.dep if clause.before else 'main verb'}"


def _event_lines(event: Event, weighings: list[Weighing], graph: Graph) -> list[str]:
    lines = [f"Event: ({' | '.join(event.triple)}), {event.action_class}, confidence {event.confidence:.2f}"]
    lines += [f"  Type: {event.type}, direction {event.direction:+d}, {event.modality}"] * bool(event.type)
    lines += [f"  Party: {party['text']}, {party['role']}, effect {party['effect']:+d}" for party in event.parties]
    lines += [f"  Amount: {amount['text']}, {amount['value']:,.12g} {amount['unit']}" for amount in event.amounts]
    for weighing in weighings:
        found = f"  In {weighing.slot!r}, the name {weighing.mention.key or weighing.slot!r}"
        lines += [f"{found} is too unlike any entity's."] * (not weighing.scores)
        for row, score in weighing.scores.items():
            entity, outcome = graph.entities[row], "accepted" if row == weighing.best else "not accepted"
            lines.append(f"{found} as {entity.label} ({entity.id}): {outcome} at {score:+.2f}")
            lines.append(f"    {_terms(score)}")
            lines += [f"    Among namesakes: {_terms(weighing.prominence[row])}"] * (len(weighing.scores) > 1)
    for slot in filter(lambda slot: getattr(event, slot), ("actor", "object")):
        entity, ticker = getattr(event, f"{slot}_entity"), getattr(event, f"{slot}_ticker")
        lines.append(
            f"  The {slot} links to {graph.label(entity) if entity else 'nothing'}" + f" ({ticker})" * bool(ticker)
        )
    return lines


def _terms(score: float) -> str:
    return ", ".join(f"{name} {part:+.2f}" for name, part in tracing.parts_of(score).items()) or "no weight applies"
