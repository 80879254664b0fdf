/* Compares the network's arithmetic in each instruction set with the plain one, on random
   numbers of every size. It needs no Python, so it can check another processor under an emulator:

       aarch64-linux-gnu-gcc -O3 -static -I tictactoe/_kernel/base -I tictactoe/_kernel/network \
           tests/long/instruction_sets.c -o instruction_sets && qemu-aarch64 ./instruction_sets */
#include <stdio.h>
#include <stdlib.h>

#include "inference.h"

enum { ROUNDS = 300, CELLS = 128, LINKS = 500 };

typedef struct {
    ttt_Pass pass;
    int32_t outcomes[TTT_OUTCOMES], priors[CELLS];
} Results;

static ttt_Parameters weights;
static ttt_Graph graph = {.node_count = CELLS, .link_count = LINKS, .cell_count = CELLS};
static ttt_Move moves[CELLS];

static ttt_Cell random_cell(void) {
    return (ttt_Cell){{rand() % TTT_PROFILES, rand() % TTT_PROFILES}};
}

static void randomise(int bits) {
    for (size_t i = 0; i < sizeof(weights); i += sizeof(int16_t)) {
        int16_t number = (int16_t)(rand() % ((2 << bits) - 1) - (1 << bits) + 1);
        memcpy((char*)&weights + i, &number, sizeof(number));
    }
    for (int i = 0; i < CELLS; i++) {
        ttt_Node* node = &graph.nodes[i];
        node->cell = random_cell(), node->margins = rand() % TTT_STEP_PAIRS;
        node->kind = rand() % TTT_NODE_KINDS;
        for (int j = 0; j < 8; j++) node->lines[j / 2][j % 2] = rand() % TTT_LINES;
        for (int j = 0; j < 4; j++) node->pairs[j] = rand() % TTT_SHAPE_PAIRS;
        graph.cells[i] = random_cell();
        moves[i] = (ttt_Move){random_cell(), i % 2 ? i : -1, {i % TTT_STEP_PAIRS, i % 7}};
    }
    for (int i = 0; i < LINKS; i++) {
        const uint16_t kind = rand() % TTT_LINK_KINDS;
        graph.links[i] = (ttt_Link){{rand() % CELLS, rand() % CELLS}, kind, i % 4};
    }
}

static void run(const ttt_Layers* layers, Results* results) {
    static ttt_Parameters own;
    own = weights;
    ttt_arrange(&own, layers);
    memset(results, 0, sizeof(*results));
    layers->evaluate(&own, &graph, &results->pass, results->outcomes);
    layers->rate_moves(&own, &results->pass, moves, CELLS, results->priors);
}

int main(void) {
    static Results plain, other;
    const ttt_Layers* layers[3];
    int count = ttt_list_layers(layers) - 1, failures = count == 0;
    if (count == 0) puts("this processor has only the plain instructions");
    for (int i = 0; i < count; i++) {
        int wrong = 0;
        for (int round = 0; round < ROUNDS; round++) {
            randomise(1 + round % 15);
            run(&ttt_plain_layers, &plain);
            run(layers[i], &other);
            wrong += memcmp(&plain, &other, sizeof(plain)) != 0;
        }
        printf("%s: %d of %d rounds differ\n", layers[i]->name, wrong, ROUNDS);
        failures += wrong;
    }
    return failures != 0;
}
