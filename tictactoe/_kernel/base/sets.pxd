# Sets of bits as values, so that the exact search reads like the formulas that it stands for.
from .bitboard cimport (
    Bit,
    Bits,
    Word,
    add_all,
    add_bit,
    any_bit,
    drop_all,
    drop_bit,
    first_bit,
    is_subset,
    keep_only,
    size_of,
    take_bit,
    word_count,
)


cdef inline Bits both(Bits bits, Bits others) noexcept nogil:
    keep_only(&bits, &others)
    return bits


cdef inline Bits either(Bits bits, Bits others) noexcept nogil:
    add_all(&bits, &others)
    return bits


cdef inline Bits without(Bits bits, Bits others) noexcept nogil:
    drop_all(&bits, &others)
    return bits


cdef inline Bits plus(Bits bits, Bit bit) noexcept nogil:
    add_bit(&bits, bit)
    return bits


cdef inline Bits minus(Bits bits, Bit bit) noexcept nogil:
    drop_bit(&bits, bit)
    return bits


cdef inline bint some(Bits bits) noexcept nogil:
    return any_bit(&bits)


cdef inline bint several(Bits bits) noexcept nogil:
    """Whether there are two or more."""
    take_bit(&bits)
    return any_bit(&bits)


cdef inline bint within(Bits part, Bits whole) noexcept nogil:
    return is_subset(&part, &whole)


cdef inline int size(Bits bits) noexcept nogil:
    return size_of(&bits)


cdef inline Bit first(Bits bits) noexcept nogil:
    return first_bit(&bits)


cdef inline Bits only_if(bint condition, Bits bits) noexcept nogil:
    """`bits` or nothing, without a branch."""
    cdef int i
    for i in range(word_count(&bits)):
        bits.words[i] &= -<Word>condition
    return bits
