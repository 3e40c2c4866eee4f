"""The six networks. Each maps a `Batch` to logits: (down, up) or (down, flat, up)."""

from importlib import import_module
from typing import TYPE_CHECKING

from kgevent.errors import check_choice

if TYPE_CHECKING:
    from kgevent.predictors.models.base import Network

MODELS = {
    "dnn": "DeepNet",
    "cnn": "EventCNN",
    "kdtcn": "KDTCN",
    "han": "HAN",
    "gat": "MANSF",
    "tsdoc": "TargetDocument",
}
PRICE_MODELS = ("kdtcn", "gat")


def network_class(model: str) -> type["Network"]:
    check_choice("model", model, MODELS)
    return getattr(import_module(f"kgevent.predictors.models.{model}"), MODELS[model])
