"""Exports `Pruning`, which pruning.pxd declares, to the tests."""
