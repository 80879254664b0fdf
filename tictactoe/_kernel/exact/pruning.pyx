"""Exports `Pruning`, which rules.pxd declares."""
