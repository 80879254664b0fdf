from .narrow import Prover as Prover
