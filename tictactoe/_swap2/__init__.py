"""The Swap2 opening: its `rules`, and the `search` that makes the engine's decisions."""
