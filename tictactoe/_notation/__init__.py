"""Moves and positions as text. Nothing here knows the rules."""
