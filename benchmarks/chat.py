"""For a chat bot: how free the event loop stays under load."""

import asyncio
import functools
import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from tictactoe import Board, best_move

TICK = 0.01


async def delays_during(work):
    """By how much the event loop is late for each tick of a timer."""
    delays = []
    while not work.done():
        started = time.perf_counter()
        await asyncio.sleep(TICK)
        delays.append(time.perf_counter() - started - TICK)
    return delays


async def load(games=200):
    board, loop = Board.from_moves("h8 h7 j9", 15), asyncio.get_running_loop()
    searches = [
        functools.partial(best_move, board, level=1 + n % 10, seed=n, nodes=30_000, time=None)
        for n in range(games)
    ]
    started = time.perf_counter()
    idle = [search() for search in searches]
    in_turn = time.perf_counter() - started
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        work = asyncio.gather(*(loop.run_in_executor(pool, search) for search in searches))
        delays = await delays_during(work)
    at_once = time.perf_counter() - started - in_turn
    same = sum(one == other for one, other in zip(idle, work.result(), strict=True))
    print(
        f"{games} moves at once: {at_once:.2f} s, and one by one {in_turn:.2f} s; {same} the same; "
        f"the loop was late by a median of {statistics.median(delays) * 1e3:.1f} ms, "
        f"and {max(delays) * 1e3:.1f} ms at most"
    )


if __name__ == "__main__":
    asyncio.run(load())
