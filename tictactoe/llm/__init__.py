"""Language models as players: prompts, a reader of their answers, exact rewards and data sets."""

from .._public import publish
from ._answers import read_move
from ._dataset import dataset
from ._player import player
from ._prompts import STYLES, prompt
from ._reward import reward

__all__ = ["STYLES", "dataset", "player", "prompt", "read_move", "reward"]

publish(__name__)
