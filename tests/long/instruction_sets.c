/* Compares the line network's arithmetic in each instruction set with the plain one, on random
   numbers of every size. It needs no Python, so it can check another processor under an emulator:

       aarch64-linux-gnu-gcc -O3 -static -I tictactoe/_kernel/base -I tictactoe/_kernel/network \
           tests/long/instruction_sets.c -o instruction_sets && qemu-aarch64 ./instruction_sets */
#include <stdio.h>
#include <stdlib.h>

#include "nnue.h"

enum { ROUNDS = 300, CELLS = 128, SPOTS = 680 };

typedef struct {
    int16_t field[SPOTS * TTT_WIDTH], summary[TTT_SUMMARY_VECTORS * TTT_WIDTH];
    int32_t log_odds, ratings[CELLS];
    uint64_t differences;
} Results;

static ttt_NnueWeights weights;
static ttt_CellChange changes[CELLS];
static short spots[CELLS];
static uint64_t active[CELLS / 64];
static uint32_t words[2][64];

static ttt_CellInputs random_inputs(void) {
    ttt_CellInputs inputs = {rand() % TTT_PROFILE_ROWS, rand() % TTT_PROFILE_ROWS, 0, rand() % 2};
    for (int i = 0; i < 4; i++) inputs.pairs = inputs.pairs << 8 | rand() % TTT_SHAPE_PAIRS;
    return inputs;
}

static void randomise(int bits) {
    for (size_t i = 0; i < sizeof(weights); i += sizeof(int16_t)) {
        int16_t number = (int16_t)(rand() % (2 << bits) - (1 << bits));
        memcpy((char*)&weights + i, &number, sizeof(number));
    }
    for (int i = 0; i < CELLS; i++) {
        spots[i] = (TTT_RADIUS + rand() % 20) * TTT_ROW_STRIDE + TTT_RADIUS + rand() % 20;
        changes[i] = (ttt_CellChange){spots[i], random_inputs(), random_inputs()};
        active[i / 64] ^= (uint64_t)(rand() % 2) << i % 64;
    }
    for (int i = 0; i < 128; i++) words[i % 2][i / 2] = (uint32_t)(rand() % 2) << 2 * bits;
}

static void run(const ttt_Layers* layers, Results* results) {
    memset(results, 0, sizeof(*results));
    layers->apply_changes(&weights, results->field, changes, CELLS);
    layers->summarise(&weights, results->field, active, CELLS / 64, spots, results->summary);
    results->log_odds = layers->judge(&weights, results->summary);
    layers->rate_moves(&weights, results->field, results->summary, spots, CELLS, results->ratings);
    results->differences = layers->differences(words[0], words[1]);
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
