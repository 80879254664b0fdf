from .narrow import MAX_WIDTH as MAX_WIDTH
from .narrow import ExactSearch as ExactSearch
