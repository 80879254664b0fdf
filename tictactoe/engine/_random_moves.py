from .._search.random_moves import *  # noqa: F403  # HANDOVER: use _search.random_moves
