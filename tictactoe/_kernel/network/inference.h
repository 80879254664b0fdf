/* The network's arithmetic, for each instruction set. See inference.pxd. */
#ifndef TICTACTOE_INFERENCE_H
#define TICTACTOE_INFERENCE_H

#include <stddef.h>
#include <string.h>

#include "platform.h"
#include "weights.h"

#if defined(TTT_GNU)
#define TTT_UNROLL _Pragma("GCC unroll 8")
#else
#define TTT_UNROLL
#endif

typedef uint8_t ttt_Activations[TTT_WIDTH];

/* What a pass through the network leaves behind. It must be aligned to a cache line. */
typedef struct {
    ttt_Row sums[TTT_MAX_CELLS];         /* By node. */
    ttt_Row messages[4 * TTT_MAX_CELLS]; /* Likewise, and in the first round by direction too. */
    ttt_Activations nodes[TTT_ROUNDS][TTT_MAX_CELLS];
    ttt_Activations pooled[TTT_POOLED_VECTORS], summary[TTT_SUMMARY_VECTORS];
} ttt_Pass;

/* layers.h says what each of these does. */
typedef struct {
    const char* name;
    void (*evaluate)(const ttt_Parameters*, const ttt_Graph*, ttt_Pass*, int32_t* outcomes);
    void (*rate_moves)(
        const ttt_Parameters*, const ttt_Pass*, const ttt_Move*, int count, int32_t* priors);
} ttt_Layers;

static inline int32_t ttt_four_inputs(const uint8_t* inputs) {
    int32_t four;
    memcpy(&four, inputs, sizeof(four));
    return four;
}

/* Each vectors_*.h defines these names, and layers.h is compiled once on top of each. */
#define Vector TTT_NAMED(Vector)
#define vector_load TTT_NAMED(load)
#define vector_load_bytes TTT_NAMED(load_bytes)
#define vector_store TTT_NAMED(store)
#define vector_store_bytes TTT_NAMED(store_bytes)
#define vector_of TTT_NAMED(of)
#define vector_add TTT_NAMED(add)
#define vector_scale TTT_NAMED(scale)
#define vector_min TTT_NAMED(min)
#define vector_max TTT_NAMED(max)
#define vector_dot TTT_NAMED(dot)
#define vector_dense TTT_NAMED(dense)

#include "vectors_plain.h"

#if defined(TTT_X86)
#include "vectors_avx2.h"
#include "vectors_avx512.h"
#elif defined(TTT_NEON)
#include "vectors_neon.h"
#endif

/* Reorder the matrices of a file for vector instructions. The weights of four inputs for one output
   come together, and the even outputs before the odd: [input / 4][parity][output / 2][4]. */
static inline void ttt_arrange(ttt_Parameters* weights, const ttt_Layers* layers) {
    int8_t file[4][TTT_WIDTH], *end = (int8_t*)(weights + 1);
    if (layers == &ttt_plain_layers) return;
    for (int8_t* to = (int8_t*)weights + offsetof(ttt_Parameters, node); to != end;) {
        memcpy(file, to, sizeof(file));
        for (int parity = 0; parity < 2; parity++) {
            for (int output = parity; output < TTT_WIDTH; output += 2) {
                for (int input = 0; input < 4; input++) *to++ = file[input][output];
            }
        }
    }
}

/* Those that this processor can run, the fastest first. Returns how many they are: 3 at most. */
static inline int ttt_list_layers(const ttt_Layers** found) {
    int count = 0;
#if defined(TTT_X86)
    if (ttt_has(avx512bw) && ttt_has(avx512vnni)) found[count++] = &ttt_avx512_layers;
    if (ttt_has(avx2)) found[count++] = &ttt_avx2_layers;
#elif defined(TTT_NEON)
    found[count++] = &ttt_neon_layers;
#endif
    found[count++] = &ttt_plain_layers;
    return count;
}

#endif
