"""How good a model is: metrics with intervals, baselines, and the verdict."""
