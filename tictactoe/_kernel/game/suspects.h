/* A filter for renju's forbidden cells, which looks at a whole board at once.
 *
 * It is in C so that one loop can be compiled twice, with and without AVX2. It looks four cells
 * each way, so it cannot see that a four or a three would become too long, and lets those through.
 */
#ifndef TICTACTOE_SUSPECTS_H
#define TICTACTOE_SUSPECTS_H

#include "platform.h"

/* The sets have this many words of zeros on each side: four steps are at most 88 bits. */
#define TTT_MARGIN 2
/* They are read and written in blocks of this many words. */
#define TTT_BLOCK 4

/* Bit b of the result is bit b + offset of the set that starts at `words`. */
TTT_ALWAYS_INLINE uint64_t ttt_at(const uint64_t* words, int offset) {
    const int first = (offset + 64 * TTT_MARGIN) / 64 - TTT_MARGIN, rest = offset & 63;
    return (words[first] >> rest) | (words[first + 1] << 1 << (63 - rest));
}

TTT_ALWAYS_INLINE uint64_t ttt_two_of(uint64_t a, uint64_t b, uint64_t c) {
    return (a & b) | (c & (a | b));
}

/* `stones` are X's, and `open` has every cell without a stone of O's. */
TTT_ALWAYS_INLINE void ttt_suspects_of_block(
    const uint64_t* stones, const uint64_t* open, const int* steps, uint64_t* out) {
    uint64_t suspects[TTT_BLOCK] = {0}, threes[TTT_BLOCK] = {0}, fours[TTT_BLOCK] = {0};
    for (int direction = 0; direction < 4; direction++) {
        const int step = steps[direction];
        for (int i = 0; i < TTT_BLOCK; i++) {
            /* By distance: a stone behind the cell, or ahead; and no O up to there. */
            const uint64_t* x = stones + i;
            const uint64_t b1 = ttt_at(x, -step), b2 = ttt_at(x, -2 * step);
            const uint64_t b3 = ttt_at(x, -3 * step), b4 = ttt_at(x, -4 * step);
            const uint64_t a1 = ttt_at(x, step), a2 = ttt_at(x, 2 * step);
            const uint64_t a3 = ttt_at(x, 3 * step), a4 = ttt_at(x, 4 * step);
            const uint64_t back1 = ttt_at(open + i, -step), on1 = ttt_at(open + i, step);
            const uint64_t back2 = back1 & ttt_at(open + i, -2 * step);
            const uint64_t back3 = back2 & ttt_at(open + i, -3 * step);
            const uint64_t back4 = back3 & ttt_at(open + i, -4 * step);
            const uint64_t on2 = on1 & ttt_at(open + i, 2 * step);
            const uint64_t on3 = on2 & ttt_at(open + i, 3 * step);
            const uint64_t on4 = on3 & ttt_at(open + i, 4 * step);

            /* The four stretches of four cells through it: two other stones there, or three. */
            const uint64_t two0 = ttt_two_of(b2, b1, b3), all0 = b2 & b1 & b3;
            const uint64_t two1 = ttt_two_of(b2, b1, a1), all1 = b2 & b1 & a1;
            const uint64_t two2 = ttt_two_of(a1, a2, b1), all2 = a1 & a2 & b1;
            const uint64_t two3 = ttt_two_of(a1, a2, a3), all3 = a1 & a2 & a3;
            const uint64_t three = (two0 & back4 & on1) | (two1 & back3 & on2) |
                                   (two2 & back2 & on3) | (two3 & back1 & on4);

            /* The five windows through it: three other stones there. */
            const uint64_t four0 = back4 & (all0 | (two0 & b4));
            const uint64_t four1 = back3 & on1 & (all0 | (two0 & a1));
            const uint64_t four2 = back2 & on2 & (all1 | (two1 & a2));
            const uint64_t four3 = back1 & on3 & (all3 | (two3 & b1));
            const uint64_t four4 = on4 & (all3 | (two3 & a4));
            const uint64_t four = four0 | four1 | four2 | four3 | four4;

            /* Two fours on one track have windows that start at least two cells apart. */
            const uint64_t two_fours =
                (four0 & (four2 | four3 | four4)) | (four1 & (four3 | four4)) | (four2 & four4);
            const uint64_t five_or_more = (all0 & (b4 | a1)) | (all1 & all2) | (all3 & (b1 | a4));
            suspects[i] |= two_fours | five_or_more | (threes[i] & three) | (fours[i] & four);
            threes[i] |= three;
            fours[i] |= four;
        }
    }
    for (int i = 0; i < TTT_BLOCK; i++) out[i] = suspects[i] & open[i] & ~stones[i];
}

#if defined(TTT_X86)
TTT_FOR("avx2") static inline void ttt_suspects_avx2(
    const uint64_t* stones, const uint64_t* open, const int* steps, uint64_t* out) {
    ttt_suspects_of_block(stones, open, steps, out);
}
#endif

static inline void ttt_suspects(
    const uint64_t* stones, const uint64_t* open, const int* steps, uint64_t* out) {
#if defined(TTT_X86)
    if (ttt_has(avx2)) {
        ttt_suspects_avx2(stones, open, steps, out);
        return;
    }
#endif
    ttt_suspects_of_block(stones, open, steps, out);
}

#endif
