"""Checks the replies that an anchored lemma spares the threat search, by searching each of them."""

from sampling import after, crowded, melee

from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.fullwidth.search import FullWidthSearch
from tictactoe._kernel.lemmas.lemma import LemmaCache
from tictactoe._kernel.threats.dfpn import ThreatSearch
from tictactoe._search.networks import weights_for


def run(search, nodes=None):
    limits = Limits()
    limits.begin_slice(nodes)
    return search.run(limits)


def threat_search(board, by_mover, table=None, lemmas=True):
    game = board._snapshot()
    cache, table = LemmaCache(game, 1 << 18), table or TableMemory(1 << 22)
    return ThreatSearch(game, by_mover, table, weights_for(board), cache, None, lemmas)


def sample(rule, rng):
    if rule == "exact" and rng.random() < 0.5:
        return crowded(
            rule, rng.randint(12, 20), rng, rng.choice([(5, 6, 4), (3, 9, 4), (7, 7, 5)])
        )
    return melee(rule, rng, side=11, span=rng.choice([6, 7, 8]), stones=rng.randint(12, 26))


def check_spared_replies(board):
    """Returns how many replies were spared, and those of them that no other search has beaten."""
    search = threat_search(board, False)
    for _ in range(20):
        if run(search, 15) is not Outcome.PAUSED or search.open_replies is not None:
            break
    if search.open_replies is None:
        return 0, []
    spared, table = set(board.legal_moves()) - set(search.open_replies), TableMemory(1 << 22)
    return len(spared), [reply for reply in spared if not is_won(after(board, reply), table)]


def is_won(board, table):
    if board.is_over:
        return False
    if run(threat_search(board, True, table, lemmas=False), 10**6) is Outcome.PROVEN:
        return True
    searches = (FullWidthSearch(board._snapshot(), True, table, moves) for moves in range(2, 9))
    return any(run(search, 200_000) is Outcome.PROVEN for search in searches)
