/* vectors_plain.h in AVX2, where a vector takes two registers. */
#include <immintrin.h>

#define TTT_INSTRUCTIONS "avx2"
#define TTT_NAMED(name) ttt_avx2_##name
#define TTT_INLINE TTT_FOR("avx2") TTT_ALWAYS_INLINE
#define TTT_ENTRY TTT_FOR("avx2") static

/* Without this, GCC adds a long sum's terms in a tree, for which the registers are too few. */
#if defined(TTT_GNU)
#define TTT_SETTLE(sum) __asm__("" : "+x"(sum))
#else
#define TTT_SETTLE(sum)
#endif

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

TTT_INLINE Vector vector_load_bytes(const uint8_t* from) {
    return (Vector){
        _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i*)from)),
        _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i*)(from + 16)))};
}

TTT_INLINE void vector_store(int16_t* to, Vector a) {
    _mm256_storeu_si256((__m256i*)to, a.low);
    _mm256_storeu_si256((__m256i*)(to + 16), a.high);
}

TTT_INLINE void vector_store_bytes(uint8_t* to, Vector a) {
    /* Packing interleaves the halves of its two registers. */
    __m256i packed = _mm256_packs_epi16(a.low, a.high);
    _mm256_storeu_si256((__m256i*)to, _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0)));
}

TTT_INLINE Vector vector_of(int16_t number) {
    return (Vector){_mm256_set1_epi16(number), _mm256_set1_epi16(number)};
}

TTT_INLINE Vector vector_add(Vector a, Vector b) { return TTT_BOTH(_mm256_adds_epi16, a, b); }
TTT_INLINE Vector vector_scale(Vector a, Vector b) { return TTT_BOTH(_mm256_mulhrs_epi16, a, b); }
TTT_INLINE Vector vector_min(Vector a, Vector b) { return TTT_BOTH(_mm256_min_epi16, a, b); }
TTT_INLINE Vector vector_max(Vector a, Vector b) { return TTT_BOTH(_mm256_max_epi16, a, b); }

TTT_INLINE int32_t ttt_avx2_total(__m256i eight) {
    __m128i four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    __m128i two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    return _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_epi64(two, 32)));
}

TTT_INLINE int32_t vector_dot(const Vector* vectors, const ttt_Row* rows, int count) {
    __m256i sums = _mm256_setzero_si256();
    for (int i = 0; i < count; i++) {
        Vector row = vector_load(rows[i]), products = TTT_BOTH(_mm256_madd_epi16, vectors[i], row);
        sums = _mm256_add_epi32(sums, _mm256_add_epi32(products.low, products.high));
    }
    return ttt_avx2_total(sums);
}

/* Each output has two sums side by side. Add them, and interleave the even outputs and the odd. */
TTT_INLINE __m256i ttt_avx2_merged(__m256i even, __m256i odd) {
    return _mm256_blend_epi16(
        _mm256_add_epi16(even, _mm256_srli_epi32(even, 16)),
        _mm256_add_epi16(odd, _mm256_slli_epi32(odd, 16)), 0xAA);
}

TTT_INLINE Vector vector_dense(const uint8_t* inputs, const ttt_Matrix matrix) {
    __m256i sums[4] = {0};
    TTT_UNROLL
    for (int input = 0; input < TTT_WIDTH; input += 4) {
        /* No activation is above 127, so no pair of products saturates. */
        __m256i four = _mm256_set1_epi32(ttt_four_inputs(inputs + input));
        for (int i = 0; i < 4; i++) {
            __m256i products = _mm256_maddubs_epi16(four, ttt_avx2_read(matrix[input + i]));
            sums[i] = _mm256_add_epi16(sums[i], products);
            TTT_SETTLE(sums[i]);
        }
    }
    return (Vector){ttt_avx2_merged(sums[0], sums[2]), ttt_avx2_merged(sums[1], sums[3])};
}

#undef TTT_BOTH
#undef TTT_SETTLE
#include "layers.h"
