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

/* GCC takes the signed lanes for C's integers, which must not overflow. Unsigned ones may wrap. */
#define TTT_WRAPPING(operation, a, b) \
    vreinterpretq_s16_u16(operation(vreinterpretq_u16_s16(a), vreinterpretq_u16_s16(b)))

TTT_INLINE Vector vector_load(const int16_t* from) { TTT_RETURN_EACH(vld1q_s16(from + 8 * i)); }

TTT_INLINE Vector vector_load_bytes(const int8_t* from) {
    TTT_RETURN_EACH(vmovl_s8(vld1_s8(from + 8 * i)));
}

TTT_INLINE void vector_store(int16_t* to, Vector a) {
    for (int i = 0; i < 4; i++) vst1q_s16(to + 8 * i, a.parts[i]);
}

TTT_INLINE Vector vector_zero(void) { TTT_RETURN_EACH(vdupq_n_s16(0)); }

TTT_INLINE Vector vector_add(Vector a, Vector b) {
    TTT_RETURN_EACH(TTT_WRAPPING(vaddq_u16, a.parts[i], b.parts[i]));
}

TTT_INLINE Vector vector_subtract(Vector a, Vector b) {
    TTT_RETURN_EACH(TTT_WRAPPING(vsubq_u16, a.parts[i], b.parts[i]));
}

TTT_INLINE Vector vector_multiply(Vector a, Vector b) {
    TTT_RETURN_EACH(TTT_WRAPPING(vmulq_u16, a.parts[i], b.parts[i]));
}

TTT_INLINE Vector vector_max(Vector a, Vector b) {
    TTT_RETURN_EACH(vmaxq_s16(a.parts[i], b.parts[i]));
}

TTT_INLINE Vector vector_add_to_sum(Vector sum, Vector cell) {
    TTT_RETURN_EACH(vqaddq_s16(sum.parts[i], vrshrq_n_s16(cell.parts[i], TTT_SUM_BITS)));
}

TTT_INLINE int32_t vector_dot(Vector a, Vector b) {
    int32x4_t sums = vdupq_n_s32(0);
    for (int i = 0; i < 4; i++) {
        sums = vmlal_s16(sums, vget_low_s16(a.parts[i]), vget_low_s16(b.parts[i]));
        sums = vmlal_high_s16(sums, a.parts[i], b.parts[i]);
    }
    return (int32_t)vaddvq_u32(vreinterpretq_u32_s32(sums));
}

TTT_INLINE Vector vector_dense(const int16_t* inputs, int count, const ttt_WeightPairs* weights) {
    int32x4_t low[4] = {0}, high[4] = {0};
    for (int input = 0; input < count; input += 2, weights++) {
        for (int i = 0; i < 4; i++) {
            int16x8x2_t rows = vld2q_s16((*weights)[8 * i]); /* This parts the pairs again. */
            for (int half = 0; half < 2; half++) {
                low[i] = vmlal_n_s16(low[i], vget_low_s16(rows.val[half]), inputs[input + half]);
                high[i] = vmlal_high_n_s16(high[i], rows.val[half], inputs[input + half]);
            }
        }
    }
    TTT_RETURN_EACH(
        vcombine_s16(vqshrn_n_s32(low[i], TTT_UNIT_BITS), vqshrn_n_s32(high[i], TTT_UNIT_BITS)));
}

TTT_ENTRY uint64_t TTT_NAMED(differences)(const uint32_t* one, const uint32_t* other) {
    const uint16x8_t lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t same = 0;
    for (int i = 0; i < 64; i += 8) {
        uint16x8_t equal = vcombine_u16(
            vmovn_u32(vceqq_u32(vld1q_u32(one + i), vld1q_u32(other + i))),
            vmovn_u32(vceqq_u32(vld1q_u32(one + i + 4), vld1q_u32(other + i + 4))));
        same |= (uint64_t)vaddvq_u16(vandq_u16(equal, lane_bits)) << i;
    }
    return ~same;
}

#undef TTT_RETURN_EACH
#undef TTT_WRAPPING
#include "layers.h"
