# LANE_WORDS words in one vector. Each operator works on every word, and a shift's count is an int.
# No result may depend on LANE_WORDS, which is 1 for a compiler without vectors.
from libc.stdint cimport uint64_t


cdef extern from "lanes.h" nogil:
    ctypedef uint64_t Lanes "ttt_Lanes"
    enum:
        LANE_WORDS "TTT_LANE_WORDS"
    Lanes in_each "ttt_in_each"(uint64_t word)
    Lanes load_lanes "ttt_load_lanes"(const uint64_t* words)
    void store_lanes "ttt_store_lanes"(uint64_t* words, Lanes lanes)

cdef enum:
    MOST_LANE_WORDS = 4
    WIDEST_VECTORS = 2  # See TTT_VECTORISED.


cdef inline uint64_t union_of_words(const Lanes* lanes) noexcept nogil:
    cdef uint64_t found = 0
    cdef int i
    for i in range(LANE_WORDS):
        found |= (<const uint64_t*>lanes)[i]
    return found
