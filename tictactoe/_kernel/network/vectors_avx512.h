/* vectors_plain.h in AVX-512 with VNNI, where a vector is one register. */
#define TTT_INSTRUCTIONS "avx512"
#define TTT_NAMED(name) ttt_avx512_##name
#define TTT_INLINE TTT_FOR("avx512bw,avx512vnni") TTT_ALWAYS_INLINE
#define TTT_ENTRY TTT_FOR("avx512bw,avx512vnni") static

typedef __m512i Vector;

TTT_INLINE Vector vector_load(const int16_t* from) { return _mm512_loadu_si512(from); }

TTT_INLINE Vector vector_load_bytes(const uint8_t* from) {
    return _mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i*)from));
}

TTT_INLINE void vector_store(int16_t* to, Vector a) { _mm512_storeu_si512(to, a); }

TTT_INLINE void vector_store_bytes(uint8_t* to, Vector a) {
    _mm256_storeu_si256((__m256i*)to, _mm512_cvtsepi16_epi8(a));
}

TTT_INLINE Vector vector_of(int16_t number) { return _mm512_set1_epi16(number); }
TTT_INLINE Vector vector_add(Vector a, Vector b) { return _mm512_adds_epi16(a, b); }
TTT_INLINE Vector vector_scale(Vector a, Vector b) { return _mm512_mulhrs_epi16(a, b); }
TTT_INLINE Vector vector_min(Vector a, Vector b) { return _mm512_min_epi16(a, b); }
TTT_INLINE Vector vector_max(Vector a, Vector b) { return _mm512_max_epi16(a, b); }

TTT_INLINE int32_t vector_dot(const Vector* vectors, const ttt_Row* rows, int count) {
    __m512i sums = _mm512_madd_epi16(vectors[0], vector_load(rows[0]));
    for (int i = 1; i < count; i++)
        sums = _mm512_dpwssd_epi32(sums, vectors[i], vector_load(rows[i]));
    return ttt_avx2_total(
        _mm256_add_epi32(_mm512_castsi512_si256(sums), _mm512_extracti64x4_epi64(sums, 1)));
}

TTT_INLINE Vector vector_dense(const uint8_t* inputs, const ttt_Matrix matrix) {
    __m512i even = _mm512_setzero_si512(), odd = even;
    TTT_UNROLL
    for (int input = 0; input < TTT_WIDTH; input += 4) {
        __m512i four = _mm512_set1_epi32(ttt_four_inputs(inputs + input));
        even = _mm512_dpbusd_epi32(even, four, _mm512_loadu_si512(matrix[input]));
        odd = _mm512_dpbusd_epi32(odd, four, _mm512_loadu_si512(matrix[input + 2]));
    }
    return _mm512_mask_blend_epi16(0xAAAAAAAAu, even, _mm512_slli_epi32(odd, 16));
}

#include "layers.h"
