"""The networks. Each maps a `Batch` to logits: (down, up) or (down, flat, up). To add one, list its class here."""

from typing import TYPE_CHECKING

from kgevent.registry import Registry

if TYPE_CHECKING:
    from kgevent.predictors.models.base import Network

MODELS: "Registry[Network]" = Registry(
    "model",
    f"{__name__}.base:Network",
    "kgevent.predictors",
    {
        "dnn": f"{__name__}.dnn:DeepNet",
        "cnn": f"{__name__}.cnn:EventCNN",
        "kdtcn": f"{__name__}.kdtcn:KDTCN",
        "han": f"{__name__}.han:HAN",
        "gat": f"{__name__}.gat:MANSF",
        "tsdoc": f"{__name__}.tsdoc:TargetDocument",
    },
)
