from typing import final

from ..tactics.priors import Priors
from .line_net import LineNetwork

@final
class Weights:
    def __new__(cls, source: Priors | tuple[LineNetwork, LineNetwork]) -> Weights: ...
