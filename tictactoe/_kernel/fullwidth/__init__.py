"""The searches for draws under rules where an extra stone can harm its owner.

The complete search:
    search         tries every legal move, but for a few cuts that hold under any rule: start here
    survey         the attacker's windows that can still be filled in time

That O cannot win under renju, though X may not be free to answer in a pair:
    defence        searches for X's moves, with relevance zones
    safe_pairs     its leaves: pairings in which no move of X's can be forbidden
    fouls          the shapes that can forbid a move
    recent_proofs  a cache of proofs, which may fit other positions
    tuning         its tuned numbers
"""
