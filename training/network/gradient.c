/* The network of the engine's layers.h in floating point, with its losses and their gradient.

   A position's graph fits the processor's first caches, so this is many times as fast as PyTorch's
   operations on whole batches would be. A name that starts with `at_` is a gradient of the loss. */
#include <math.h>
#include <string.h>

#define TTT_WEIGHT float
#define TTT_SMALL_WEIGHT float
#include "weights.h"

enum { WIDTH = TTT_WIDTH, ROUNDS = TTT_ROUNDS, SUMMARY = TTT_SUMMARY_VECTORS };
enum { POOLED = TTT_POOLED_VECTORS, MAX_CELLS = TTT_MAX_CELLS };
enum { USUAL_CACHE_LINES = 48 }; /* Of a position's description. */

/* From an activation of 0 to one of 1. A test of the slope needs finer ones. */
#ifndef STEPS
#define STEPS (1 << TTT_ACTIVATION_BITS)
#endif

static const float MAX_ACTIVATION = (float)TTT_MAX_ACTIVATION / (1 << TTT_ACTIVATION_BITS);
static const float QUANTILE = 0.9f;
static const float SUREST = 1e-3f; /* For the rise and the fall, no score is nearer to 0 or 1. */
static const float USUAL_DOUBT = 1.8f, MAX_DOUBT = 5; /* The rise plus the fall, in log odds. */
static const float SAFE_SUM = 10; /* The engine's sums overflow at 16. */
static const float CELL_SHARE = 1.f / (1 << TTT_CELL_SUM_BITS);
static const float NODE_SHARE = 1.f / (1 << TTT_NODE_SUM_BITS);

/* Each statement over the lanes becomes a few vector instructions. */
#define EACH for (int lane = 0; lane < WIDTH; lane++)

typedef ttt_Parameters Weights;
typedef ttt_Row Row;

/* How `describe` in _probe.pyx starts a position. */
typedef struct {
    int16_t nodes, links, cells, moves, best;
} Sizes;

/* examples.py has the same fields. */
typedef struct {
    int64_t start; /* Of its description. */
    float score;   /* The mover's expected score, from 0 to 1. */
    float opinion; /* The same, by this position's search alone. */
    uint8_t is_drawn, has_best;
    int16_t role;
} Example;

/* fitting.py has the same fields as these two. */
typedef struct {
    float entropy, square, draw, policy, doubt, large_sum, large_message;
    float by_gain, if_drawn, by_doubt;
} Shares;

typedef struct {
    float score, surprise; /* The latter is the best move's cross-entropy, or -1. */
    Row pooled[POOLED];
} Result;

typedef struct {
    Sizes sizes;
    const ttt_Node* nodes;
    const ttt_Cell* cells;
    const ttt_Move* moves;
    const ttt_Link* links;
} Position;

typedef struct {
    Row first_messages[4 * MAX_CELLS], messages[ROUNDS - 1][MAX_CELLS], nodes[ROUNDS][MAX_CELLS];
    Row sums[ROUNDS][MAX_CELLS]; /* The nodes, before they are activated. */
    Row pooled[POOLED], last[SUMMARY + 1], queries[1 + ROUNDS]; /* `last` ends with the hidden. */
} Pass;

static _Alignas(64) Pass pass, at;

static Position position_at(const char* description) {
    Position position;
    memcpy(&position.sizes, description, sizeof(Sizes));
    position.nodes = (const ttt_Node*)(description + sizeof(Sizes));
    position.cells = (const ttt_Cell*)(position.nodes + position.sizes.nodes);
    position.moves = (const ttt_Move*)(position.cells + position.sizes.cells);
    position.links = (const ttt_Link*)(position.moves + position.sizes.moves);
    return position;
}

/* Vectors and matrices. */

/* Rounded as the engine will have it. The gradient passes as if it were not. */
static inline float activated(float sum) {
    return fminf(fmaxf(rintf(sum * STEPS) / STEPS, 0), MAX_ACTIVATION);
}

static inline float through(float activation, float gradient) {
    return (activation > 0) & (activation < MAX_ACTIVATION) ? gradient : 0;
}

/* Half its square is a loss, which keeps sums within the engine's 16 bits. So this is its slope. */
static inline float excess(float sum) {
    return sum - fminf(fmaxf(sum, -SAFE_SUM), SAFE_SUM);
}

static inline void add(float* restrict to, const float* restrict row, float times) {
    EACH to[lane] += row[lane] * times;
}

static inline float dot(const float* one, const float* other) {
    float sum = 0;
    EACH sum += one[lane] * other[lane];
    return sum;
}

/* A bit for each activation that is not 0. The others, which are most of a node's, add nothing to a
   dense layer and get no gradient from it. */
static inline uint32_t active_in(const float* inputs) {
    uint32_t active = 0;
    EACH active |= (uint32_t)(inputs[lane] > 0) << lane;
    return active;
}

/* output += inputs × matrix. Given plain floats, GCC would vectorise across the rows. */
static inline void multiply(const float* inputs, const ttt_Matrix matrix, float* restrict output) {
    typedef float Eight __attribute__((vector_size(32), aligned(4), may_alias));
    Eight* restrict sums = (Eight*)output;
    for (uint32_t left = active_in(inputs); left; left &= left - 1) {
        const int input = __builtin_ctz(left);
        for (int j = 0; j < WIDTH / 8; j++) sums[j] += ((Eight*)matrix[input])[j] * inputs[input];
    }
}

static const Weights* restrict weights;
static Weights* restrict gradient;
static Shares shares;

/* The way back through `multiply` by one of the matrices of `weights`. */
static inline void multiply_back(
    const float* inputs, const ttt_Matrix matrix, const float* restrict at_output,
    float* restrict at_inputs) {
    Row* at_matrix = (Row*)((char*)gradient + ((const char*)matrix - (const char*)weights));
    for (uint32_t left = active_in(inputs); left; left &= left - 1) {
        const int input = __builtin_ctz(left);
        at_inputs[input] += dot(matrix[input], at_output);
        add(at_matrix[input], at_output, inputs[input]);
    }
}

/* One output vector of a dense layer with `count` input vectors. */
static void dense(const Row* inputs, int count, const ttt_Matrix* matrices, Row* output) {
    for (int i = 0; i < count; i++) multiply(inputs[i], matrices[i], *output);
}

static void dense_back(
    const Row* inputs, int count, const ttt_Matrix* matrices, const Row* at_output,
    Row* at_inputs) {
    for (int i = 0; i < count; i++) multiply_back(inputs[i], matrices[i], *at_output, at_inputs[i]);
}

/* The cells. */

static inline void cell_vector(ttt_Cell cell, float* restrict vector) {
    const float* own = weights->by_profile[0][cell.profiles[0]].cell;
    const float* other = weights->by_profile[1][cell.profiles[1]].cell;
    EACH vector[lane] = activated(own[lane] + other[lane]);
}

static inline void cell_vector_back(ttt_Cell cell, const float* at_vector, float times) {
    Row vector;
    cell_vector(cell, vector);
    EACH vector[lane] = through(vector[lane], at_vector[lane]);
    for (int whose = 0; whose < 2; whose++)
        add(gradient->by_profile[whose][cell.profiles[whose]].cell, vector, times);
}

static inline ttt_Cell any_cell(const Position* position, int i) {
    int nodes = position->sizes.nodes;
    return i < nodes ? position->nodes[i].cell : position->cells[i - nodes];
}

static void pool_cells(const Position* position) {
    Row sum = {0}, vector;
    for (int i = 0; i < position->sizes.nodes + position->sizes.cells; i++) {
        cell_vector(any_cell(position, i), vector);
        add(sum, vector, CELL_SHARE);
    }
    EACH pass.pooled[0][lane] = activated(sum[lane]);
}

static void pool_cells_back(const Position* position) {
    EACH at.pooled[0][lane] = through(pass.pooled[0][lane], at.pooled[0][lane]);
    for (int i = 0; i < position->sizes.nodes + position->sizes.cells; i++)
        cell_vector_back(any_cell(position, i), at.pooled[0], CELL_SHARE);
}

/* The rounds. */

static void start_first_round(const Position* position) {
    for (int i = 0; i < position->sizes.nodes; i++) {
        const ttt_Node* node = &position->nodes[i];
        Row sums = {0}, base = {0};
        add(sums, weights->node_by_margins[node->margins], 1);
        for (int whose = 0; whose < 2; whose++) {
            add(sums, weights->by_profile[whose][node->cell.profiles[whose]].node, 1);
            add(base, weights->by_profile[whose][node->cell.profiles[whose]].message, 1);
        }
        for (int direction = 0; direction < 4; direction++) {
            const float* by_pair = weights->message_by_pair[direction / 2][node->pairs[direction]];
            Row message;
            EACH message[lane] = base[lane] + by_pair[lane];
            for (int whose = 0; whose < 2; whose++) {
                add(sums, weights->by_line[whose][node->lines[direction][whose]].node, 1);
                add(message, weights->by_line[whose][node->lines[direction][whose]].message, 1);
            }
            EACH message[lane] = fmaxf(message[lane], 0);
            EACH sums[lane] += message[lane] * weights->own_taps[direction / 2][lane];
            memcpy(pass.first_messages[4 * i + direction], message, sizeof(Row));
        }
        memcpy(pass.sums[0][i], sums, sizeof(Row));
    }
}

static void start_first_round_back(const Position* position) {
    for (int i = 0; i < position->sizes.nodes; i++) {
        const ttt_Node* node = &position->nodes[i];
        Row at_sums, at_base = {0}, at_message, by_tap;
        memcpy(at_sums, at.nodes[0][i], sizeof(Row));
        for (int direction = 0; direction < 4; direction++) {
            const float* message = pass.first_messages[4 * i + direction];
            const float* tap = weights->own_taps[direction / 2];
            EACH {
                float sent = at.first_messages[4 * i + direction][lane] + at_sums[lane] * tap[lane];
                at_message[lane] = message[lane] > 0 ? sent : 0;
                by_tap[lane] = at_sums[lane] * message[lane];
            }
            add(gradient->own_taps[direction / 2], by_tap, 1);
            add(gradient->message_by_pair[direction / 2][node->pairs[direction]], at_message, 1);
            add(at_base, at_message, 1);
            for (int whose = 0; whose < 2; whose++) {
                add(gradient->by_line[whose][node->lines[direction][whose]].node, at_sums, 1);
                add(gradient->by_line[whose][node->lines[direction][whose]].message, at_message, 1);
            }
        }
        add(gradient->node_by_margins[node->margins], at_sums, 1);
        for (int whose = 0; whose < 2; whose++) {
            add(gradient->by_profile[whose][node->cell.profiles[whose]].node, at_sums, 1);
            add(gradient->by_profile[whose][node->cell.profiles[whose]].message, at_base, 1);
        }
    }
}

static void start_round(const Position* position, int before) {
    Row context = {0};
    dense(pass.pooled, 1, weights->context[before], &context);
    dense(pass.pooled + 1 + 2 * before, 2, weights->context[before] + 1, &context);
    for (int i = 0; i < position->sizes.nodes; i++) {
        const int kind = position->nodes[i].kind;
        const float* inputs = pass.nodes[before][i];
        float *sums = pass.sums[before + 1][i], *message = pass.messages[before][i];
        EACH sums[lane] = context[lane] + weights->node_bias[before][kind][lane];
        EACH message[lane] = weights->message_bias[before][kind][lane];
        multiply(inputs, weights->node[before][kind], sums);
        multiply(inputs, weights->message[before][kind], message);
    }
}

static void start_round_back(const Position* position, int before) {
    const int last_round = 1 + 2 * before;
    Row at_context = {0};
    for (int i = 0; i < position->sizes.nodes; i++) {
        const int kind = position->nodes[i].kind;
        const float *inputs = pass.nodes[before][i], *at_sums = at.nodes[before + 1][i];
        float* at_message = at.messages[before][i];
        EACH at_message[lane] += shares.large_message * excess(pass.messages[before][i][lane]);
        float* at_inputs = at.nodes[before][i];
        add(at_context, at_sums, 1);
        add(gradient->node_bias[before][kind], at_sums, 1);
        add(gradient->message_bias[before][kind], at_message, 1);
        multiply_back(inputs, weights->node[before][kind], at_sums, at_inputs);
        multiply_back(inputs, weights->message[before][kind], at_message, at_inputs);
    }
    dense_back(pass.pooled, 1, weights->context[before], &at_context, at.pooled);
    dense_back(
        pass.pooled + last_round, 2, weights->context[before] + 1, &at_context,
        at.pooled + last_round);
}

static inline void add_product(float* restrict to, const float* one, const float* other) {
    EACH to[lane] += one[lane] * other[lane];
}

static inline int message_of(ttt_Link link, int end, int round) {
    return round ? link.nodes[end] : 4 * link.nodes[end] + link.direction;
}

static void send_messages(const Position* position, int round) {
    const Row* messages = round ? pass.messages[round - 1] : pass.first_messages;
    for (int i = 0; i < position->sizes.links; i++) {
        const ttt_Link link = position->links[i];
        for (int to = 0; to < 2; to++) {
            add_product(
                pass.sums[round][link.nodes[to]], messages[message_of(link, 1 - to, round)],
                weights->taps[round][link.kind]);
        }
    }
}

static void send_messages_back(const Position* position, int round) {
    const Row* messages = round ? pass.messages[round - 1] : pass.first_messages;
    Row* at_messages = round ? at.messages[round - 1] : at.first_messages;
    memset(at_messages, 0, (round ? 1 : 4) * position->sizes.nodes * sizeof(Row));
    for (int i = 0; i < position->sizes.links; i++) {
        const ttt_Link link = position->links[i];
        Row at_tap = {0};
        for (int to = 0; to < 2; to++) {
            const float* at_sums = at.nodes[round][link.nodes[to]];
            const int sender = message_of(link, 1 - to, round);
            add_product(at_messages[sender], at_sums, weights->taps[round][link.kind]);
            add_product(at_tap, at_sums, messages[sender]);
        }
        add(gradient->taps[round][link.kind], at_tap, 1);
    }
}

static void end_round(int count, int round) {
    Row sum = {0}, largest = {0};
    for (int i = 0; i < count; i++) {
        EACH {
            float node = pass.nodes[round][i][lane] = activated(pass.sums[round][i][lane]);
            sum[lane] += node, largest[lane] = fmaxf(largest[lane], node);
        }
    }
    EACH pass.pooled[1 + 2 * round][lane] = activated(sum[lane] * NODE_SHARE);
    memcpy(pass.pooled[2 + 2 * round], largest, sizeof(Row));
}

static void end_round_back(int count, int round) {
    const float *sum = pass.pooled[1 + 2 * round], *largest = pass.pooled[2 + 2 * round];
    Row at_sum, at_largest;
    EACH at_sum[lane] = through(sum[lane], at.pooled[1 + 2 * round][lane]) * NODE_SHARE;
    memcpy(at_largest, at.pooled[2 + 2 * round], sizeof(Row));
    for (int i = 0; i < count; i++) {
        EACH {
            float node = pass.nodes[round][i][lane];
            float as_largest = node == largest[lane] ? at_largest[lane] : 0;
            at_largest[lane] -= as_largest; /* Of several equal nodes, the first takes it. */
            at.nodes[round][i][lane] =
                through(node, at.nodes[round][i][lane] + at_sum[lane] + as_largest) +
                shares.large_sum * excess(pass.sums[round][i][lane]);
        }
    }
}

/* The heads. */

static void summarise(void) {
    memcpy(pass.last, weights->summary_bias, sizeof(weights->summary_bias));
    memcpy(pass.last[SUMMARY], weights->hidden_bias, sizeof(Row));
    for (int i = 0; i <= SUMMARY; i++) {
        if (i < SUMMARY) dense(pass.pooled, POOLED, weights->summary[i], &pass.last[i]);
        else dense(pass.last, SUMMARY, weights->hidden, &pass.last[i]);
        EACH pass.last[i][lane] = activated(pass.last[i][lane]);
    }
}

static void summarise_back(void) {
    for (int i = SUMMARY; i >= 0; i--) {
        EACH at.last[i][lane] = through(pass.last[i][lane], at.last[i][lane]);
        add(i < SUMMARY ? gradient->summary_bias[i] : gradient->hidden_bias, at.last[i], 1);
        if (i < SUMMARY)
            dense_back(pass.pooled, POOLED, weights->summary[i], &at.last[i], at.pooled);
        else
            dense_back(pass.last, SUMMARY, weights->hidden, &at.last[i], at.last);
    }
}

static inline float log_odds(float score) {
    score = fminf(fmaxf(score, SUREST), 1 - SUREST);
    return logf(score / (1 - score));
}

/* Returns the expected score. The losses are its cross-entropy and its squared error, the draw's
   cross-entropy, and the pinball losses of the rise and the fall, which makes them quantiles of
   the score's error. */
static float judge(const Example* example) {
    float outcomes[TTT_OUTCOMES], at_outcomes[TTT_OUTCOMES];
    for (int i = 0; i < TTT_OUTCOMES; i++) {
        outcomes[i] = weights->outcome_bias[i];
        for (int j = 0; j <= SUMMARY; j++) outcomes[i] += dot(pass.last[j], weights->outcome[i][j]);
    }
    /* Of a win and of a loss, where a draw has 2. */
    const float odds[2] = {expf(fminf(outcomes[TTT_WIN], 30)), expf(fminf(outcomes[TTT_LOSS], 30))};
    const float total = 2 + odds[0] + odds[1], score = (1 + odds[0]) / total;
    if (!gradient) return score;
    const float rise = log_odds(example->opinion) - log_odds(score);
    const float doubt = fmaxf(0, outcomes[TTT_RISE]) + fmaxf(0, outcomes[TTT_FALL]);
    const float share = (shares.entropy + shares.square * 2 * score * (1 - score)) *
                        (1 + shares.by_doubt * (fminf(doubt, MAX_DOUBT) - USUAL_DOUBT));
    for (int i = 0; i < 2; i++) {
        const float sign = i ? -1 : 1;
        float by_score = sign * (score - example->score) * odds[i] / (1 + odds[i]);
        float by_draw = (example->is_drawn - 2 / total) * odds[i] / (odds[0] + odds[1] + 1e-9f);
        float by_doubt = (sign * rise < outcomes[TTT_RISE + i]) - QUANTILE;
        at_outcomes[TTT_WIN + i] = share * by_score + shares.draw * by_draw;
        at_outcomes[TTT_RISE + i] = shares.doubt * by_doubt;
    }
    for (int i = 0; i < TTT_OUTCOMES; i++) {
        gradient->outcome_bias[i] += at_outcomes[i];
        for (int j = 0; j <= SUMMARY; j++) {
            add(gradient->outcome[i][j], pass.last[j], at_outcomes[i]);
            add(at.last[j], weights->outcome[i][j], at_outcomes[i]);
        }
    }
    return score;
}

static void rate_moves(const Position* position, float* priors) {
    memcpy(pass.queries, weights->query_bias, sizeof(pass.queries));
    for (int i = 0; i <= ROUNDS; i++)
        dense(pass.last, SUMMARY, weights->query[i], &pass.queries[i]);
    for (int i = 0; i < position->sizes.moves; i++) {
        const ttt_Move move = position->moves[i];
        Row fit;
        cell_vector(move.cell, fit);
        EACH fit[lane] *= pass.queries[0][lane];
        for (int round = 0; round < ROUNDS && move.node >= 0; round++)
            add_product(fit, pass.nodes[round][move.node], pass.queries[1 + round]);
        float prior = 0;
        EACH prior += fit[lane];
        for (int age = 0; age < 2; age++)
            prior += weights->prior_by_distance[age][move.distances[age]];
        priors[i] = prior;
    }
}

static void rate_moves_back(const Position* position, const float* at_priors) {
    memset(at.queries, 0, sizeof(at.queries));
    for (int i = 0; i < position->sizes.moves; i++) {
        const ttt_Move move = position->moves[i];
        Row vector;
        cell_vector(move.cell, vector);
        add(at.queries[0], vector, at_priors[i]);
        cell_vector_back(move.cell, pass.queries[0], at_priors[i]);
        for (int round = 0; round < ROUNDS && move.node >= 0; round++) {
            add(at.queries[1 + round], pass.nodes[round][move.node], at_priors[i]);
            add(at.nodes[round][move.node], pass.queries[1 + round], at_priors[i]);
        }
        for (int age = 0; age < 2; age++)
            gradient->prior_by_distance[age][move.distances[age]] += at_priors[i];
    }
    for (int i = 0; i <= ROUNDS; i++) {
        add(gradient->query_bias[i], at.queries[i], 1);
        dense_back(pass.last, SUMMARY, weights->query[i], &at.queries[i], at.last);
    }
}

/* Returns the cross-entropy of the best move. */
static float choose(const Position* position, float share) {
    const int count = position->sizes.moves, best = position->sizes.best;
    float priors[MAX_CELLS], top = -1e9f, total = 0;
    rate_moves(position, priors);
    for (int i = 0; i < count; i++) top = fmaxf(top, priors[i]);
    const float best_prior = priors[best] - top;
    for (int i = 0; i < count; i++) total += priors[i] = expf(fmaxf(priors[i] - top, -30));
    for (int i = 0; i < count; i++) priors[i] *= share / total;
    priors[best] -= share;
    if (gradient) rate_moves_back(position, priors);
    return logf(total) - best_prior;
}

/* How much an example teaches of the priors. A search needs first the move that gains, if there is
   one. Where it ends below the network's `score`, or the game is drawn, its choice says little. */
static float policy_share(const Example* example, float score) {
    const float by_gain = fmaxf(0, 1 + shares.by_gain * (example->opinion - score));
    return shares.policy * by_gain * (example->is_drawn ? shares.if_drawn : 1);
}

static void forward(const Position* position) {
    pool_cells(position);
    for (int round = 0; round < ROUNDS; round++) {
        if (round) start_round(position, round - 1);
        else start_first_round(position);
        send_messages(position, round);
        end_round(position->sizes.nodes, round);
    }
    summarise();
    /* The heads and the later rounds all add to these. */
    for (int round = 0; round < ROUNDS; round++)
        memset(at.nodes[round], 0, position->sizes.nodes * sizeof(Row));
    memset(at.pooled, 0, sizeof(at.pooled));
    memset(at.last, 0, sizeof(at.last));
}

static void backward(const Position* position) {
    summarise_back();
    for (int round = ROUNDS - 1; round >= 0; round--) {
        end_round_back(position->sizes.nodes, round);
        send_messages_back(position, round);
        if (round) start_round_back(position, round - 1);
        else start_first_round_back(position);
    }
    pool_cells_back(position);
}

/* Fill a result for each example, and add the gradient of their losses to `sum`, unless that is
   NULL. Only one thread may call it at a time. */
void run_batch(
    const Example* examples, int count, const char* descriptions, const Weights* numbers,
    const Shares* given, Result* results, Weights* sum) {
    weights = numbers, gradient = sum, shares = *given;
    for (int i = 0; i < count; i++) {
        const Position position = position_at(descriptions + examples[i].start);
        for (int line = 0; line < USUAL_CACHE_LINES && i + 1 < count; line++)
            __builtin_prefetch(descriptions + examples[i + 1].start + 64 * line, 0, 2);
        forward(&position);
        results[i].score = judge(&examples[i]);
        const int has_best = examples[i].has_best && position.sizes.best >= 0;
        const float share = policy_share(&examples[i], results[i].score);
        results[i].surprise = has_best ? choose(&position, share) : -1;
        memcpy(results[i].pooled, pass.pooled, sizeof(pass.pooled));
        if (gradient) backward(&position);
    }
}
