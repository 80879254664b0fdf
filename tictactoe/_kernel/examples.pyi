from .game.snapshot import Snapshot

ACTIVE: int
CANDIDATE: int
CELL_FIELDS: list[tuple[str, str] | tuple[str, str, int]]

def describe(game: Snapshot) -> bytes: ...
def combinations(game: Snapshot) -> bytes: ...
