"""Exports `Rule`, which rules.pxd declares."""
