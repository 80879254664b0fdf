"""Scores positions and moves. Start at evaluator.pxd; line_net.pxd has the network's design."""
