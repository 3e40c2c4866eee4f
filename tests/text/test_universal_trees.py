import hashlib
import json
import random

import pytest

from kgevent.errors import KgeventError
from kgevent.records import Document
from kgevent.text import extractor
from kgevent.text.extractor import Extractor
from kgevent.text.parsers import routing

ACTIVE = "Norvale/PROPN/NNP/2/nsubj bought/VERB/VBD/0/root Brightwell/PROPN/NNP/2/obj"
TREES = {
    "active": (ACTIVE, [("Norvale", "bought", "Brightwell")]),
    "passive": (
        "Brightwell/PROPN/NNP/4/nsubj:pass was/AUX/VBD/4/aux:pass not/PART/RB/4/advmod bought/VERB/VBN/0/root "
        "by/ADP/IN/6/case Norvale/PROPN/NNP/4/obl:agent",
        [("Norvale", "was not bought by", "Brightwell")],
    ),
    "preposition": (
        "Norvale/PROPN/NNP/2/nsubj invests/VERB/VBZ/0/root in/ADP/IN/5/case a/DET/DT/5/det maker/NOUN/NN/2/obl "
        "of/ADP/IN/7/case heaters/NOUN/NNS/5/nmod",
        [("Norvale", "invests in", "a maker of heaters")],
    ),
    "control": (
        "Norvale/PROPN/NNP/2/nsubj plans/VERB/VBZ/0/root to/PART/TO/4/mark sell/VERB/VB/2/xcomp it/PRON/PRP/4/obj",
        [("Norvale", "plans to sell", "it")],
    ),
    "copula": (
        "Ana/PROPN/NNP/5/nsubj Ruiz/PROPN/NNP/1/flat is/AUX/VBZ/5/cop the/DET/DT/5/det chief/NOUN/NN/0/root",
        [("Ana Ruiz", "is", "the chief")],
    ),
    "coordination": (
        f"{ACTIVE} and/CCONJ/CC/5/cc Corvane/PROPN/NNP/3/conj",
        [("Norvale", "bought", "Brightwell"), ("Norvale", "bought", "Corvane")],
    ),
    "relative clause": (
        f"{ACTIVE} ,/PUNCT/,/6/punct which/PRON/WDT/6/nsubj makes/VERB/VBZ/3/acl:relcl heaters/NOUN/NNS/6/obj",
        [("Norvale", "bought", "Brightwell"), ("Brightwell", "makes", "heaters")],
    ),
    "no Penn tags": (
        "Norvale/PROPN/_/2/nsubj shuts/VERB/_/0/root down/ADP/_/2/compound:prt mine/NOUN/_/2/obj",
        [("Norvale", "shuts down", "mine")],
    ),
}


def text_of(words):
    return " ".join(word.partition("/")[0] for word in words.split())


@pytest.mark.parametrize(("words", "expected"), TREES.values(), ids=TREES)
def test_the_rules_read_universal_dependencies(conllu, words, expected):
    (found,) = Extractor().extract([Document(title=text_of(words), conllu=conllu(words))])
    assert [(event.actor, event.action, event.object) for event in found] == expected


def test_comments_ranges_and_empty_nodes_are_passed_over(conllu):
    second = conllu("It/PRON/PRP/4/nsubj wo/AUX/MD/4/aux n't/PART/RB/4/advmod sell/VERB/VB/0/root")
    second = second.replace("2\two", "2-3\twon't" + "\t_" * 8 + "\n2\two").replace(
        "4\tsell", "3.1\tx" + "\t_" * 8 + "\n4\tsell"
    )
    document = Document(
        title="Norvale bought Brightwell\nIt won't sell", conllu=f"# sent_id = 1\n{conllu(ACTIVE)}{second}"
    )
    ((_, event),) = Extractor().extract([document])
    assert (event.action, event.action_span, event.sentence, event.negated) == ("won't sell", (29, 39), 1, True)


@pytest.mark.parametrize("head", ["1", "9", "_"])
def test_a_broken_tree_is_reported_and_its_text_parsed(conllu, caplog, head):
    document = Document(id="n3", title=text_of(ACTIVE), conllu=conllu(ACTIVE.replace("/0/", f"/{head}/")))
    ((event,),) = Extractor().extract([document])
    assert event.object == "Brightwell"
    assert "n3" in caplog.text


def test_any_tree_is_read(conllu, caplog):
    rng = random.Random(0)
    forms = "Norvale/PROPN/NNP is/AUX/VBZ plans/VERB/VBZ said/VERB/VBD buy/VERB/VB sold/VERB/VBN selling/VERB/VBG"
    forms += " by/ADP/IN to/PART/TO and/CCONJ/CC not/PART/RB that/PRON/WDT likely/ADJ/JJ it/PRON/PRP ,/PUNCT/,"
    relations = "nsubj nsubj:pass obj obl nmod case cop aux mark cc conj xcomp ccomp advcl acl acl:relcl advmod punct"
    documents = []
    for _ in range(3000):
        order = rng.sample(range(1, 9), 8)  # each word hangs on one that comes earlier in this order
        heads = {word: rng.choice(order[:at] or [0]) for at, word in enumerate(order)}
        words = " ".join(f"{rng.choice(forms.split())}/{heads[n]}/{rng.choice(relations.split())}" for n in range(1, 9))
        documents.append(Document(title=text_of(words), conllu=conllu(words)))
    found = Extractor().extract(documents)
    assert sum(map(len, found)) > 300 and not caplog.text
    assert all(event.action or not event.verb for events in found for event in events)


@pytest.fixture
def stanza_folder(tmp_path, monkeypatch):
    pytest.importorskip("stanza")
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))

    def offline(*arguments, **options):
        raise ConnectionError

    monkeypatch.setattr("requests.get", offline)
    monkeypatch.setattr("stanza.resources.common.download_file", offline)
    routing.statistical_parser.cache_clear()
    return tmp_path


def test_missing_stanza_models_give_a_remedy(stanza_folder):
    with pytest.raises(KgeventError, match="STANZA_RESOURCES_DIR"):
        extractor.prepare("stanza")


def test_stanza_parses_prose_with_a_model_trained_here(stanza_folder, conllu):
    from stanza.models import parser, tagger

    words = f"{ACTIVE} for/ADP/IN/7/case a/DET/DT/7/det small/ADJ/JJ/7/amod sum/NOUN/NN/2/obl"
    words += " yesterday/NOUN/NN/2/obl:tmod ./PUNCT/./2/punct"
    trees = stanza_folder / "trees.conllu"
    trees.write_text(conllu(words) * 8, encoding="utf-8")
    english = {"lang_name": "English", "tokenize": {"toy": {}}, "lemma": {"identity": {}}}
    for name, trainer in (("pos", tagger), ("depparse", parser)):
        folder = stanza_folder / "en" / name
        options = (
            "--lang en --shorthand en_toy --save_name toy.pt --no_pretrain --no_char --hidden_dim 16 --max_steps 60"
        )
        options += " --eval_interval 30 --lr 0.02 --dropout 0 --word_dropout 0 --num_layers 1 --cpu"
        trainer.main(
            [*options.split(), "--train_file", str(trees), "--eval_file", str(trees), "--save_dir", str(folder)]
        )
        english[name] = {"toy": {"md5": hashlib.md5((folder / "toy.pt").read_bytes()).hexdigest()}}
    (stanza_folder / "en/tokenize").mkdir()
    (stanza_folder / "en/tokenize/toy.pt").touch()  # never opened: the text comes tokenised
    english["tokenize"]["toy"]["md5"] = hashlib.md5().hexdigest()
    english["packages"] = {"default": {"tokenize": "toy", "pos": "toy", "lemma": "identity", "depparse": "toy"}}
    (stanza_folder / "resources.json").write_text(json.dumps({"en": english, "url": ""}), encoding="utf-8")

    ((event,),) = Extractor("stanza").extract([Document(title=text_of(words))])
    assert (event.actor, event.verb, event.object) == ("Norvale", "buy", "Brightwell")
    assert event.modifiers == ["for a small sum", "yesterday"]
