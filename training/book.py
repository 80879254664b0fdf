"""Reproduce the opening books in tictactoe/engine/books from proofs that X wins.

A size that has no certificate N.proof in the folder is proven first, which takes long, but goes on
where it was stopped. Each certificate is checked, cut off, and packed. The exits are where a
search under the engine's network soon wins, so new weights for freestyle call for new books.
"""

import argparse
import gc
import time
from pathlib import Path

import exits
import packing
import strategy

from tictactoe import Board, proofs
from tictactoe._files.writing import write_whole
from tictactoe.engine._book import FOLDER, file_name

SIZES = list(range(12, 21))
NODES = 2000
BUDGET = 1_000_000  # Bytes, for all the books together.


def make(certificate, board, nodes):
    """The book's file, from a certificate that is checked."""
    root = strategy.read(certificate, board, exits.lightest(nodes))
    if root.step is None:
        raise ValueError(f"{certificate} is too short for a book that is cut off at {nodes} nodes")
    return packing.pack(exits.moves_to_keep(root, board, nodes), board)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proofs", type=Path, help="the folder of the certificates")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, metavar="N")
    parser.add_argument("--k", type=int, default=5)
    parser.add_argument(
        "--nodes",
        type=int,
        default=NODES,
        help=f"cut off where the threat search needs no more (default: {NODES})",
    )
    parser.add_argument(
        "--checked", action="store_true", help="do not check the certificates again"
    )
    parser.add_argument("--threads", type=int, default=1, help="to prove with")
    parser.add_argument("--output", type=Path, default=Path(FOLDER), help="the folder of the books")
    args = parser.parse_args(arguments)
    if args.nodes < 0:
        parser.error("--nodes must be at least 0, which keeps the whole strategy")
    args.proofs.mkdir(parents=True, exist_ok=True)
    args.output.mkdir(parents=True, exist_ok=True)
    for size in args.sizes:
        started = time.process_time()
        board, certificate = Board(size, k=args.k), args.proofs / f"{size}.proof"
        is_new = not certificate.exists()
        if is_new:
            proofs.prove(board, certificate, threads=args.threads)
        if is_new or not args.checked:
            proofs.check(certificate)
        data, path = make(certificate, board, args.nodes), args.output / file_name(size, args.k)
        total = len(data) + sum(p.stat().st_size for p in args.output.glob("*.bin") if p != path)
        if total >= BUDGET:
            raise SystemExit(
                f"with {path.name} the books would take {total:,} bytes: raise --nodes"
            )
        write_whole(path, data)
        print(
            f"{path.name}: {len(data):,} bytes in {time.process_time() - started:.0f} s", flush=True
        )


if __name__ == "__main__":
    gc.set_threshold(1_000_000)  # A strategy is millions of objects, and has no cycles.
    main()
