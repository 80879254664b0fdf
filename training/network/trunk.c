/* The line network up to its pooling, in floating point, and the gradient of that.

   Only about 100 cells of a position count, so this is many times as fast as PyTorch's
   convolutions would be. No channel depends on another here, so 16 are done at a time. */
#include <stdint.h>

enum { LANES = 16, BLOCKS = 2, RADIUS = 4, FIELD_ROW = 24, SPOTS = 680, MAX_CELLS = 400 };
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

/* The order is that of TRUNK in model.py. */
typedef struct {
    Row cell_by_profile[2][1380];
    Row cell_by_margins[36];
    Row taps[2][RADIUS + 1];
    Row message_by_profile[2][1380];
    Row message_by_pair[2][169];
} Tables;

/* One block of channels for one position. */
typedef struct {
    Vector messages[MAX_CELLS][4];
    Vector outputs[MAX_CELLS];
    Vector field[SPOTS];
    Vector largest;
} Work;

static const int STEPS[4] = {1, FIELD_ROW, FIELD_ROW + 1, FIELD_ROW - 1};

static inline Vector where(Mask mask, Vector vector) { return (Vector)(mask & (Mask)vector); }
static inline Vector rectified(Vector vector) { return where(vector > 0, vector); }
static inline Vector larger(Vector a, Vector b) { return where(a > b, a) + where(a <= b, b); }
static inline int spot_of(const Cell* cell) {
    return (cell->row + RADIUS) * FIELD_ROW + cell->col + RADIUS;
}

static void send_messages(
    const Tables* tables, const Cell* cell, int block, Vector* messages, Vector* centre) {
    Vector base = tables->message_by_profile[0][cell->own][block] +
                  tables->message_by_profile[1][cell->other][block];
    for (int direction = 0; direction < 4; direction++) {
        const Row* taps = tables->taps[direction / 2];
        Vector by_pair = tables->message_by_pair[direction / 2][cell->pairs[direction]][block];
        Vector message = messages[direction] = rectified(base + by_pair);
        *centre += message * taps[0][block];
        for (int distance = 1; distance <= RADIUS; distance++) {
            Vector weighted = message * taps[distance][block];
            centre[distance * STEPS[direction]] += weighted;
            centre[-distance * STEPS[direction]] += weighted;
        }
    }
}

/* Fill `work`, and return the sum of the active cells. */
static Vector run_block(const Tables* tables, const Cell* cells, int count, int block, Work* work) {
    Vector sum = work->largest = (Vector){0};
    for (const Cell* cell = cells; cell != cells + count; cell++) {
        work->field[spot_of(cell)] = tables->cell_by_profile[0][cell->own][block] +
                                     tables->cell_by_profile[1][cell->other][block] +
                                     tables->cell_by_margins[cell->margins][block];
    }
    for (int i = 0; i < count; i++) {
        if (cells[i].flags & ACTIVE)
            send_messages(
                tables, &cells[i], block, work->messages[i], work->field + spot_of(&cells[i]));
    }
    for (int i = 0; i < count; i++) {
        work->outputs[i] = rectified(work->field[spot_of(&cells[i])]);
        Vector pooled = work->outputs[i] * (float)(cells[i].flags & ACTIVE);
        sum += pooled;
        work->largest = larger(work->largest, pooled);
    }
    return sum;
}

/* For each position, `pooled` gets its sum and its maximum. For each candidate move, `moves` gets
   its vector and `inputs` the index of its cell. Returns how many those moves are. */
int forward(
    const Tables* tables, const Position* positions, int size, const Cell* all_cells,
    Row (*pooled)[2], Row* moves, int64_t* inputs) {
    static _Thread_local Work work;
    int listed = 0;
    for (const Position* position = positions; position != positions + size; position++, pooled++) {
        const Cell* cells = all_cells + position->first;
        int move = listed;
        for (int block = 0; block < BLOCKS; block++) {
            Vector sum = run_block(tables, cells, position->count, block, &work);
            (*pooled)[0][block] = sum / SUM_DIVISOR;
            (*pooled)[1][block] = work.largest;
            move = listed;
            for (int i = 0; i < position->count; i++) {
                /* If the cell is no move, the next overwrites it. */
                moves[move][block] = work.outputs[i];
                inputs[move] = position->first + i;
                move += (cells[i].flags & CANDIDATE) != 0;
            }
        }
        listed = move;
    }
    return listed;
}

/* `at_field` is the gradient at the cell's own spot, with 0 on every spot that is not listed. */
static void return_messages(
    const Tables* tables, const Cell* cell, int block, const Vector* messages,
    const Vector* at_field, Tables* gradient) {
    Vector at_base = {0};
    for (int direction = 0; direction < 4; direction++) {
        int kind = direction / 2, step = STEPS[direction];
        Vector at_message = {0};
        for (int distance = 0; distance <= RADIUS; distance++) {
            Vector reached = at_field[distance * step];
            if (distance) reached += at_field[-distance * step];
            at_message += reached * tables->taps[kind][distance][block];
            gradient->taps[kind][distance][block] += reached * messages[direction];
        }
        at_message = where(messages[direction] > 0, at_message);
        gradient->message_by_pair[kind][cell->pairs[direction]][block] += at_message;
        at_base += at_message;
    }
    gradient->message_by_profile[0][cell->own][block] += at_base;
    gradient->message_by_profile[1][cell->other][block] += at_base;
}

/* Add to `gradient`, from the gradients at the outputs of `forward`, which is cheaper to run
   again than to remember. `at_moves` must have a row to spare. */
void backward(
    const Tables* tables, const Position* positions, int size, const Cell* all_cells,
    const Row (*at_pooled)[2], const Row* at_moves, Tables* gradient) {
    static _Thread_local Work work;
    static _Thread_local Vector at_field[SPOTS];
    for (const Position* position = positions; position != positions + size;
         position++, at_pooled++) {
        const Cell *cells = all_cells + position->first, *end = cells + position->count;
        const Row* at_move = at_moves;
        for (int block = 0; block < BLOCKS; block++) {
            Vector at_sum = (*at_pooled)[0][block] / SUM_DIVISOR,
                   at_largest = (*at_pooled)[1][block];
            run_block(tables, cells, position->count, block, &work);
            at_move = at_moves;
            for (const Cell* cell = cells; cell != end; cell++) {
                Vector output = work.outputs[cell - cells];
                float is_active = cell->flags & ACTIVE, is_move = (cell->flags & CANDIDATE) != 0;
                Vector as_largest = where(output == work.largest, at_largest) * is_active;
                at_largest -= as_largest; /* Of several equal cells, the first takes it. */
                Vector at_cell = as_largest + at_sum * is_active + (*at_move)[block] * is_move;
                at_move += (int)is_move;
                at_cell = at_field[spot_of(cell)] = where(output > 0, at_cell);
                gradient->cell_by_profile[0][cell->own][block] += at_cell;
                gradient->cell_by_profile[1][cell->other][block] += at_cell;
                gradient->cell_by_margins[cell->margins][block] += at_cell;
            }
            for (const Cell* cell = cells; cell != end; cell++) {
                if (cell->flags & ACTIVE)
                    return_messages(
                        tables, cell, block, work.messages[cell - cells], at_field + spot_of(cell),
                        gradient);
            }
            for (const Cell* cell = cells; cell != end; cell++)
                at_field[spot_of(cell)] = (Vector){0};
        }
        at_moves = at_move;
    }
}
