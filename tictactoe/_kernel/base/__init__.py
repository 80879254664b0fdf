"""What every search is built from: sets of bits, keys, limits and the transposition table."""
