"""The evaluator: a small network, in the manner of NNUE, that scores positions and moves."""
