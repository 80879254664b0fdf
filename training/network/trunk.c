/* The parts of the line network that go cell by cell, in floating point, and their gradients.

   Only about 100 cells of a position count, so this is many times as fast as PyTorch's
   convolutions would be. No channel depends on another before the pooling, so the channels are
   done in blocks of one register. */
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
enum { LANES = 16 };
#elif defined(__AVX__)
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

enum { WIDTH = 32, BLOCKS = WIDTH / LANES, RADIUS = 4, ROW_STRIDE = 24, SPOTS = 680 };
enum { ACTIVE = 1, CANDIDATE = 2, SUM_DIVISOR = 16 };

typedef float Vector __attribute__((vector_size(4 * LANES), aligned(4)));
typedef int32_t Mask __attribute__((vector_size(4 * LANES)));
typedef Vector Row[BLOCKS];

/* examples.py has the types of these two. */
typedef struct {
    uint16_t own, other;
    uint8_t pairs[4], distances[2], row, col, margins, flags;
} Cell;

typedef struct {
    int64_t first;
    int32_t count, best;
    float chance;
    int16_t role, candidates;
} Position;

/* The order is that of TRUNK in model.py. A leading [2] is the mover's profile and the opponent's,
   or else the kind of a direction: straight or diagonal. */
typedef struct {
    Row cell_by_profile[2][1380];
    Row cell_by_margins[36];
    Row taps[2][RADIUS + 1];
    Row message_by_profile[2][1380];
    Row message_by_pair[2][169];
} Tables;

typedef struct {
    Row sum, largest;
} Pooled;

/* A vector for each spot of a board with gaps round it. Between positions all of them are 0. */
typedef Vector Grid[SPOTS];

static const int STEPS[4] = {1, ROW_STRIDE, ROW_STRIDE + 1, ROW_STRIDE - 1};
static const Vector ZERO = {0};

static inline Vector where(Mask mask, Vector vector) { return (Vector)(mask & (Mask)vector); }
static inline Vector rectified(Vector vector) { return where(vector > 0, vector); }
static inline Vector larger(Vector a, Vector b) { return where(a > b, a) + where(a <= b, b); }
static inline float activity(const Cell* cell) { return cell->flags & ACTIVE; }
static inline int spot_of(const Cell* cell) {
    return (cell->row + RADIUS) * ROW_STRIDE + cell->col + RADIUS;
}

static inline Vector message_of(const Tables* tables, const Cell* cell, int direction, int block) {
    return rectified(
        tables->message_by_profile[0][cell->own][block] +
        tables->message_by_profile[1][cell->other][block] +
        tables->message_by_pair[direction / 2][cell->pairs[direction]][block]);
}

/* The sum of what lies so many steps to either side of a spot. */
static inline Vector reached(const Vector* centre, int direction, int distance) {
    int offset = distance * STEPS[direction];
    return distance ? centre[offset] + centre[-offset] : *centre;
}

static inline Vector output_of(const Tables* tables, const Cell* cell, int block, Grid* messages) {
    Vector by_kind[2] = {
        tables->cell_by_profile[0][cell->own][block] +
            tables->cell_by_profile[1][cell->other][block],
        tables->cell_by_margins[cell->margins][block]};
    int spot = spot_of(cell);
    for (int kind = 0; kind < 2; kind++) {
        for (int distance = 0; distance <= RADIUS; distance++) {
            Vector arriving = reached(messages[2 * kind] + spot, 2 * kind, distance) +
                              reached(messages[2 * kind + 1] + spot, 2 * kind + 1, distance);
            by_kind[kind] += arriving * tables->taps[kind][distance][block];
        }
    }
    return rectified(by_kind[0] + by_kind[1]);
}

static void forward_block(
    const Tables* tables, const Cell* cells, int count, int block, Row* restrict outputs,
    Pooled* pooled) {
    static _Thread_local _Alignas(64) Grid messages[4];
    Vector sum = ZERO, largest = ZERO;
    for (const Cell* cell = cells; cell != cells + count; cell++) {
        for (int direction = 0, spot = spot_of(cell); direction < 4; direction++)
            messages[direction][spot] = message_of(tables, cell, direction, block) * activity(cell);
    }
    for (int i = 0; i < count; i++) {
        Vector output = outputs[i][block] = output_of(tables, &cells[i], block, messages);
        sum += output * activity(&cells[i]);
        largest = larger(largest, output * activity(&cells[i]));
    }
    for (const Cell* cell = cells; cell != cells + count; cell++) {
        for (int direction = 0, spot = spot_of(cell); direction < 4; direction++)
            messages[direction][spot] = ZERO;
    }
    pooled->sum[block] = sum / SUM_DIVISOR;
    pooled->largest[block] = largest;
}

/* `outputs` gets the vector of each cell of each position, and `pooled` a row for each position. */
void trunk_forward(
    const Position* positions, int size, const Cell* all_cells, const Tables* tables, Row* outputs,
    Pooled* pooled) {
    for (int i = 0; i < size; outputs += positions[i++].count) {
        const Cell* cells = all_cells + positions[i].first;
        for (int block = 0; block < BLOCKS; block++)
            forward_block(tables, cells, positions[i].count, block, outputs, &pooled[i]);
    }
}

/* `at_field` is the gradient at the cell's own spot. */
static inline void return_messages(
    const Tables* restrict tables, const Cell* restrict cell, int block,
    const Vector* restrict at_field, Tables* restrict gradient) {
    Vector at_base = ZERO;
#pragma GCC unroll 4
    for (int direction = 0; direction < 4; direction++) {
        int kind = direction / 2;
        Vector message = message_of(tables, cell, direction, block), at_message = ZERO;
        for (int distance = 0; distance <= RADIUS; distance++) {
            Vector returning = reached(at_field, direction, distance);
            at_message += returning * tables->taps[kind][distance][block];
            gradient->taps[kind][distance][block] += returning * message;
        }
        at_message = where(message > 0, at_message);
        gradient->message_by_pair[kind][cell->pairs[direction]][block] += at_message;
        at_base += at_message;
    }
    gradient->message_by_profile[0][cell->own][block] += at_base;
    gradient->message_by_profile[1][cell->other][block] += at_base;
}

static void backward_block(
    const Tables* tables, const Cell* cells, int count, int block, const Row* outputs,
    const Pooled* pooled, const Row* at_outputs, const Pooled* at_pooled, Tables* gradient) {
    static _Thread_local _Alignas(64) Grid at_field;
    Vector at_sum = at_pooled->sum[block] / SUM_DIVISOR, at_largest = at_pooled->largest[block];
    for (int i = 0; i < count; i++) {
        const Cell* cell = &cells[i];
        Vector output = outputs[i][block];
        Vector as_largest = where(output == pooled->largest[block], at_largest) * activity(cell);
        at_largest -= as_largest; /* Of several equal cells, the first takes it. */
        Vector at_cell = as_largest + at_sum * activity(cell) + at_outputs[i][block];
        at_cell = at_field[spot_of(cell)] = where(output > 0, at_cell);
        gradient->cell_by_profile[0][cell->own][block] += at_cell;
        gradient->cell_by_profile[1][cell->other][block] += at_cell;
        gradient->cell_by_margins[cell->margins][block] += at_cell;
    }
    for (const Cell* cell = cells; cell != cells + count; cell++) {
        if (cell->flags & ACTIVE)
            return_messages(tables, cell, block, at_field + spot_of(cell), gradient);
    }
    for (const Cell* cell = cells; cell != cells + count; cell++) at_field[spot_of(cell)] = ZERO;
}

/* Add to `gradient`, from the results of `trunk_forward` and the gradients at those. */
void trunk_backward(
    const Position* positions, int size, const Cell* all_cells, const Tables* tables,
    const Row* outputs, const Pooled* pooled, const Row* at_outputs, const Pooled* at_pooled,
    Tables* gradient) {
    for (int i = 0, done = 0; i < size; done += positions[i++].count) {
        for (int block = 0; block < BLOCKS; block++) {
            backward_block(
                tables, all_cells + positions[i].first, positions[i].count, block, outputs + done,
                &pooled[i], at_outputs + done, &at_pooled[i], gradient);
        }
    }
}

/* For each candidate move, `ratings` gets the product of its vector and its position's query, and
   `moves` its cell. Both must have an entry to spare. */
void rating_forward(
    const Position* positions, int size, const Cell* all_cells, const Row* outputs,
    const Row* queries, float* ratings, Cell* moves) {
    for (int i = 0; i < size; i++) {
        const Cell *cell = all_cells + positions[i].first, *end = cell + positions[i].count;
        for (; cell != end; cell++, outputs++) {
            Vector products = ZERO;
            float rating = 0;
            for (int block = 0; block < BLOCKS; block++)
                products += (*outputs)[block] * queries[i][block];
            for (int lane = 0; lane < LANES; lane++) rating += products[lane];
            /* If the cell is no move, the next overwrites it. */
            *ratings = rating, *moves = *cell;
            ratings += (cell->flags & CANDIDATE) != 0, moves += (cell->flags & CANDIDATE) != 0;
        }
    }
}

/* Fill `at_outputs` and `at_queries`. `at_ratings` must have an entry to spare. */
void rating_backward(
    const Position* positions, int size, const Cell* all_cells, const Row* outputs,
    const Row* queries, const float* at_ratings, Row* restrict at_outputs,
    Row* restrict at_queries) {
    memset(at_queries, 0, size * sizeof(Row));
    for (int i = 0; i < size; i++) {
        const Cell *cell = all_cells + positions[i].first, *end = cell + positions[i].count;
        for (; cell != end; cell++, outputs++, at_outputs++) {
            int is_move = (cell->flags & CANDIDATE) != 0;
            float at_rating = *at_ratings * is_move;
            at_ratings += is_move;
            for (int block = 0; block < BLOCKS; block++) {
                (*at_outputs)[block] = at_rating * queries[i][block];
                at_queries[i][block] += at_rating * (*outputs)[block];
            }
        }
    }
}
