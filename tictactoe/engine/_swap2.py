from .._swap2.rules import *  # noqa: F403  # HANDOVER: use tictactoe._swap2.rules
