/* What the network is given, and its weights. inference.pxd has the design.

   A tap is the vector by which a message is multiplied, lane by lane, on its way to a node.
   Training includes this too, with floats for both kinds of weight. */
#ifndef TICTACTOE_WEIGHTS_H
#define TICTACTOE_WEIGHTS_H

#include <stdint.h>

#ifndef TTT_WEIGHT
#define TTT_WEIGHT int16_t      /* In 1/2048, but for a tap, which is in 1/32768 and above -1. */
#define TTT_SMALL_WEIGHT int8_t /* In 1/64. */
#endif

/* A sum has 16 bits, and is in 1/2048. Rectified and clipped, it makes an activation: a byte from 0
   to 127, in 1/32. So an activation times a small weight is in the unit of a sum again. */
enum { TTT_SUM_BITS = 11, TTT_ACTIVATION_BITS = 5, TTT_MAX_ACTIVATION = 127 };

enum {
    TTT_WIDTH = 32, /* Of every vector. */
    TTT_ROUNDS = 3, /* Of messages. */
    TTT_POOLED_VECTORS = 1 + 2 * TTT_ROUNDS, /* The cells' sum; each round's sum and maximum. */
    TTT_SUMMARY_VECTORS = 3,
    TTT_CELL_SUM_BITS = 4, /* The sum over the cells is divided by 16, */
    TTT_NODE_SUM_BITS = 3, /* and those over the nodes by 8. */
    TTT_MAX_CELLS = 400,
    TTT_MAX_LINKS = 16 * TTT_MAX_CELLS,
    /* The rows of the tables. graph.pxd and lines.pxd say what numbers them. */
    TTT_PROFILES = 1380,
    TTT_LINES = 496,
    TTT_SHAPE_PAIRS = 169,
    TTT_STEP_PAIRS = 36,
    TTT_NODE_KINDS = 9,
    TTT_LINK_KINDS = 200
};

/* The logits of the mover's win and loss, and how far a search may raise and lower the score. */
enum { TTT_WIN, TTT_LOSS, TTT_RISE, TTT_FALL, TTT_OUTCOMES };

/* Wherever an input comes in twos, the mover's is first. */

typedef struct {
    uint16_t profiles[2];
} ttt_Cell;

typedef struct {
    ttt_Cell cell;
    uint16_t lines[4][2]; /* By direction. */
    uint8_t pairs[4];     /* Likewise. */
    uint8_t margins, kind;
} ttt_Node;

typedef struct {
    uint16_t nodes[2];
    uint16_t kind, direction;
} ttt_Link;

typedef struct {
    ttt_Cell cell;
    int16_t node;         /* Its number, or -1 if the cell is no node. */
    uint8_t distances[2]; /* From the last move, and from the one before. */
} ttt_Move;

typedef struct {
    int node_count, link_count, cell_count;
    ttt_Node nodes[TTT_MAX_CELLS];
    ttt_Link links[TTT_MAX_LINKS];
    ttt_Cell cells[TTT_MAX_CELLS]; /* The cells that make a shape, but are no nodes. */
} ttt_Graph;

typedef TTT_WEIGHT ttt_Row[TTT_WIDTH];
typedef TTT_SMALL_WEIGHT ttt_Matrix[TTT_WIDTH][TTT_WIDTH]; /* By input, and then output. */

/* A weights file has these fields in this order. A dense layer is a matrix for each of its output
   vectors and, within that, for each input vector. */
typedef struct {
    struct {
        ttt_Row cell, node, message;
    } by_profile[2][TTT_PROFILES];
    struct {
        ttt_Row node, message;
    } by_line[2][TTT_LINES];
    ttt_Row message_by_pair[2][TTT_SHAPE_PAIRS]; /* For straight lines, and for diagonals. */
    ttt_Row node_by_margins[TTT_STEP_PAIRS];
    ttt_Row own_taps[2]; /* Likewise. They are for a node's first messages to itself. */
    ttt_Row taps[TTT_ROUNDS][TTT_LINK_KINDS];
    ttt_Row node_bias[TTT_ROUNDS - 1][TTT_NODE_KINDS];
    ttt_Row message_bias[TTT_ROUNDS - 1][TTT_NODE_KINDS];
    ttt_Row summary_bias[TTT_SUMMARY_VECTORS];
    ttt_Row hidden_bias;
    ttt_Row query_bias[1 + TTT_ROUNDS];
    ttt_Row outcome[TTT_OUTCOMES][TTT_SUMMARY_VECTORS + 1]; /* By summary and by hidden. */
    TTT_WEIGHT prior_by_distance[2][TTT_STEP_PAIRS];
    TTT_WEIGHT outcome_bias[24]; /* The spare ones align what follows. */

    ttt_Matrix node[TTT_ROUNDS - 1][TTT_NODE_KINDS];
    ttt_Matrix message[TTT_ROUNDS - 1][TTT_NODE_KINDS];
    ttt_Matrix context[TTT_ROUNDS - 1][3]; /* By the cells' sum, and the last round's two. */
    ttt_Matrix summary[TTT_SUMMARY_VECTORS][TTT_POOLED_VECTORS];
    ttt_Matrix hidden[TTT_SUMMARY_VECTORS];
    ttt_Matrix query[1 + TTT_ROUNDS][TTT_SUMMARY_VECTORS];
} ttt_Parameters;

#endif
