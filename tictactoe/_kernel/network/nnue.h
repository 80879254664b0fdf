/* The network's numbers, and its arithmetic for each instruction set. See nnue.pxd. */
#ifndef TICTACTOE_LINE_NET_H
#define TICTACTOE_LINE_NET_H

#include <stddef.h>
#include <string.h>

#include "platform.h"

#if defined(TTT_GNU)
#define TTT_UNROLL_FOUR _Pragma("GCC unroll 4")
#else
#define TTT_UNROLL_FOUR
#endif

enum {
    TTT_WIDTH = 32,      /* Of every vector. */
    TTT_RADIUS = 4,      /* A message goes this many cells each way. */
    TTT_ROW_STRIDE = 24,  /* The widest board and a gap of TTT_RADIUS. */
    TTT_UNIT_BITS = 10,  /* A 16-bit number is in 1/1024, and a tap or an 8-bit one in 1/32. */
    TTT_SUM_BITS = 4,    /* The pooled sum is divided by 16. */
    TTT_SUMMARY_VECTORS = 2, /* The first dense layer's output, in vectors. */
    TTT_PROFILE_ROWS = 1380,
    TTT_SHAPE_PAIRS = 169,
    TTT_STEP_PAIRS = 36
};

/* A dense layer's weights for two inputs, side by side, as x86's multiply-and-add takes them. */
typedef int16_t ttt_WeightPairs[TTT_WIDTH][2];

/* A weights file has these fields in this order. A leading [2] is the mover's profile and the
   opponent's, or else the straight directions and the diagonal ones. */
typedef struct {
    int16_t cell_by_profile[2][TTT_PROFILE_ROWS][TTT_WIDTH];
    int16_t cell_by_margins[TTT_STEP_PAIRS][TTT_WIDTH];
    int16_t taps[2][TTT_RADIUS + 1][TTT_WIDTH];
    ttt_WeightPairs first[TTT_SUMMARY_VECTORS][TTT_WIDTH];
    ttt_WeightPairs second[TTT_SUMMARY_VECTORS * TTT_WIDTH / 2];
    ttt_WeightPairs query[TTT_SUMMARY_VECTORS * TTT_WIDTH / 2];
    int16_t first_bias[TTT_SUMMARY_VECTORS][TTT_WIDTH];
    int16_t second_bias[TTT_WIDTH];
    int16_t query_bias[TTT_WIDTH];
    int16_t last[TTT_SUMMARY_VECTORS + 1][TTT_WIDTH]; /* The first layer's, then the second's. */
    int16_t prior_by_profile[2][TTT_PROFILE_ROWS];
    int16_t prior_by_distance[2][TTT_STEP_PAIRS]; /* From the last move and the one before. */
    int16_t last_bias[16];                        /* The first counts; the rest align the next. */
    int8_t message_by_profile[2][TTT_PROFILE_ROWS][TTT_WIDTH];
    int8_t message_by_pair[2][TTT_SHAPE_PAIRS][TTT_WIDTH];
} ttt_NnueWeights;

typedef struct {
    uint16_t own, other; /* Profile rows. */
    uint32_t pairs;      /* A byte for each direction, the first lowest. */
    int is_active;
} ttt_CellInputs;

typedef struct {
    int index;
    ttt_CellInputs before, after;
} ttt_CellChange;

/* layers.h says what each of these does. */
typedef struct {
    const char* name;
    uint64_t (*differences)(const uint32_t* one, const uint32_t* other);
    void (*apply_changes)(
        const ttt_NnueWeights*, int16_t* accumulator, const ttt_CellChange*, int count);
    void (*summarise)(
        const ttt_NnueWeights*, const int16_t* accumulator, const uint64_t* cells, int words,
        const short* indices, int16_t* summary);
    int32_t (*judge)(const ttt_NnueWeights*, const int16_t* summary);
    void (*rate_moves)(
        const ttt_NnueWeights*, const int16_t* accumulator, const int16_t* summary,
        const short* indices, int count, int32_t* ratings);
} ttt_Layers;

/* Each vectors_*.h defines these names, and layers.h is compiled once on top of each. */
#define Vector TTT_NAMED(Vector)
#define vector_load TTT_NAMED(load)
#define vector_load_bytes TTT_NAMED(load_bytes)
#define vector_store TTT_NAMED(store)
#define vector_zero TTT_NAMED(zero)
#define vector_add TTT_NAMED(add)
#define vector_subtract TTT_NAMED(subtract)
#define vector_multiply TTT_NAMED(multiply)
#define vector_max TTT_NAMED(max)
#define vector_add_to_sum TTT_NAMED(add_to_sum)
#define vector_dot TTT_NAMED(dot)
#define vector_dense TTT_NAMED(dense)

#include "vectors_plain.h"

#if defined(TTT_X86)
#include "vectors_avx2.h"
#include "vectors_avx512.h"
#elif defined(TTT_NEON)
#include "vectors_neon.h"
#endif

/* Those that this processor can run, the fastest first. Returns how many they are: 3 at most. */
static inline int ttt_list_layers(const ttt_Layers** found) {
    int count = 0;
#if defined(TTT_X86)
    if (ttt_has(avx512bw)) found[count++] = &ttt_avx512_layers;
    if (ttt_has(avx2)) found[count++] = &ttt_avx2_layers;
#elif defined(TTT_NEON)
    found[count++] = &ttt_neon_layers;
#endif
    found[count++] = &ttt_plain_layers;
    return count;
}

#endif
