from ..game.rules import Ruleset

def measure(
    cells: bytes,
    cols: int,
    k: int,
    max_nodes: int,
    *,
    plies: int = ...,
    bold: bool = False,
    sharp: bool = False,
    rules: Ruleset | None = None,
    o_moves: bool = False,
) -> tuple[int | None, int]: ...
