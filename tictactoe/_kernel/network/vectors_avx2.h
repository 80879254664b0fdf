/* vectors_plain.h in AVX2, where a vector takes two registers. */
#include <immintrin.h>

#define TTT_INSTRUCTIONS "avx2"
#define TTT_NAMED(name) ttt_avx2_##name
#define TTT_INLINE TTT_FOR("avx2") TTT_ALWAYS_INLINE
#define TTT_ENTRY TTT_FOR("avx2") static

typedef struct {
    __m256i low, high;
} Vector;

#define TTT_BOTH(operation, a, b) (Vector){operation(a.low, b.low), operation(a.high, b.high)}

TTT_INLINE __m256i ttt_avx2_read(const void* from) {
    return _mm256_loadu_si256((const __m256i*)from);
}

TTT_INLINE Vector vector_load(const int16_t* from) {
    return (Vector){ttt_avx2_read(from), ttt_avx2_read(from + 16)};
}

TTT_INLINE Vector vector_load_bytes(const int8_t* from) {
    return (Vector){
        _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i*)from)),
        _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i*)(from + 16)))};
}

TTT_INLINE void vector_store(int16_t* to, Vector a) {
    _mm256_storeu_si256((__m256i*)to, a.low);
    _mm256_storeu_si256((__m256i*)(to + 16), a.high);
}

TTT_INLINE Vector vector_zero(void) {
    return (Vector){_mm256_setzero_si256(), _mm256_setzero_si256()};
}

TTT_INLINE Vector vector_add(Vector a, Vector b) { return TTT_BOTH(_mm256_add_epi16, a, b); }
TTT_INLINE Vector vector_subtract(Vector a, Vector b) { return TTT_BOTH(_mm256_sub_epi16, a, b); }
TTT_INLINE Vector vector_multiply(Vector a, Vector b) { return TTT_BOTH(_mm256_mullo_epi16, a, b); }
TTT_INLINE Vector vector_max(Vector a, Vector b) { return TTT_BOTH(_mm256_max_epi16, a, b); }

TTT_INLINE Vector vector_add_to_sum(Vector sum, Vector cell) {
    /* mulhrs divides its product by 2 ** 15 and rounds, which makes this a rounding shift. */
    const __m256i factor = _mm256_set1_epi16(1 << (15 - TTT_SUM_BITS));
    Vector scaled = {_mm256_mulhrs_epi16(cell.low, factor), _mm256_mulhrs_epi16(cell.high, factor)};
    return TTT_BOTH(_mm256_adds_epi16, sum, scaled);
}

TTT_INLINE int32_t ttt_avx2_total(__m256i eight) {
    __m128i four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    __m128i two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    return _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_epi64(two, 32)));
}

TTT_INLINE int32_t vector_dot(Vector a, Vector b) {
    Vector products = TTT_BOTH(_mm256_madd_epi16, a, b);
    return ttt_avx2_total(_mm256_add_epi32(products.low, products.high));
}

TTT_INLINE __m256i ttt_avx2_narrow(__m256i first, __m256i second) {
    __m256i packed = _mm256_packs_epi32(
        _mm256_srai_epi32(first, TTT_UNIT_BITS), _mm256_srai_epi32(second, TTT_UNIT_BITS));
    /* Packing interleaves the halves of its two registers. */
    return _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
}

TTT_INLINE Vector vector_dense(const int16_t* inputs, int count, const ttt_WeightPairs* weights) {
    __m256i sums[4] = {0};
    for (int input = 0; input < count; input += 2, weights++) {
        int32_t pair;
        memcpy(&pair, inputs + input, sizeof(pair));
        for (int i = 0; i < 4; i++) {
            __m256i row = ttt_avx2_read((*weights)[8 * i]);
            sums[i] = _mm256_add_epi32(sums[i], _mm256_madd_epi16(_mm256_set1_epi32(pair), row));
        }
    }
    return (Vector){ttt_avx2_narrow(sums[0], sums[1]), ttt_avx2_narrow(sums[2], sums[3])};
}

TTT_ENTRY uint64_t TTT_NAMED(differences)(const uint32_t* one, const uint32_t* other) {
    uint64_t same = 0;
    for (int i = 0; i < 64; i += 8) {
        __m256i equal = _mm256_cmpeq_epi32(ttt_avx2_read(one + i), ttt_avx2_read(other + i));
        same |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(equal)) << i;
    }
    return ~same;
}

#undef TTT_BOTH
#include "layers.h"
