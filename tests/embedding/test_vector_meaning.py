"""The default vectors have both meaning and roles, even from a tiny corpus."""

import numpy as np
import pytest

import kgevent
from kgevent.embedding.sentences import MODEL, encode_sentences
from kgevent.embedding.words.table import unit_rows


def cosine(encoder, first, second):
    first, second = unit_rows(encoder.encode([first, second]))
    return first @ second


@pytest.mark.parametrize(
    "event, nearer, farther",
    [
        (("Dravik", "buys", "Lumera"), ("Dravik", "acquires", "Lumera"), ("Lumera", "buys", "Dravik")),
        (("Dravik", "raises", "prices"), ("Dravik", "hikes", "prices"), ("Dravik", "cuts", "prices")),
        (("Dravik", "buys", "Lumera"), ("Dravik", "acquires", "Lumera"), ("Dravik", "does not buy", "Lumera")),
        (("Dravik", "approves", "a deal"), ("Dravik", "authorizes", "a deal"), ("Dravik", "rejects", "a deal")),
        (("Dravik", "buys", "Lumera"), ("Dravik", "will buy", "Lumera"), ("Dravik", "will not buy", "Lumera")),
        (("doctor", "cures", "illness"), ("physician", "heals", "disease"), ("doctor", "drives", "truck")),
        (("Dravik", "sues", "Lumera"), ("Dravik Inc.", "sues", "Lumera"), ("Pellamy", "sues", "Lumera")),
    ],
)
def test_training_keeps_the_meaning_that_the_network_starts_with(ntn, untrained, event, nearer, farther):
    """This is no test of learning: the word table, the qualifiers and the starting weights give it."""
    for encoder in (untrained, ntn):
        assert cosine(encoder, event, nearer) > cosine(encoder, event, farther) + 0.03


def test_training_lowers_the_loss_on_unseen_events(ntn, untrained, unseen_loss):
    assert unseen_loss(ntn) < 0.95 * unseen_loss(untrained)


def test_negated_events_keep_their_names_apart(ntn):
    denial = ("Dravik", "will not buy", "Lumera")
    assert cosine(ntn, denial, ("Pellamy", "will not buy", "Sorvino")) < 0.4
    assert cosine(ntn, denial, ("Dravik", "will not acquire", "Lumera")) > 0.8


def test_knowledge_draws_founders_together(linked_run, ntn):
    event, peer = ("Anaya Ruiz", "quits", "Norvale"), ("Tobin Okafor", "leaves", "Corvane")
    gaps = [
        cosine(encoder, event, peer) - cosine(encoder, event, ("John", "leaves", "Brightwell"))
        for encoder in (ntn, kgevent.embed(linked_run, "kgeb"))
    ]
    assert gaps[1] > max(gaps[0], 0) + 0.05


def test_transe_gives_entity_vectors_by_name(linked_run, ntn):
    entities = kgevent.embed(linked_run, "transe").entities
    assert entities["Norvale"].shape == (100,) and not np.array_equal(entities["Norvale"], entities["Corvane"])
    with pytest.raises(kgevent.KgeventError, match="no entity vectors"):
        ntn.entities  # noqa: B018


def test_multichannel_has_link_context_and_words_for_each_slot(linked_run):
    encoder = kgevent.embed(linked_run, "multichannel")
    batch = encoder.batch([("Anaya Ruiz", "praises", "Quorvex")])
    actor, action, object = encoder.network(batch).detach().numpy().reshape(3, 3, -1)
    np.testing.assert_allclose(actor[0], unit_rows(encoder.entities["Anaya Ruiz"]), atol=1e-6)
    np.testing.assert_allclose(actor[1], unit_rows(encoder.entities["Norvale"]), atol=1e-6)  # her one neighbour
    assert not object[:2].any() and actor[2].any() and action[2].any() and object[2].any()


def test_discrete_features_generalise_but_keep_direction(make_run):
    encoder = kgevent.embed(make_run(), "discrete")
    features = encoder.encode_sparse([("the banks", verb, "rates") for verb in ("raise", "increase", "cut")])
    shared = (features @ features.T).toarray()[0]
    assert shared[0] == 7 and shared[2] == 2  # only actor and object
    features = encoder.encode_sparse([("a bank", "soars", ""), ("the big banks", "surged", "")])
    assert (features @ features.T).toarray()[0].tolist() == [5, 4]  # all but the verb itself


def test_sentence_vectors_keep_order_and_meaning():
    texts = [
        "Profit rose sharply",
        "The cat sleeps on a warm mat all day",
        "Earnings jumped",
        "Profit rose sharply",
        "",
    ]
    vectors = encode_sentences(texts)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(vectors[2], encode_sentences(texts[2:3])[0], atol=1e-5)
    assert (vectors[0] == vectors[3]).all() and vectors[0] @ vectors[2] > vectors[0] @ vectors[1] + 0.3
    assert encode_sentences([]).shape == (0, 384)


def test_our_forward_pass_gives_the_vectors_of_sentence_transformers():
    SentenceTransformer = pytest.importorskip("sentence_transformers").SentenceTransformer

    texts = ["Norvale's Q2 profit rose 12%", "Łódź 株式会社", "", "the plant " * 300]
    np.testing.assert_allclose(
        encode_sentences(texts), SentenceTransformer(MODEL, device="cpu").encode(texts), atol=1e-5
    )
