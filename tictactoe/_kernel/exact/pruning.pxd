# The solver's pruning rules. Each can be turned off, so that tests can try it alone.

cpdef enum Pruning:
    SUBSUMPTION = 1
    FORKS = 2
    TWINS = 4
    POTENTIAL = 8
    PAIRING = 16
    PARTS = 32
    FREE_THREAT = 64
    DOMINATION = 128
    SYMMETRY = 256
    ZONES = 512
    TABLE = 1024
    DEADLINE = 2048

cdef enum:
    RULE_COUNT = 12
    ALL_RULES = (1 << RULE_COUNT) - 1
