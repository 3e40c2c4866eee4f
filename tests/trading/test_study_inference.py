"""The event study's intervals, against statsmodels and on news that has no effect."""

import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.multitest import multipletests

from kgevent.questions.inference import estimate, holm

WINDOW = np.arange(-1, 2)


def test_events_on_days_of_their_own_get_the_classical_t_test():
    returns = np.random.default_rng(0).normal(0.004, 0.02, (40, 3))
    ours = estimate(10 * np.arange(40)[:, None] + WINDOW, returns)
    theirs = sm.OLS(returns.sum(axis=1), np.ones(40)).fit()
    assert [ours.p_value, *ours.interval()] == pytest.approx([theirs.pvalues[0], *theirs.conf_int()[0]])


def test_the_variance_is_that_of_a_regression_clustered_by_event_and_by_day():
    random = np.random.default_rng(1)
    days = random.integers(1, 200, (300, 1)) + WINDOW
    returns = random.normal(0, 0.02, 202)[days] + random.normal(0, 0.01, days.shape)
    clusters = np.column_stack([np.repeat(np.arange(300), 3), days.ravel()])
    options = {"groups": clusters, "use_correction": False}
    theirs = sm.OLS(returns.ravel(), np.tile(np.eye(3), (300, 1))).fit(cov_type="cluster", cov_kwds=options)
    ours = estimate(days, returns)
    assert ours.error**2 * ours.degrees / (ours.degrees + 1) == pytest.approx(theirs.cov_params().sum())


@pytest.mark.parametrize("dates, length", [(8, 3), (60, 3), (60, 20)])
def test_one_group_in_twenty_is_significant_though_events_share_dates_and_overlap(dates, length):
    random, ours, naive = np.random.default_rng(2), [], []
    for _ in range(1000):
        days = random.choice(random.integers(0, 500, dates), (200, 1)) + np.arange(length)
        returns = random.normal(0, 0.01, 520)[days] + random.normal(0, 0.015, days.shape)
        ours.append(estimate(days, returns).p_value)
        naive.append(estimate(np.arange(days.size).reshape(days.shape), returns).p_value)
    assert 0.02 < np.mean(np.less(ours, 0.05)) < 0.075 and np.mean(np.less(naive, 0.05)) > 0.15


def test_events_of_one_day_give_no_interval():
    assert np.isnan(estimate(np.tile(WINDOW, (50, 1)), np.random.default_rng(0).normal(size=(50, 3))).p_value)


def test_the_correction_is_holms():
    p_values = np.array([0.01, np.nan, 0.04, 0.03, 0.5])
    np.testing.assert_allclose(np.delete(holm(p_values), 1), multipletests(np.delete(p_values, 1), method="holm")[1])
