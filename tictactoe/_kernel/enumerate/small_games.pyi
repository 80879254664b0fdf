from ..base.limits import Limits
from ..game.snapshot import Snapshot

SMALL_CELLS: int
LONGEST_HORIZON: int

def choose_move(
    game: Snapshot,
    seed: int,
    horizon: int,
    lapse_horizon: int,
    lapse_rate: float,
    sets_traps: bool,
) -> tuple[int, int]: ...
def ranked_moves(game: Snapshot) -> dict[int, int]: ...
def trap_chances(game: Snapshot, limits: Limits) -> dict[int, float]: ...
