from .._swap2.search import *  # noqa: F403  # HANDOVER: use tictactoe._swap2.search
