"""Scores positions and moves. Start at evaluator.pxd; nnue.pxd has the network's design."""
