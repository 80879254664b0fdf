# Sets of bits in one word, two, or the seven that hold the largest board. Each function that takes
# `Bits` is written once and compiled for each. These change a set in place; `sets` has the same
# operations on values.
from libc.stdint cimport uint64_t

from .platform cimport count_bits, invariant, lowest_bit

ctypedef uint64_t Word
ctypedef int Bit  # An index into a set of bits.

cdef enum:
    MAX_WORDS = 7
    MAX_BITS = 448
    NO_BIT = -1

cdef struct OneWord:
    Word words[1]

cdef struct TwoWords:
    Word words[2]

cdef struct Bitboard:
    Word words[MAX_WORDS]

ctypedef fused Bits:
    OneWord
    TwoWords
    Bitboard


cdef inline int word_count(const Bits* bits) noexcept nogil:
    return sizeof(bits[0]) // sizeof(Word)


cdef inline int word_of(const Bits* bits, Bit bit) noexcept nogil:
    invariant(0 <= bit < 64 * word_count(bits), "a bit lies inside its set")
    return 0 if word_count(bits) == 1 else bit >> 6


cdef inline bint has_bit(const Bits* bits, Bit bit) noexcept nogil:
    return (bits.words[word_of(bits, bit)] >> (bit & 63)) & 1


cdef inline void add_bit(Bits* bits, Bit bit) noexcept nogil:
    bits.words[word_of(bits, bit)] |= <Word>1 << (bit & 63)


cdef inline void drop_bit(Bits* bits, Bit bit) noexcept nogil:
    bits.words[word_of(bits, bit)] &= ~(<Word>1 << (bit & 63))


cdef inline void flip_bit(Bits* bits, Bit bit) noexcept nogil:
    bits.words[word_of(bits, bit)] ^= <Word>1 << (bit & 63)


cdef inline void clear_bits(Bits* bits) noexcept nogil:
    cdef int i
    for i in range(word_count(bits)):
        bits.words[i] = 0


cdef inline void fill_bits(Bits* bits) noexcept nogil:
    cdef int i
    for i in range(word_count(bits)):
        bits.words[i] = ~(<Word>0)


cdef inline void add_all(Bits* bits, const Bits* others) noexcept nogil:
    cdef int i
    for i in range(word_count(bits)):
        bits.words[i] |= others.words[i]


cdef inline void keep_only(Bits* bits, const Bits* others) noexcept nogil:
    cdef int i
    for i in range(word_count(bits)):
        bits.words[i] &= others.words[i]


cdef inline void drop_all(Bits* bits, const Bits* others) noexcept nogil:
    cdef int i
    for i in range(word_count(bits)):
        bits.words[i] &= ~others.words[i]


cdef inline bint overlap(const Bits* bits, const Bits* others) noexcept nogil:
    cdef Word shared = 0
    cdef int i
    for i in range(word_count(bits)):
        shared |= bits.words[i] & others.words[i]
    return shared != 0


cdef inline bint is_subset(const Bits* part, const Bits* whole) noexcept nogil:
    cdef Word outside = 0
    cdef int i
    for i in range(word_count(part)):
        outside |= part.words[i] & ~whole.words[i]
    return outside == 0


cdef inline bint same_bits(const Bits* bits, const Bits* others) noexcept nogil:
    return is_subset(bits, others) and is_subset(others, bits)


cdef inline bint any_bit(const Bits* bits) noexcept nogil:
    return overlap(bits, bits)


cdef inline int size_of(const Bits* bits) noexcept nogil:
    cdef int i, total = 0
    for i in range(word_count(bits)):
        total += count_bits(bits.words[i])
    return total


cdef inline Bit first_bit(const Bits* bits) noexcept nogil:
    cdef int i
    for i in range(word_count(bits)):
        if bits.words[i]:
            return 64 * i + lowest_bit(bits.words[i])
    return NO_BIT


cdef inline Bit take_bit(Bits* bits) noexcept nogil:
    """Remove and return the lowest bit, or NO_BIT if there is none."""
    cdef int i
    cdef Word word
    for i in range(word_count(bits)):
        word = bits.words[i]
        if word:
            bits.words[i] = word & (word - 1)
            return 64 * i + lowest_bit(word)
    return NO_BIT


cdef inline int list_bits(const Bits* bits, short* out) noexcept nogil:
    """Write the bits in ascending order, and return how many there are."""
    cdef int i, count = 0
    cdef Word word
    for i in range(word_count(bits)):
        word = bits.words[i]
        while word:
            out[count] = 64 * i + lowest_bit(word)
            count += 1
            word &= word - 1
    return count


cdef inline Bits shifted(const Bits* bits, int offset) noexcept nogil:
    """Bit b of the result is bit b + offset of `bits`; 0 < abs(offset) < 64."""
    cdef Bits result
    cdef int i, last = word_count(bits) - 1
    if offset > 0:
        for i in range(last):
            result.words[i] = (bits.words[i] >> offset) | (bits.words[i + 1] << (64 - offset))
        result.words[last] = bits.words[last] >> offset
    else:
        result.words[0] = bits.words[0] << -offset
        for i in range(1, last + 1):
            result.words[i] = (bits.words[i] << -offset) | (bits.words[i - 1] >> (64 + offset))
    return result


cdef inline Word word_from(const Word* words, int count, Bit bit) noexcept nogil:
    """The 64 bits from `bit` upwards, of `count` words. Bit i of the result is bit `bit` + i."""
    cdef int index = bit >> 6
    cdef bint has_next = index + 1 < count
    cdef Word next_word = words[index + has_next] & -<Word>has_next
    # Two shifts make 64 - (bit % 64), since one shift by 64 would be undefined.
    return (words[index] >> (bit & 63)) | (next_word << 1 << (~bit & 63))


cdef inline Word word_up_to(const Word* words, Bit bit) noexcept nogil:
    """The 64 bits that end with `bit`. Bit 63 - i of the result is bit `bit` - i."""
    cdef int index = bit >> 6
    cdef bint has_previous = index > 0
    cdef Word previous_word = words[index - has_previous] & -<Word>has_previous
    return (words[index] << (~bit & 63)) | (previous_word >> 1 >> (bit & 63))
