# Hash keys and random numbers, both from one mixing function.
from libc.stdint cimport uint32_t, uint64_t

cdef struct Key:
    uint64_t low   # Picks the table's bucket, and is compared whole.
    uint64_t high  # Its top 32 bits are compared too.


cdef inline uint64_t mix(uint64_t word) noexcept nogil:
    """A bijection in which every input bit reaches every output bit (SplitMix64's finaliser)."""
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline Key extended(Key key, uint64_t word) noexcept nogil:
    """The key of `word` appended to whatever `key` stands for."""
    key.low = mix(key.low + word + 0x9E3779B97F4A7C15ULL)
    key.high = mix((key.high ^ word) * 0xD1342543DE82EF95ULL + 1)
    return key


cdef inline bint same_key(Key key, Key other) noexcept nogil:
    return key.low == other.low and key.high == other.high


cdef inline void toggle_key(Key* key, const Key* part) noexcept nogil:
    """Zobrist hashing: the same call adds a part to a key, and takes it out again."""
    key.low ^= part.low
    key.high ^= part.high


cdef inline Key toggled(Key key, Key part) noexcept nogil:
    toggle_key(&key, &part)
    return key


cdef inline uint32_t random_below(uint64_t* state, uint32_t bound) noexcept nogil:
    """Uniform up to a bias of bound / 2**32, from the top half of a linear congruential step."""
    state[0] = state[0] * 0xD1342543DE82EF95ULL + 1
    return <uint32_t>((state[0] >> 32) * bound >> 32)
