/* What depends on the compiler, the processor or the system, each with a plain fallback. */
#ifndef TICTACTOE_PLATFORM_H
#define TICTACTOE_PLATFORM_H

#include <stddef.h>
#include <stdint.h>

#if defined(TICTACTOE_PLAIN_C)
#elif defined(__GNUC__)
#define TTT_GNU 1
#if defined(__x86_64__)
#define TTT_X86 1
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#define TTT_NEON 1
#endif
#elif defined(_MSC_VER) && !defined(__clang__) && !defined(_M_ARM64EC)
#define TTT_MSVC 1
#if defined(_M_X64)
#define TTT_X86 1
#endif
#endif

/* <immintrin.h> takes half a second to compile, so only the headers that use vectors include it. */
#if defined(_WIN32)
#include <intrin.h>
#endif

/* TTT_FOR lets a function use further instructions. MSVC lets every function use them. */

#if defined(TTT_GNU)
#define TTT_ALWAYS_INLINE static inline __attribute__((always_inline))
#define TTT_FOR(instructions) __attribute__((target(instructions)))
#elif defined(TTT_MSVC)
#define TTT_ALWAYS_INLINE static __forceinline
#define TTT_FOR(instructions)
#else
#define TTT_ALWAYS_INLINE static inline
#endif

/* ttt_has(avx2) and the like say whether this processor can run those instructions. */

#if defined(TTT_X86) && defined(_WIN32)
#include <immintrin.h>

enum { ttt_asked = 1, ttt_popcnt = 2, ttt_bmi2 = 4, ttt_avx2 = 8 };
enum { ttt_avx512bw = 16, ttt_avx512vl = 32, ttt_avx512vnni = 64 };

/* The bits are those of Intel's manual. Wide registers serve only if the system saves them. */
TTT_FOR("xsave") static int ttt_ask_processor(void) {
    int highest[4], basic[4], extended[4] = {0};
    __cpuidex(highest, 0, 0);
    __cpuidex(basic, 1, 0);
    if (highest[0] >= 7) __cpuidex(extended, 7, 0);
    const uint64_t saved = basic[2] >> 27 & 1 ? _xgetbv(0) : 0;
    const int has_avx = (saved & 0x06) == 0x06 && basic[2] >> 28 & 1;
    const int has_avx2 = has_avx && extended[1] >> 5 & 1;
    const int has_avx512f = has_avx2 && (saved & 0xE0) == 0xE0 && extended[1] >> 16 & 1;
    const int has_avx512bw = has_avx512f && extended[1] >> 30 & 1;
    const int has_avx512vl = has_avx512f && (uint32_t)extended[1] >> 31;
    const int has_avx512vnni = has_avx512f && extended[2] >> 11 & 1;
    return ttt_asked | (basic[2] >> 23 & 1) * ttt_popcnt | (extended[1] >> 8 & 1) * ttt_bmi2 |
           has_avx2 * ttt_avx2 | has_avx512bw * ttt_avx512bw | has_avx512vl * ttt_avx512vl |
           has_avx512vnni * ttt_avx512vnni;
}

static inline int ttt_features(void) {
    static volatile int known; /* Threads that race for it all write the same value. */
    return known ? known : (known = ttt_ask_processor());
}

#define ttt_has(feature) (ttt_features() & ttt_##feature)
#elif defined(TTT_X86)
#define ttt_has(feature) __builtin_expect(!!__builtin_cpu_supports(#feature), 1)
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
#if defined(TTT_X86) && defined(TTT_MSVC)
    if (ttt_has(popcnt)) return (int)__popcnt64(word);
#elif defined(TTT_X86)
    if (ttt_has(popcnt)) {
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
#elif defined(TTT_MSVC) && defined(_WIN64)
    unsigned long bit;
    _BitScanForward64(&bit, word);
    return (int)bit;
#else
    return ttt_count_bits(~word & (word - 1));
#endif
}

/* The set bit with `rank` set bits below it, which must exist. */
static inline int ttt_nth_bit(uint64_t word, int rank) {
#if defined(TTT_X86) && defined(TTT_GNU)
    if (ttt_has(bmi2)) {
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
#elif defined(TTT_X86)
#define ttt_prefetch(address) _mm_prefetch((const char*)(address), _MM_HINT_T0)
#else
#define ttt_prefetch(address) ((void)(address))
#endif

/* Atomic 64-bit counters, and 32-bit locks that are tried but never waited for */

#if defined(_WIN32)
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
/* <windows.h> would declare these, but it also makes macros of words such as `near` and `far`. */
union _LARGE_INTEGER;
__declspec(dllimport) int __stdcall QueryPerformanceCounter(union _LARGE_INTEGER*);
__declspec(dllimport) int __stdcall QueryPerformanceFrequency(union _LARGE_INTEGER*);
__declspec(dllimport) void* __stdcall VirtualAlloc(void*, size_t, unsigned long, unsigned long);
__declspec(dllimport) int __stdcall VirtualFree(void*, size_t, unsigned long);
enum { TTT_RESERVE_AND_COMMIT = 0x3000, TTT_READ_AND_WRITE = 4, TTT_RELEASE = 0x8000 };

static inline double ttt_clock(void) {
    int64_t ticks, rate;
    QueryPerformanceCounter((union _LARGE_INTEGER*)&ticks);
    QueryPerformanceFrequency((union _LARGE_INTEGER*)&rate);
    return (double)ticks / (double)rate;
}
static inline void* ttt_reserve(size_t size) {
    return VirtualAlloc(NULL, size, TTT_RESERVE_AND_COMMIT, TTT_READ_AND_WRITE);
}
static inline void ttt_release(void* pages, size_t size) { VirtualFree(pages, 0, TTT_RELEASE); }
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
