"""Stock predictors, with their market data, evaluation, explanations and backtests."""
