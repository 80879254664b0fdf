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

TTT_INLINE int16_t ttt_least(int16_t one, int16_t other) { return one < other ? one : other; }
TTT_INLINE int16_t ttt_most(int16_t one, int16_t other) { return one > other ? one : other; }

TTT_INLINE Vector vector_load(const int16_t* from) { TTT_RETURN_EACH(from[i]); }
TTT_INLINE Vector vector_load_bytes(const uint8_t* from) { TTT_RETURN_EACH(from[i]); }
TTT_INLINE void vector_store(int16_t* to, Vector a) { memcpy(to, a.lanes, sizeof(a.lanes)); }

/* No lane may be negative. They saturate at 127. */
TTT_INLINE void vector_store_bytes(uint8_t* to, Vector a) {
    for (int i = 0; i < TTT_WIDTH; i++) to[i] = (uint8_t)ttt_least(a.lanes[i], INT8_MAX);
}

TTT_INLINE Vector vector_of(int16_t number) { TTT_RETURN_EACH(number); }

/* It saturates, since a few positions in a thousand have a sum that would wrap to the wrong sign.
   Only then can the order of the terms matter. No step leaves 16 bits, which keeps it quick. */
TTT_INLINE Vector vector_add(Vector a, Vector b) {
    TTT_RETURN_EACH(
        a.lanes[i] + ttt_most(ttt_least(b.lanes[i], (int16_t)(INT16_MAX - ttt_most(a.lanes[i], 0))),
                              (int16_t)(INT16_MIN - ttt_least(a.lanes[i], 0))));
}

/* a * b / 2 ** 15, rounded. No lane of `b` may be -2 ** 15. */
TTT_INLINE Vector vector_scale(Vector a, Vector b) {
    TTT_RETURN_EACH((a.lanes[i] * b.lanes[i] + (1 << 14)) >> 15);
}

TTT_INLINE Vector vector_min(Vector a, Vector b) {
    TTT_RETURN_EACH(ttt_least(a.lanes[i], b.lanes[i]));
}

TTT_INLINE Vector vector_max(Vector a, Vector b) {
    TTT_RETURN_EACH(ttt_most(a.lanes[i], b.lanes[i]));
}

/* The inner product of a few vectors of activations with as many rows. */
TTT_INLINE int32_t vector_dot(const Vector* vectors, const ttt_Row* rows, int count) {
    int32_t sum = 0;
    for (int part = 0; part < count; part++) {
        for (int i = 0; i < TTT_WIDTH; i++) sum += vectors[part].lanes[i] * rows[part][i];
    }
    return sum;
}

/* A vector of activations times a matrix. Its sums wrap, so their order does not matter. The other
   instruction sets need `ttt_arrange` first. */
TTT_INLINE Vector vector_dense(const uint8_t* inputs, const ttt_Matrix matrix) {
    uint16_t sums[TTT_WIDTH] = {0};
    for (int input = 0; input < TTT_WIDTH; input++) {
        const int factor = inputs[input];
        for (int i = 0; i < TTT_WIDTH; i++) sums[i] += (uint16_t)(factor * matrix[input][i]);
    }
    TTT_RETURN_EACH(sums[i]);
}

#undef TTT_RETURN_EACH
#include "layers.h"
