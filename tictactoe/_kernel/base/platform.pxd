# What depends on the compiler, the processor or the system. platform.h has the code.
from libc.stdint cimport int32_t, int64_t, uint64_t


cdef extern from "platform.h" nogil:
    const bint DEBUG_BUILD "TTT_DEBUG"  # Guards the checks that would be slow to prepare.
    void invariant "ttt_invariant"(bint holds, const char* claim)

    int count_bits "ttt_count_bits"(uint64_t word)
    int lowest_bit "ttt_lowest_bit"(uint64_t word)
    int nth_bit "ttt_nth_bit"(uint64_t word, int rank)
    void prefetch "ttt_prefetch"(const void* address)

    int64_t atomic_read "ttt_load"(int64_t* counter)
    void atomic_write "ttt_store"(int64_t* counter, int64_t value)
    int64_t atomic_add "ttt_add"(int64_t* counter, int64_t amount)  # Returns the new value.
    bint try_lock "ttt_try_lock"(int32_t* lock)
    void unlock "ttt_unlock"(int32_t* lock)

    double clock_seconds "ttt_clock"()
    void* reserve_pages "ttt_reserve"(size_t size)
    void release_pages "ttt_release"(void* pages, size_t size)
