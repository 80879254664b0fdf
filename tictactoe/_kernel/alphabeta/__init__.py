"""The engine's alpha-beta search. Its scores are opinions: nothing here counts as a proof.

search     iterative deepening at the root, and the class that Python calls
pvs        principal-variation search, below the root
ordering   which moves a node looks at, and in what order
state      what one thread keeps
tuning     the tuned numbers
"""
