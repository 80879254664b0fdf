/* vectors_plain.h in NEON, where a vector takes four registers. Every 64-bit ARM has it. */
#include <arm_neon.h>

#define TTT_INSTRUCTIONS "neon"
#define TTT_NAMED(name) ttt_neon_##name
#define TTT_INLINE TTT_ALWAYS_INLINE
#define TTT_ENTRY static

typedef struct {
    int16x8_t parts[4];
} Vector;

#define TTT_RETURN_EACH(part_i)                             \
    Vector result;                                          \
    for (int i = 0; i < 4; i++) result.parts[i] = (part_i); \
    return result

TTT_INLINE Vector vector_load(const int16_t* from) { TTT_RETURN_EACH(vld1q_s16(from + 8 * i)); }

TTT_INLINE Vector vector_load_bytes(const uint8_t* from) {
    TTT_RETURN_EACH(vreinterpretq_s16_u16(vmovl_u8(vld1_u8(from + 8 * i))));
}

TTT_INLINE void vector_store(int16_t* to, Vector a) {
    for (int i = 0; i < 4; i++) vst1q_s16(to + 8 * i, a.parts[i]);
}

TTT_INLINE void vector_store_bytes(uint8_t* to, Vector a) {
    for (int i = 0; i < 4; i++) vst1_s8((int8_t*)to + 8 * i, vqmovn_s16(a.parts[i]));
}

TTT_INLINE Vector vector_of(int16_t number) { TTT_RETURN_EACH(vdupq_n_s16(number)); }

TTT_INLINE Vector vector_add(Vector a, Vector b) {
    TTT_RETURN_EACH(vqaddq_s16(a.parts[i], b.parts[i]));
}

TTT_INLINE Vector vector_scale(Vector a, Vector b) {
    TTT_RETURN_EACH(vqrdmulhq_s16(a.parts[i], b.parts[i]));
}

TTT_INLINE Vector vector_min(Vector a, Vector b) {
    TTT_RETURN_EACH(vminq_s16(a.parts[i], b.parts[i]));
}

TTT_INLINE Vector vector_max(Vector a, Vector b) {
    TTT_RETURN_EACH(vmaxq_s16(a.parts[i], b.parts[i]));
}

TTT_INLINE int32_t vector_dot(const Vector* vectors, const ttt_Row* rows, int count) {
    int32x4_t sums = vdupq_n_s32(0);
    for (int part = 0; part < count; part++) {
        for (int i = 0; i < 4; i++) {
            int16x8_t a = vectors[part].parts[i], b = vld1q_s16(rows[part] + 8 * i);
            sums = vmlal_high_s16(vmlal_s16(sums, vget_low_s16(a), vget_low_s16(b)), a, b);
        }
    }
    return vaddvq_s32(sums);
}

TTT_INLINE Vector vector_dense(const uint8_t* inputs, const ttt_Matrix matrix) {
    int16x8_t sums[16] = {0}, outputs[4]; /* Four sums for each output, and then one. */
    for (int input = 0; input < TTT_WIDTH; input += 4) {
        int8x16_t four = vreinterpretq_s8_s32(vdupq_n_s32(ttt_four_inputs(inputs + input)));
        TTT_UNROLL
        for (int i = 0; i < 8; i++) {
            int8x16_t weights = vld1q_s8(matrix[input + i / 2] + 16 * (i % 2));
            sums[2 * i] = vmlal_s8(sums[2 * i], vget_low_s8(four), vget_low_s8(weights));
            sums[2 * i + 1] = vmlal_high_s8(sums[2 * i + 1], four, weights);
        }
    }
    for (int i = 0; i < 4; i++) {
        const int16x8_t* own = sums + 4 * i;
        outputs[i] = vpaddq_s16(vpaddq_s16(own[0], own[1]), vpaddq_s16(own[2], own[3]));
    }
    TTT_RETURN_EACH(vzipq_s16(outputs[i / 2], outputs[2 + i / 2]).val[i % 2]);
}

#undef TTT_RETURN_EACH
#include "layers.h"
