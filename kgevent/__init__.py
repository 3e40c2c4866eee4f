"""News in; events, a knowledge graph, event vectors and explained stock predictions out."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `import kgevent` loads neither spaCy nor torch.
_EXPORTS = {
    "Document": "records",
    "Event": "records",
    "KgeventError": "errors",
    "Network": "predictors.models.base",
    "VectorMethod": "embedding.methods.base",
    "NewsFormat": "readers.formats.base",
    "register": "pipeline.register",
    "trace": "pipeline.trace",
    "Run": "store.run",
    "extract": "pipeline.extract",
    "extract_news": "pipeline.extract",
    "status": "pipeline.status",
    "link": "pipeline.link",
    "forecast": "pipeline.forecast",
    "events": "pipeline.ask",
    "study": "pipeline.ask",
    "embed": "pipeline.embed",
    "load": "pipeline.embed",
    "similar": "pipeline.similar",
    "EventIndex": "pipeline.similar",
    "event_vectors": "pipeline.vectors",
    "document_vectors": "pipeline.vectors",
    "EventVectorizer": "pipeline.vectorizer",
    "train": "pipeline.train",
    "predict": "pipeline.predict",
    "explain": "pipeline.explain",
    "load_predictor": "pipeline.explain",
    "features": "pipeline.features",
    "backtest": "pipeline.backtest",
    "qlib_signal": "pipeline.backtest",
    "alphalens_factor": "pipeline.backtest",
    "report": "pipeline.report",
    "export": "pipeline.export",
    "demo": "pipeline.demo",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'kgevent' has no attribute {name!r}")
    from inspect import isfunction

    from kgevent.arguments import checked

    found = getattr(import_module(f"kgevent.{_EXPORTS[name]}"), name)
    if isfunction(found):
        found = globals()[name] = checked(found)
        found.__module__ = __name__  # so that it pickles by this name
    return found


def __dir__() -> list[str]:
    return __all__
