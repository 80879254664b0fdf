"""Lemmas: pieces of proof that hold in every position that they fit.

`proofs/checker.py` defines them, and says why each rule for deriving one is sound. It shares no
code with this, so that a fault here cannot hide itself.

windows   numbers a board's windows, and counts their gaps
lemma     a lemma, and the rules that derive one: start here
cache   the lemmas that the threat search has derived lately
steps     the log of derivations that becomes a certificate
"""
