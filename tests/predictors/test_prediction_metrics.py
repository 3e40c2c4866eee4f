import numpy as np
import pytest
from sklearn import metrics as reference

from kgevent.predictors.evaluation.metrics import Evaluator, evaluate
from kgevent.predictors.samples.labels import Samples


def samples_of(days, labels, returns=None):
    returns = np.zeros(len(days)) if returns is None else returns
    return Samples(days, np.zeros_like(days), returns, labels, np.ones(len(days), bool))


@pytest.mark.parametrize("classes", [2, 3])
def test_measures_agree_with_scikit_learn(classes):
    random = np.random.default_rng(classes)
    labels, returns = random.integers(classes, size=300), random.normal(0, 0.02, 300)
    probabilities = (random.dirichlet(np.ones(classes), 300) + 0.3 * np.eye(classes)[labels]).round(1)  # with ties
    report = evaluate(samples_of(np.arange(300) // 5, labels, returns), probabilities, 1, 0.03)
    predicted, up, large = probabilities.argmax(1), labels == classes - 1, np.abs(returns) > 0.02
    assert report["accuracy"] == pytest.approx(reference.accuracy_score(labels, predicted))
    assert report["mcc"] == pytest.approx(reference.matthews_corrcoef(labels, predicted))
    assert report["f1"] == pytest.approx(
        reference.f1_score(labels, predicted, average="binary" if classes == 2 else "macro")
    )
    assert report["average_precision"] == pytest.approx(reference.average_precision_score(up, probabilities[:, -1]))
    down = reference.average_precision_score(labels == 0, probabilities[:, 0])
    assert report["average_precision_by_class"]["down"] == pytest.approx(down)
    on_large = reference.average_precision_score(up[large], probabilities[large, -1])
    assert report["large_moves"]["average_precision"] == pytest.approx(on_large)
    assert report["abrupt_moves"]["n"] == (np.abs(returns) > 0.03).sum()


def test_stocks_that_move_together_count_as_one_date():
    labels, always_up = np.repeat(np.arange(40) % 2, 50), np.tile([0.0, 1.0], (2000, 1))
    by_date, singly = (
        Evaluator(samples_of(days, labels)).report(always_up) for days in (np.arange(2000) // 50, np.arange(2000))
    )
    assert np.ptp(by_date["intervals"]["accuracy"]) > 5 * np.ptp(singly["intervals"]["accuracy"])
    assert by_date["mcc"] == 0


def test_too_few_dates_give_no_interval():
    report = Evaluator(samples_of(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]))).report(np.eye(2)[[0, 1, 0, 1]])
    assert (report["mcc"], report["intervals"]["mcc"]) == (1, None)
