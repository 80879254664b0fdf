"""Scores positions and moves. Start at evaluator.pxd; inference.pxd has the network's design."""
