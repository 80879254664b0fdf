from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t


cdef extern from "platform.h" nogil:
    int count_bits "ttt_count_bits"(uint64_t word)
    int lowest_bit "ttt_lowest_bit"(uint64_t word)
    int nth_bit "ttt_nth_bit"(uint64_t word, int rank)
    void spread_bits "ttt_spread_bits"(
        const uint64_t* words, int stride, int planes, int count, uint8_t* out
    )
    void prefetch "ttt_prefetch"(const void* address)

    int64_t atomic_read "ttt_load"(int64_t* counter)
    void atomic_write "ttt_store"(int64_t* counter, int64_t value)
    int64_t atomic_add "ttt_add"(int64_t* counter, int64_t amount)
    bint try_lock "ttt_try_lock"(int32_t* lock)
    void unlock "ttt_unlock"(int32_t* lock)

    double clock_seconds "ttt_clock"()
    void* reserve_pages "ttt_reserve"(size_t size)
    void release_pages "ttt_release"(void* pages, size_t size)
