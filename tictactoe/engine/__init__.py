"""Good moves within a limit of time or work.

`_engine` has the API. `_levels` plays the weak levels, and `_small_games` those on small boards.
`_book` reads the opening books, and `_traps` chooses among an endgame's equal moves. One move's
search and proof are in `_search/driver.py`.
"""

from .._public import publish
from .._search.move_analysis import Findings
from ._engine import Engine, best_move, warm_up
from ._engine import _restore as _restore  # Stored pickles name it here.

__all__ = ["Engine", "Findings", "best_move", "warm_up"]

_restore.__module__ = __name__
publish(__name__)
