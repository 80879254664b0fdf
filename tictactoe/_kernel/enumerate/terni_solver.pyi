from ..game.snapshot import Snapshot

NEEDS: int

def score_moves(game: Snapshot) -> tuple[int, dict[int, int]]: ...
