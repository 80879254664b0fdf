# The exact search's pruning rules. Each can be turned off, so that tests can try it alone against
# plain search. Its proof stands beside its code, in the file named here.

cdef enum Pruning:
    SUBSUMPTION = 1    # node.pxi
    FORKS = 2          # theorems.pxi
    TWINS = 4          # theorems.pxi
    POTENTIAL = 8      # theorems.pxi
    PAIRING = 16       # pairing.pxi
    PARTS = 32         # theorems.pxi
    FREE_THREAT = 64   # theorems.pxi
    DOMINATION = 128   # theorems.pxi
    SYMMETRY = 256     # theorems.pxi
    ZONES = 512        # theorems.pxi
    TABLE = 1024       # keys.pxi
    DEADLINE = 2048    # negamax.pxi; it works only together with FORKS.
    HUBS = 4096        # hubs.pxd

cdef enum:
    PRUNING_RULES = 13
    ALL_PRUNING = (1 << PRUNING_RULES) - 1
    # A certificate has no steps for these rules. Zones do nearly all of their work.
    CERTIFIED_PRUNING = ALL_PRUNING & ~(POTENTIAL | FREE_THREAT | DOMINATION | DEADLINE)
