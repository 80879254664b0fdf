"""Judging the moves of a position or a game. It serves `tictactoe analyse`, and is not public."""

__all__: list[str] = []
