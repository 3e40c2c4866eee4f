"""`discrete`: the generalised, role-tagged features of Ding et al. (2014), hashed. Nothing is learnt."""

from torch import nn

from kgevent.embedding.links import GraphLinks
from kgevent.embedding.lookup import FeatureLookup
from kgevent.embedding.methods.base import FitInputs, Fitted, VectorMethod
from kgevent.embedding.networks.pooled import HashedFeatures


class Discrete(VectorMethod):
    NETWORK = HashedFeatures
    DIM, LEAST_DIM = 512, 8
    READS = frozenset({"names"})

    def fit(self, inputs: FitInputs) -> Fitted:
        dim, graph = inputs.settings.width, inputs.get_names()
        module = HashedFeatures(dim)
        nn.init.ones_(module.scale)
        return Fitted(
            module, {"dim": dim}, FeatureLookup(inputs.hypernym_depth, GraphLinks(graph) if graph else None), dim
        )
