/* Several words that are worked on as one, and functions that are compiled for each vector unit. */
#ifndef TICTACTOE_LANES_H
#define TICTACTOE_LANES_H

#include "platform.h"

#if defined(TTT_GNU)
/* GCC makes poor code of a vector that is wider than the registers. */
#if defined(TTT_X86)
#define TTT_LANE_WORDS 4
#else
#define TTT_LANE_WORDS 2
#endif
typedef uint64_t ttt_Lanes __attribute__((vector_size(8 * TTT_LANE_WORDS), may_alias));
typedef ttt_Lanes ttt_UnalignedLanes __attribute__((aligned(8)));
#define ttt_in_each(word) ((ttt_Lanes){0} + (uint64_t)(word))
#else
#define TTT_LANE_WORDS 1
typedef uint64_t ttt_Lanes, ttt_UnalignedLanes;
#define ttt_in_each(word) ((uint64_t)(word))
#endif

#define ttt_load_lanes(words) (*(const ttt_UnalignedLanes*)(words))
#define ttt_store_lanes(words, lanes) (*(ttt_UnalignedLanes*)(words) = (lanes))

/* Defines name(argument, widest), which runs body(argument), and all that it calls, as compiled for
   the best instructions that there are, up to `widest`: 0 for the baseline, 1 AVX2, 2 AVX-512. */
#if defined(TTT_GNU) && defined(TTT_X86)
#define TTT_COMPILED_FOR(instructions, name, body) \
    TTT_FOR(instructions) __attribute__((flatten)) static void name(void* it) { body(it); }
#define TTT_VECTORISED(name, body)                                                             \
    static void body(void*);                                                                   \
    TTT_COMPILED_FOR("sse2", name##_sse2, body)                                                \
    TTT_COMPILED_FOR("avx2", name##_avx2, body)                                                \
    TTT_COMPILED_FOR("avx512bw,avx512vl", name##_avx512, body)                                 \
    static inline void name(void* it, int widest) {                                            \
        if (widest >= 2 && ttt_has(avx512bw) && ttt_has(avx512vl)) name##_avx512(it);          \
        else if (widest >= 1 && ttt_has(avx2)) name##_avx2(it);                                \
        else name##_sse2(it);                                                                  \
    }
#else
#define TTT_VECTORISED(name, body) \
    static void body(void*);       \
    static inline void name(void* it, int widest) { body(it); }
#endif

#endif
