/* Spreads bits into bytes of 0 or 1, which is how NumPy holds an observation or a mask. */
#ifndef TICTACTOE_SPREAD_H
#define TICTACTOE_SPREAD_H

#include <string.h>

#include "platform.h"

/* Write bits `first` to `count` - 1 of `words`. `first` must be a multiple of 4. */
static inline void ttt_spread_plainly(const uint64_t* words, int first, int count, uint8_t* out) {
    static const uint8_t nibbles[16][4] = {
        {0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 1, 0},
        {0, 1, 1, 0}, {1, 1, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1},
        {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1}};
    int i = first;
    for (; i + 4 <= count; i += 4) memcpy(out + i, nibbles[(words[i >> 6] >> (i & 63)) & 15], 4);
    for (; i < count; i++) out[i] = (words[i >> 6] >> (i & 63)) & 1;
}

#if defined(TTT_X86)
#include <immintrin.h>

/* 32 bits at a time: copy each of their four bytes eight times, and keep one bit of each copy. */
TTT_FOR("avx2") static inline void ttt_spread_avx2(
    const uint64_t* words, int stride, int planes, int count, uint8_t* out) {
    const __m256i sources = _mm256_set_epi64x(
        0x0303030303030303, 0x0202020202020202, 0x0101010101010101, 0);
    const __m256i bits = _mm256_set1_epi64x((long long)0x8040201008040201u);
    const __m256i ones = _mm256_set1_epi8(1);
    for (; planes--; words += stride, out += count) {
        int i = 0;
        /* A store may run up to 31 bytes past its plane, if later planes will overwrite them. */
        int may_overrun = (int64_t)planes * count >= 31;
        for (; i < (may_overrun ? count : count - 31); i += 32) {
            int32_t part;
            __m256i bytes;
            memcpy(&part, (const char*)words + (i >> 3), 4);
            bytes = _mm256_and_si256(_mm256_shuffle_epi8(_mm256_set1_epi32(part), sources), bits);
            _mm256_storeu_si256((__m256i*)(out + i), _mm256_min_epu8(bytes, ones));
        }
        if (!may_overrun) ttt_spread_plainly(words, i, count, out);
    }
}
#endif

static inline void ttt_spread_bits(
    const uint64_t* words, int stride, int planes, int count, uint8_t* out) {
#if defined(TTT_X86)
    if (ttt_has(avx2)) {
        ttt_spread_avx2(words, stride, planes, count, out);
        return;
    }
#endif
    for (; planes--; words += stride, out += count) ttt_spread_plainly(words, 0, count, out);
}

#endif
