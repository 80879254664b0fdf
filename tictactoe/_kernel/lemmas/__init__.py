"""Lemmas: pieces of proof that hold in every position that they fit.

`proofs/checker.py` defines them, and says why each rule for deriving one is sound. It shares no
code with this, so that a fault here cannot hide itself.

claim     what a lemma claims, and the rules that derive one: start here
windows   numbers a board's windows, and counts their gaps
cache     the lemmas that the threat search has derived lately
lemma     the Python objects that own those
steps     the log of derivations that becomes a certificate
"""
