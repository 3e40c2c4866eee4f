import json
import random
import subprocess
import sys

import numpy as np
import pytest
import torch
from pykeen.triples import CoreTriplesFactory

from kgevent import KgeventError
from kgevent.kb.graph import Entity, Graph
from kgevent.kb.transe import TransESettings, _trained, evaluate_transe, fit_transe
from kgevent.kb.transe.model import Batches, RowAdagrad, TransE

SMALL = TransESettings(dim=16, epochs=40, negatives=32)
GRAPH = Graph.of(
    [
        Entity("Q1", "Norvale Corp.", ["NorVal"], tickers=["NRV"]),
        Entity("Q2", "Nanaro", tickers=["NA"]),
        Entity("alone"),
    ],
    [("Q1", "P1830", "Q2"), ("null", "P1830", "NEWS:zentara"), ("Q2", "sues", "null")],
)


@pytest.fixture(scope="module")
def vectors():
    return fit_transe(GRAPH, SMALL)


def random_facts(entities, count):
    triples = torch.randint(entities, (count, 3), generator=torch.Generator().manual_seed(0))
    triples[:, 1] %= 4
    return CoreTriplesFactory(triples, num_entities=entities, num_relations=4)


def test_a_new_process_gets_a_vector_by_name_without_torch(vectors, tmp_path):
    vectors.save(tmp_path / "transe")
    script = (
        "import sys; from kgevent.kb.vectors import EntityVectors; saved = EntityVectors.load(sys.argv[1]);"
        "print([saved[name].tolist() for name in ('Norvale', 'NA', 'null')]); assert 'torch' not in sys.modules"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "transe"], capture_output=True, check=True
    ).stdout
    assert json.loads(printed) == [vectors.entities[GRAPH.rows[id]].tolist() for id in ("Q1", "Q2", "null")]


def test_names_aliases_and_predicates_find_their_rows_and_strangers_do_not(vectors):
    assert {vectors.row(name) for name in ("Q1", "NRV", "norvale's", "NorVal")} == {0}
    assert vectors.news_row("Zentara Inc") == GRAPH.rows["NEWS:zentara"] and vectors.news_row("Norvale") is None
    assert np.array_equal(vectors.relation("acquire"), vectors.relations[0]) and vectors.relation("eat") is None
    assert "Corvane" not in vectors and np.isfinite(vectors["alone"]).all()
    with pytest.raises(KgeventError, match="Corvane"):
        vectors["Corvane"]


def test_a_relation_translates_a_head_to_its_tail(vectors):
    for head, relation, tail in GRAPH.triples:
        distances = np.linalg.norm(vectors.entities[head] + vectors.relations[relation] - vectors.entities, axis=1)
        assert distances.argmin() == tail


def test_the_seed_decides_the_result_and_the_callers_generators_are_left_alone(vectors):
    before = random.getstate(), torch.get_rng_state()
    assert np.array_equal(fit_transe(GRAPH, SMALL).entities, vectors.entities)
    assert random.getstate() == before[0] and torch.equal(torch.get_rng_state(), before[1])


def test_a_graph_without_facts_still_has_vectors():
    assert fit_transe(Graph.of([Entity("a")]), SMALL).entities.shape == (1, 16)
    assert fit_transe([], SMALL).entities.shape == (0, 16)


def test_true_answers_are_masked_among_the_negatives():
    facts = random_facts(12, 150)
    known = set(map(tuple, facts.mapped_triples.tolist()))
    for batch in Batches(facts, size=64, negatives=20, passes=1):
        expected = [
            [(h, r, t) in known for t in batch["negatives"].tolist()] for h, r, _ in batch["positives"].tolist()
        ]
        assert batch["true"].tolist() == expected


def test_a_step_touches_only_its_own_rows_and_scores_as_pykeen_does():
    facts = random_facts(50_000, 8)
    model, negatives = TransE(facts, dim=8, seed=0), torch.arange(5)
    table = model.entity_representations[0].weight
    before = table.detach().clone()
    right, wrong = model.score_batch(facts.mapped_triples, negatives)
    corrupted = torch.cat([facts.mapped_triples[:, :2], torch.full((8, 1), 3)], 1)
    assert torch.allclose(wrong[:, 3:4], model.score_hrt(corrupted), atol=1e-5)
    model.loss.process_slcwa_scores(right, wrong).backward()
    RowAdagrad(model.get_grad_params(), 0.1).step()
    assert table.grad.is_sparse and (table != before).any(1).sum() == 2 * 8 + 5


def test_the_metrics_equal_a_ranking_by_hand():
    rows = sorted({(f"e{h}", f"r{r}", f"e{t}") for h, r, t in random_facts(25, 300).mapped_triples.tolist()})
    random.Random(0).shuffle(rows)
    splits = {"train": rows[:200], "valid": rows[200:240], "test": rows[240:]}
    graph = Graph.of(facts=rows)
    model = _trained(graph.triples[:200], len(graph.entities), len(graph.relations), SMALL)
    entities, relations = (
        table[0](None).detach() for table in (model.entity_representations, model.relation_representations)
    )
    known = [(h, r, t) for a, r, b in graph.triples.tolist() for h, r, t in ((a, r, b), (b, r + 4, a))]
    ranks = []
    for head, relation, tail in known[2 * 240 :]:
        distances = (entities[head] + relations[relation] - entities).norm(dim=1)
        rivals = [row for row in range(len(entities)) if (head, relation, row) not in known]
        ranks.append(1 + int((distances[rivals] < distances[tail]).sum()))
    scores = evaluate_transe(splits, "test", SMALL)
    assert scores["mrr"] == pytest.approx(np.mean(1 / np.array(ranks)), abs=1e-3)
    assert scores["hits_at_10"] == pytest.approx(np.mean(np.array(ranks) <= 10), abs=1e-3)


def test_evaluate_finds_the_held_out_steps_of_a_grid(cli, write):
    steps = {"east": (1, 0), "north": (0, 1), "diagonal": (1, 1)}
    rows = [
        f"{x},{y}\t{name}\t{x + dx},{y + dy}\n" for x in range(8) for y in range(8) for name, (dx, dy) in steps.items()
    ]
    random.Random(0).shuffle(rows)
    write("grid/valid.txt", "".join(rows[:5]))
    write("grid/test.txt", "".join(rows[5:20]) + "unseen\teast\t0,0\n")
    folder = write("grid/train.txt", "".join(rows[20:])).parent
    scores = json.loads(cli("kb", "evaluate", folder, "--dim", 16, "--negatives", 64, "--epochs", 200).out)
    assert scores["mrr"] > 0.25 and scores["hits_at_10"] > 0.8 and scores["triples"]["test"] == 16
    (folder / "test.txt").unlink()
    with pytest.raises(SystemExit, match="no test.tsv"):
        cli("kb", "evaluate", folder)
    with pytest.raises(SystemExit, match="--batch-size must be above 0"):
        cli("kb", "evaluate", folder, "--batch-size", 0)
