"""The search layer that the solver, the proofs and the engine share."""
