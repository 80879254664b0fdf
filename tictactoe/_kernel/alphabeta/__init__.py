"""The alpha-beta search of the engine. Its scores are opinions, never proofs."""
