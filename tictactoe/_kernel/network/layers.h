/* The network's layers, written once for every instruction set.

   A vectors_*.h includes this at its end. It has defined the operations on a Vector, TTT_NAMED to
   give this copy's functions names of their own, and TTT_INLINE and TTT_ENTRY to declare them. */

#define rectified TTT_NAMED(rectified)
#define cell_at TTT_NAMED(cell_at)
#define add_into TTT_NAMED(add_into)
#define own_part TTT_NAMED(own_part)
#define message_base TTT_NAMED(message_base)
#define message_along TTT_NAMED(message_along)
#define spread_along TTT_NAMED(spread_along)

TTT_INLINE Vector rectified(Vector vector) { return vector_max(vector, vector_zero()); }

TTT_INLINE Vector cell_at(const int16_t* accumulator, int index) {
    return rectified(vector_load(accumulator + index * TTT_WIDTH));
}

TTT_INLINE void add_into(int16_t* cell, Vector vector) {
    vector_store(cell, vector_add(vector_load(cell), vector));
}

TTT_INLINE Vector own_part(const ttt_NnueWeights* weights, const ttt_CellInputs* cell) {
    return vector_add(
        vector_load(weights->cell_by_profile[0][cell->own]),
        vector_load(weights->cell_by_profile[1][cell->other]));
}

/* What a cell's four messages have in common. For an inactive cell it is too low for any pair of
   shapes to lift above 0, so that the cell sends nothing. */
TTT_INLINE Vector message_base(const ttt_NnueWeights* weights, const ttt_CellInputs* cell) {
#define TTT_EIGHT(value) value, value, value, value, value, value, value, value
    static const int16_t silent[TTT_WIDTH] = {
        TTT_EIGHT(INT8_MIN), TTT_EIGHT(INT8_MIN), TTT_EIGHT(INT8_MIN), TTT_EIGHT(INT8_MIN)};
    if (!cell->is_active) return vector_load(silent);
    return vector_add(
        vector_load_bytes(weights->message_by_profile[0][cell->own]),
        vector_load_bytes(weights->message_by_profile[1][cell->other]));
}

TTT_INLINE Vector message_along(
    const ttt_NnueWeights* weights, const ttt_CellInputs* cell, Vector base, int direction) {
    uint8_t pair = (uint8_t)(cell->pairs >> 8 * direction);
    const int8_t* by_pair = weights->message_by_pair[direction / 2][pair];
    return rectified(vector_add(base, vector_load_bytes(by_pair)));
}

/* Add a message to the cells on both sides of one, and return the share of that cell itself. */
TTT_INLINE Vector spread_along(
    const ttt_NnueWeights* weights, int16_t* cell, Vector message, int direction) {
    static const ptrdiff_t steps[4] = {1, TTT_ROW_STRIDE, TTT_ROW_STRIDE + 1, TTT_ROW_STRIDE - 1};
    const int16_t(*taps)[TTT_WIDTH] = weights->taps[direction / 2];
    for (ptrdiff_t distance = 1; distance <= TTT_RADIUS; distance++) {
        Vector weighted = vector_multiply(message, vector_load(taps[distance]));
        add_into(cell + distance * steps[direction] * TTT_WIDTH, weighted);
        add_into(cell - distance * steps[direction] * TTT_WIDTH, weighted);
    }
    return vector_multiply(message, vector_load(taps[0]));
}

/* Update the accumulator for cells whose inputs have changed. Its sums wrap, so they are the same
   in any order, and a change that is taken back leaves no trace. */
TTT_ENTRY void TTT_NAMED(apply_changes)(
    const ttt_NnueWeights* weights, int16_t* accumulator, const ttt_CellChange* changes,
    int count) {
    for (const ttt_CellChange* change = changes; change != changes + count; change++) {
        const ttt_CellInputs *before = &change->before, *after = &change->after;
        int16_t* cell = accumulator + change->index * TTT_WIDTH;
        Vector own = vector_subtract(own_part(weights, after), own_part(weights, before));
        if (before->is_active | after->is_active) {
            Vector old_base = message_base(weights, before);
            Vector new_base = message_base(weights, after);
            TTT_UNROLL_FOUR /* Then every cell's offset is a constant. */
            for (int direction = 0; direction < 4; direction++) {
                Vector difference = vector_subtract(
                    message_along(weights, after, new_base, direction),
                    message_along(weights, before, old_base, direction));
                own = vector_add(own, spread_along(weights, cell, difference, direction));
            }
        }
        add_into(cell, own);
    }
}

/* Pool the cells of a bitboard of `words` words, and put the first dense layer's output into
   `summary`. `indices` has the index of each bit. */
TTT_ENTRY void TTT_NAMED(summarise)(
    const ttt_NnueWeights* weights, const int16_t* accumulator, const uint64_t* cells, int words,
    const short* indices, int16_t* summary) {
    int16_t pooled[2 * TTT_WIDTH];
    Vector sum = vector_zero(), largest = vector_zero();
    for (int word = 0; word < words; word++, indices += 64) {
        for (uint64_t left = cells[word]; left; left &= left - 1) {
            Vector cell = cell_at(accumulator, indices[ttt_lowest_bit(left)]);
            sum = vector_add_to_sum(sum, cell);
            largest = vector_max(largest, cell);
        }
    }
    vector_store(pooled, sum);
    vector_store(pooled + TTT_WIDTH, largest);
    for (int part = 0; part < TTT_SUMMARY_VECTORS; part++) {
        Vector first = vector_dense(pooled, 2 * TTT_WIDTH, weights->first[part]);
        first = vector_add(first, vector_load(weights->first_bias[part]));
        vector_store(summary + part * TTT_WIDTH, rectified(first));
    }
}

/* The logarithm of the mover's odds, without its bias, in the square of the unit. */
TTT_ENTRY int32_t TTT_NAMED(judge)(const ttt_NnueWeights* weights, const int16_t* summary) {
    Vector second = vector_dense(summary, TTT_SUMMARY_VECTORS * TTT_WIDTH, weights->second);
    second = rectified(vector_add(second, vector_load(weights->second_bias)));
    uint32_t log_odds =
        (uint32_t)vector_dot(second, vector_load(weights->last[TTT_SUMMARY_VECTORS]));
    for (int part = 0; part < TTT_SUMMARY_VECTORS; part++) {
        Vector first = vector_load(summary + part * TTT_WIDTH);
        log_odds += (uint32_t)vector_dot(first, vector_load(weights->last[part]));
    }
    return (int32_t)log_odds;
}

/* How well the cell on each index fits what the position asks for, in the square of the unit. */
TTT_ENTRY void TTT_NAMED(rate_moves)(
    const ttt_NnueWeights* weights, const int16_t* accumulator, const int16_t* summary,
    const short* indices, int count, int32_t* ratings) {
    Vector query = vector_dense(summary, TTT_SUMMARY_VECTORS * TTT_WIDTH, weights->query);
    query = vector_add(query, vector_load(weights->query_bias));
    for (int i = 0; i < count; i++) {
        ratings[i] = vector_dot(cell_at(accumulator, indices[i]), query);
    }
}

static const ttt_Layers TTT_NAMED(layers) = {
    TTT_INSTRUCTIONS,     TTT_NAMED(differences), TTT_NAMED(apply_changes),
    TTT_NAMED(summarise), TTT_NAMED(judge),       TTT_NAMED(rate_moves)};

#undef rectified
#undef cell_at
#undef add_into
#undef own_part
#undef message_base
#undef message_along
#undef spread_along
#undef TTT_INSTRUCTIONS
#undef TTT_NAMED
#undef TTT_INLINE
#undef TTT_ENTRY
