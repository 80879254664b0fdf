/* Everything that depends on the compiler, the processor or the system, each with a plain fallback. */
#ifndef TICTACTOE_PLATFORM_H
#define TICTACTOE_PLATFORM_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(TICTACTOE_PLAIN_C)
#define TTT_GNU 1
#if defined(__x86_64__) && !defined(_WIN32)
#define TTT_X86 1
#include <immintrin.h>
#endif
#endif

/* Invariants. A debug build stops at the first that is broken; any other build ignores them. */

#if defined(TICTACTOE_DEBUG)
#include <stdio.h>
#include <stdlib.h>
#define TTT_DEBUG 1
static inline void ttt_invariant(int holds, const char* claim) {
    if (!holds) {
        fprintf(stderr, "tictactoe: broken invariant: %s\n", claim);
        abort();
    }
}
#else
#define TTT_DEBUG 0
#define ttt_invariant(holds, claim) ((void)sizeof(holds), (void)sizeof(claim))
#endif

/* Bit scans */

static inline int ttt_count_bits(uint64_t word) {
#if defined(TTT_X86)
    if (__builtin_expect(!!__builtin_cpu_supports("popcnt"), 1)) {
        __asm__("popcnt %0, %0" : "+r"(word) : : "cc");
        return (int)word;
    }
#elif defined(TTT_GNU) && defined(__aarch64__)
    return __builtin_popcountll(word);
#endif
    /* Add up the bits in twos, then in fours, then in bytes, and multiply to sum the bytes. */
    word -= (word >> 1) & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + ((word >> 2) & 0x3333333333333333u);
    return (int)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/* `word` must not be zero. */
static inline int ttt_lowest_bit(uint64_t word) {
#if defined(TTT_GNU)
    return __builtin_ctzll(word);
#else
    return ttt_count_bits(~word & (word - 1));
#endif
}

/* The set bit with `rank` set bits below it, which must exist. */
static inline int ttt_nth_bit(uint64_t word, int rank) {
#if defined(TTT_X86)
    if (__builtin_cpu_supports("bmi2")) {
        __asm__("pdep %0, %1, %0" : "+r"(word) : "r"((uint64_t)1 << rank));
        return ttt_lowest_bit(word);
    }
#endif
    while (rank--) word &= word - 1;
    return ttt_lowest_bit(word);
}

/* A hint that memory is about to be read */

#if defined(TTT_GNU)
#define ttt_prefetch(address) __builtin_prefetch(address)
#else
#define ttt_prefetch(address) ((void)(address))
#endif

/* Atomic 64-bit counters, and 32-bit locks that are tried but never waited for */

#if defined(_MSC_VER)
#include <intrin.h>
#define ttt_load(p) (*(volatile int64_t*)(p))
#define ttt_store(p, v) ((void)_InterlockedExchange64((volatile int64_t*)(p), v))
#define ttt_add(p, v) (_InterlockedExchangeAdd64((volatile int64_t*)(p), v) + (v))
#define ttt_try_lock(p) (!_InterlockedExchange((volatile long*)(p), 1))
#define ttt_unlock(p) ((void)_InterlockedExchange((volatile long*)(p), 0))
#else
#include <stdatomic.h>
#define ttt_load(p) atomic_load_explicit((_Atomic int64_t*)(p), memory_order_relaxed)
#define ttt_store(p, v) atomic_store_explicit((_Atomic int64_t*)(p), v, memory_order_relaxed)
#define ttt_add(p, v) (atomic_fetch_add((_Atomic int64_t*)(p), v) + (v))
#define ttt_try_lock(p) (!atomic_exchange_explicit((_Atomic int32_t*)(p), 1, memory_order_acquire))
#define ttt_unlock(p) atomic_store_explicit((_Atomic int32_t*)(p), 0, memory_order_release)
#endif

/* A monotonic clock in seconds, and zeroed pages that cost nothing until they are touched */

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#define NOGDI
#include <windows.h>
static inline double ttt_clock(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}
static inline void* ttt_reserve(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}
static inline void ttt_release(void* pages, size_t size) { VirtualFree(pages, 0, MEM_RELEASE); }
#else
#include <sys/mman.h>
#include <time.h>
static inline double ttt_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
static inline void* ttt_reserve(size_t size) {
    void* pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (pages == MAP_FAILED) return NULL;
#if defined(MADV_HUGEPAGE)
    /* Large pages halve the cost of a probe; the first megabyte stays cheap for small searches. */
    if (size > 4 << 20) madvise((char*)pages + (1 << 20), size - (1 << 20), MADV_HUGEPAGE);
#endif
    return pages;
}
static inline void ttt_release(void* pages, size_t size) { munmap(pages, size); }
#endif

#endif
