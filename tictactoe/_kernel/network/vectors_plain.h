/* Vectors of 16-bit integers in plain C. The other instruction sets must agree with it to the bit.
   A result that does not fit wraps, unless a comment says otherwise. */
#define TTT_INSTRUCTIONS "plain"
#define TTT_NAMED(name) ttt_plain_##name
#define TTT_INLINE static inline
#define TTT_ENTRY static

typedef struct {
    int16_t lanes[TTT_WIDTH];
} Vector;

#define TTT_RETURN_EACH(lane_i)                                              \
    Vector result;                                                           \
    for (int i = 0; i < TTT_WIDTH; i++) result.lanes[i] = (int16_t)(lane_i); \
    return result

TTT_INLINE int ttt_saturated(int32_t number) {
    return number > INT16_MAX ? INT16_MAX : number < INT16_MIN ? INT16_MIN : number;
}

TTT_INLINE Vector vector_load(const int16_t* from) { TTT_RETURN_EACH(from[i]); }
TTT_INLINE Vector vector_load_bytes(const int8_t* from) { TTT_RETURN_EACH(from[i]); }
TTT_INLINE void vector_store(int16_t* to, Vector a) { memcpy(to, a.lanes, sizeof(a.lanes)); }
TTT_INLINE Vector vector_zero(void) { TTT_RETURN_EACH(0); }
TTT_INLINE Vector vector_add(Vector a, Vector b) { TTT_RETURN_EACH(a.lanes[i] + b.lanes[i]); }
TTT_INLINE Vector vector_subtract(Vector a, Vector b) { TTT_RETURN_EACH(a.lanes[i] - b.lanes[i]); }
TTT_INLINE Vector vector_multiply(Vector a, Vector b) { TTT_RETURN_EACH(a.lanes[i] * b.lanes[i]); }

TTT_INLINE Vector vector_max(Vector a, Vector b) {
    TTT_RETURN_EACH(a.lanes[i] > b.lanes[i] ? a.lanes[i] : b.lanes[i]);
}

/* Add a cell, scaled down and rounded. The sum saturates; as no cell is negative, it does so in
   any order. */
TTT_INLINE Vector vector_add_to_sum(Vector sum, Vector cell) {
    const int half = 1 << (TTT_SUM_BITS - 1);
    TTT_RETURN_EACH(ttt_saturated(sum.lanes[i] + ((cell.lanes[i] + half) >> TTT_SUM_BITS)));
}

TTT_INLINE int32_t vector_dot(Vector a, Vector b) {
    uint32_t sum = 0;
    for (int i = 0; i < TTT_WIDTH; i++) sum += (uint32_t)(a.lanes[i] * b.lanes[i]);
    return (int32_t)sum;
}

/* A matrix times `count` inputs. Each output is summed in 32 bits, scaled back, and saturated. */
TTT_INLINE Vector vector_dense(const int16_t* inputs, int count, const ttt_WeightPairs* weights) {
    uint32_t sums[TTT_WIDTH] = {0};
    for (int input = 0; input < count; input += 2, weights++) {
        for (int i = 0; i < TTT_WIDTH; i++) {
            sums[i] += (uint32_t)(inputs[input] * (*weights)[i][0]) +
                       (uint32_t)(inputs[input + 1] * (*weights)[i][1]);
        }
    }
    TTT_RETURN_EACH(ttt_saturated((int32_t)sums[i] >> TTT_UNIT_BITS));
}

/* Bit i says whether two arrays of 64 words differ at i. */
TTT_ENTRY uint64_t TTT_NAMED(differences)(const uint32_t* one, const uint32_t* other) {
    uint64_t bits = 0;
    for (int i = 0; i < 64; i++) bits |= (uint64_t)(one[i] != other[i]) << i;
    return bits;
}

#undef TTT_RETURN_EACH
#include "layers.h"
