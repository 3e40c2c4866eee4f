"""A predictor of your own: trained beside the baselines, explained event by event, and backtested."""

from torch import nn

import kgevent
from kgevent.predictors.models.base import Prediction, RoleProjection
from kgevent.predictors.planted import write_planted


class WeekGRU(kgevent.Network):
    """A GRU over a week of news and returns."""

    DEFAULTS = {"method": "discrete", "window": 5, "width": 32}
    READS = {"prices"}  # so the backtest trades after the close that the network read

    def __init__(self, shape):
        super().__init__(shape)
        self.news = RoleProjection(shape, shape.width)  # it applies the gates by which events are explained
        self.prices = nn.Linear(shape.price_features, shape.width, bias=False)
        self.gru = nn.GRU(shape.width, shape.width, batch_first=True)
        self.head = nn.Linear(shape.width, shape.classes)

    def forward(self, batch):
        states, _ = self.gru(self.news.daily_means(batch) + 0.1 * self.prices(batch.prices))
        return Prediction(self.head(states[:, -1]))


sample = write_planted("example-run-news", days=250)  # fictional companies, with a planted signal
kgevent.extract_news(sample.news, "example-run-gru")
kgevent.link("example-run-gru", sample.companies)

predictor = kgevent.train("example-run-gru", WeekGRU, sample.prices, seeds=1)
print(predictor.metrics["verdict"])
largest = predictor.abrupt_moves().iloc[0]
print(predictor.explain(largest.ticker, largest.date).describe(top=3))
print(kgevent.backtest("example-run-gru", predictor.name))
