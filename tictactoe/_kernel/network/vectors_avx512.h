/* vectors_plain.h in AVX-512, where a vector is one register. */
#define TTT_INSTRUCTIONS "avx512"
#define TTT_NAMED(name) ttt_avx512_##name
#define TTT_INLINE TTT_FOR("avx512bw") TTT_ALWAYS_INLINE
#define TTT_ENTRY TTT_FOR("avx512bw") static

typedef __m512i Vector;

TTT_INLINE Vector vector_load(const int16_t* from) { return _mm512_loadu_si512(from); }

TTT_INLINE Vector vector_load_bytes(const int8_t* from) {
    return _mm512_cvtepi8_epi16(_mm256_loadu_si256((const __m256i*)from));
}

TTT_INLINE void vector_store(int16_t* to, Vector a) { _mm512_storeu_si512(to, a); }
TTT_INLINE Vector vector_zero(void) { return _mm512_setzero_si512(); }
TTT_INLINE Vector vector_add(Vector a, Vector b) { return _mm512_add_epi16(a, b); }
TTT_INLINE Vector vector_subtract(Vector a, Vector b) { return _mm512_sub_epi16(a, b); }
TTT_INLINE Vector vector_multiply(Vector a, Vector b) { return _mm512_mullo_epi16(a, b); }
TTT_INLINE Vector vector_max(Vector a, Vector b) { return _mm512_max_epi16(a, b); }

TTT_INLINE Vector vector_add_to_sum(Vector sum, Vector cell) {
    const __m512i factor = _mm512_set1_epi16(1 << (15 - TTT_SUM_BITS)); /* As in AVX2. */
    return _mm512_adds_epi16(sum, _mm512_mulhrs_epi16(cell, factor));
}

TTT_INLINE int32_t vector_dot(Vector a, Vector b) {
    __m512i sixteen = _mm512_madd_epi16(a, b);
    return ttt_avx2_total(
        _mm256_add_epi32(_mm512_castsi512_si256(sixteen), _mm512_extracti64x4_epi64(sixteen, 1)));
}

TTT_INLINE Vector vector_dense(const int16_t* inputs, int count, const ttt_WeightPairs* weights) {
    __m512i sums[2] = {0};
    __m256i halves[2];
    for (int input = 0; input < count; input += 2, weights++) {
        int32_t pair;
        memcpy(&pair, inputs + input, sizeof(pair));
        for (int i = 0; i < 2; i++) {
            __m512i row = _mm512_loadu_si512((*weights)[16 * i]);
            sums[i] = _mm512_add_epi32(sums[i], _mm512_madd_epi16(_mm512_set1_epi32(pair), row));
        }
    }
    for (int i = 0; i < 2; i++)
        halves[i] = _mm512_cvtsepi32_epi16(_mm512_srai_epi32(sums[i], TTT_UNIT_BITS));
    return _mm512_inserti64x4(_mm512_castsi256_si512(halves[0]), halves[1], 1);
}

TTT_ENTRY uint64_t TTT_NAMED(differences)(const uint32_t* one, const uint32_t* other) {
    uint64_t bits = 0;
    for (int i = 0; i < 64; i += 16) {
        __m512i a = _mm512_loadu_si512(one + i), b = _mm512_loadu_si512(other + i);
        bits |= (uint64_t)_mm512_cmpneq_epi32_mask(a, b) << i;
    }
    return bits;
}

#include "layers.h"
