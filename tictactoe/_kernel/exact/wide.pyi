from .narrow import MAX_CELLS as MAX_CELLS
from .narrow import ExactSearch as ExactSearch
