/* The network's layers, written once for every instruction set.

   A vectors_*.h includes this at its end. It has defined the operations on a Vector, TTT_NAMED to
   give this copy's functions names of their own, and TTT_INLINE and TTT_ENTRY to declare them. */

#define shrunk TTT_NAMED(shrunk)
#define activated TTT_NAMED(activated)
#define add_rows TTT_NAMED(add_rows)
#define add_into TTT_NAMED(add_into)
#define dense_layer TTT_NAMED(dense_layer)
#define cell_vector TTT_NAMED(cell_vector)
#define pool_cells TTT_NAMED(pool_cells)
#define start_first_round TTT_NAMED(start_first_round)
#define start_round TTT_NAMED(start_round)
#define exchange TTT_NAMED(exchange)
#define send_messages TTT_NAMED(send_messages)
#define end_round TTT_NAMED(end_round)

/* Divided by 2 ** bits, and rounded. */
TTT_INLINE Vector shrunk(Vector vector, int bits) {
    return vector_scale(vector, vector_of((int16_t)(1 << (15 - bits))));
}

TTT_INLINE Vector activated(Vector sums) {
    Vector rectified = vector_max(shrunk(sums, TTT_SUM_BITS - TTT_ACTIVATION_BITS), vector_of(0));
    return vector_min(rectified, vector_of(TTT_MAX_ACTIVATION));
}

TTT_INLINE Vector add_rows(Vector sums, const int16_t* one, const int16_t* other) {
    return vector_add(sums, vector_add(vector_load(one), vector_load(other)));
}

TTT_INLINE void add_into(int16_t* sums, Vector vector) {
    vector_store(sums, vector_add(vector_load(sums), vector));
}

/* One output vector of a dense layer with `count` input vectors. */
TTT_INLINE Vector dense_layer(
    const ttt_Activations* inputs, int count, const ttt_Matrix* matrices, Vector bias) {
    Vector sums = bias;
    for (int i = 0; i < count; i++) sums = vector_add(sums, vector_dense(inputs[i], matrices[i]));
    return sums;
}

TTT_INLINE Vector cell_vector(const ttt_Parameters* weights, ttt_Cell cell) {
    return activated(add_rows(
        vector_of(0), weights->by_profile[0][cell.profiles[0]].cell,
        weights->by_profile[1][cell.profiles[1]].cell));
}

TTT_INLINE void pool_cells(const ttt_Parameters* weights, const ttt_Graph* graph, ttt_Pass* pass) {
    Vector sum = vector_of(0);
    for (int i = 0; i < graph->cell_count; i++)
        sum = vector_add(sum, cell_vector(weights, graph->cells[i]));
    for (int i = 0; i < graph->node_count; i++)
        sum = vector_add(sum, cell_vector(weights, graph->nodes[i].cell));
    vector_store_bytes(pass->pooled[0], shrunk(sum, TTT_CELL_SUM_BITS));
}

/* Look up each node's own sums, and its message along each of its lines. */
TTT_INLINE void start_first_round(
    const ttt_Parameters* weights, const ttt_Graph* graph, ttt_Pass* pass) {
    for (int i = 0, count = graph->node_count; i < count; i++) {
        const ttt_Node* node = &graph->nodes[i];
        const int own = node->cell.profiles[0], other = node->cell.profiles[1];
        Vector sums = add_rows(
            vector_load(weights->node_by_margins[node->margins]), weights->by_profile[0][own].node,
            weights->by_profile[1][other].node);
        Vector base = add_rows(
            vector_of(0), weights->by_profile[0][own].message,
            weights->by_profile[1][other].message);
        TTT_UNROLL
        for (int direction = 0; direction < 4; direction++) {
            const int own_line = node->lines[direction][0], other_line = node->lines[direction][1];
            const int16_t* by_pair =
                weights->message_by_pair[direction / 2][node->pairs[direction]];
            Vector message = add_rows(
                vector_add(base, vector_load(by_pair)), weights->by_line[0][own_line].message,
                weights->by_line[1][other_line].message);
            message = vector_max(message, vector_of(0));
            vector_store(pass->messages[4 * i + direction], message);
            Vector kept = vector_scale(message, vector_load(weights->own_taps[direction / 2]));
            sums = add_rows(
                vector_add(sums, kept), weights->by_line[0][own_line].node,
                weights->by_line[1][other_line].node);
        }
        vector_store(pass->sums[i], sums);
    }
}

/* Work out each node's own sums and its message from its vector of the round before. */
TTT_INLINE void start_round(
    const ttt_Parameters* weights, const ttt_Graph* graph, int before, ttt_Pass* pass) {
    const ttt_Activations* nodes = (const ttt_Activations*)pass->nodes[before];
    const ttt_Activations* pooled = (const ttt_Activations*)pass->pooled;
    Vector context = vector_dense(pooled[0], weights->context[before][0]);
    context = dense_layer(pooled + 1 + 2 * before, 2, weights->context[before] + 1, context);
    for (int i = 0, count = graph->node_count; i < count; i++) {
        const int kind = graph->nodes[i].kind;
        Vector own = vector_add(context, vector_load(weights->node_bias[before][kind]));
        Vector message = vector_load(weights->message_bias[before][kind]);
        own = dense_layer(nodes + i, 1, &weights->node[before][kind], own);
        message = dense_layer(nodes + i, 1, &weights->message[before][kind], message);
        vector_store(pass->sums[i], own);
        vector_store(pass->messages[i], message);
    }
}

TTT_INLINE void exchange(const ttt_Link* link, const ttt_Row* taps, int is_first, ttt_Pass* pass) {
    const size_t one = link->nodes[0], other = link->nodes[1], stride = is_first ? 4 : 1;
    ttt_Row* messages = pass->messages + (is_first ? link->direction : 0);
    Vector tap = vector_load(taps[link->kind]);
    Vector from_one = vector_scale(vector_load(messages[stride * one]), tap);
    Vector from_other = vector_scale(vector_load(messages[stride * other]), tap);
    add_into(pass->sums[one], from_other);
    add_into(pass->sums[other], from_one);
}

/* Links that follow each other mostly share a node, so each would wait for the last one's store.
   The list is therefore cut into strands, which take turns. */
TTT_INLINE void send_messages(
    const ttt_Graph* graph, const ttt_Row* taps, int is_first, ttt_Pass* pass) {
    enum { STRANDS = 8 };
    const size_t count = graph->link_count, length = count / STRANDS;
    for (size_t i = 0; i < length; i++) {
        TTT_UNROLL
        for (size_t strand = 0; strand < STRANDS; strand++)
            exchange(&graph->links[strand * length + i], taps, is_first, pass);
    }
    for (size_t i = STRANDS * length; i < count; i++)
        exchange(&graph->links[i], taps, is_first, pass);
}

/* Activate the nodes, and pool them. */
TTT_INLINE void end_round(int count, int round, ttt_Pass* pass) {
    Vector sum = vector_of(0), largest = vector_of(0);
    for (int i = 0; i < count; i++) {
        Vector node = activated(vector_load(pass->sums[i]));
        vector_store_bytes(pass->nodes[round][i], node);
        sum = vector_add(sum, node);
        largest = vector_max(largest, node);
    }
    vector_store_bytes(pass->pooled[1 + 2 * round], shrunk(sum, TTT_NODE_SUM_BITS));
    vector_store_bytes(pass->pooled[2 + 2 * round], largest);
}

/* Run the network. `outcomes` are in the unit of a sum. */
TTT_ENTRY void TTT_NAMED(evaluate)(
    const ttt_Parameters* weights, const ttt_Graph* graph, ttt_Pass* pass, int32_t* outcomes) {
    pool_cells(weights, graph, pass);
    start_first_round(weights, graph, pass);
    send_messages(graph, weights->taps[0], 1, pass);
    end_round(graph->node_count, 0, pass);
    for (int round = 1; round < TTT_ROUNDS; round++) {
        start_round(weights, graph, round - 1, pass);
        send_messages(graph, weights->taps[round], 0, pass);
        end_round(graph->node_count, round, pass);
    }
    Vector last[TTT_SUMMARY_VECTORS + 1];
    for (int i = 0; i < TTT_SUMMARY_VECTORS; i++) {
        last[i] = activated(dense_layer(
            (const ttt_Activations*)pass->pooled, TTT_POOLED_VECTORS, weights->summary[i],
            vector_load(weights->summary_bias[i])));
        vector_store_bytes(pass->summary[i], last[i]);
    }
    last[TTT_SUMMARY_VECTORS] = activated(dense_layer(
        (const ttt_Activations*)pass->summary, TTT_SUMMARY_VECTORS, weights->hidden,
        vector_load(weights->hidden_bias)));
    for (int i = 0; i < TTT_OUTCOMES; i++) {
        int32_t logit = vector_dot(last, weights->outcome[i], TTT_SUMMARY_VECTORS + 1);
        outcomes[i] = (logit >> TTT_ACTIVATION_BITS) + weights->outcome_bias[i];
    }
}

/* After a pass: how well each move fits what the position asks for, in the unit of a sum. */
TTT_ENTRY void TTT_NAMED(rate_moves)(
    const ttt_Parameters* weights, const ttt_Pass* pass, const ttt_Move* moves, int count,
    int32_t* priors) {
    ttt_Row queries[1 + TTT_ROUNDS];
    for (int i = 0; i < 1 + TTT_ROUNDS; i++) {
        Vector query = dense_layer(
            pass->summary, TTT_SUMMARY_VECTORS, weights->query[i],
            vector_load(weights->query_bias[i]));
        vector_store(queries[i], query);
    }
    for (int i = 0; i < count; i++) {
        const ttt_Move move = moves[i];
        Vector vectors[1 + TTT_ROUNDS] = {cell_vector(weights, move.cell)};
        int32_t fit;
        if (move.node < 0) {
            fit = vector_dot(vectors, (const ttt_Row*)queries, 1);
        } else {
            for (int round = 0; round < TTT_ROUNDS; round++)
                vectors[1 + round] = vector_load_bytes(pass->nodes[round][move.node]);
            fit = vector_dot(vectors, (const ttt_Row*)queries, 1 + TTT_ROUNDS);
        }
        priors[i] = (fit >> TTT_ACTIVATION_BITS) +
                    weights->prior_by_distance[0][move.distances[0]] +
                    weights->prior_by_distance[1][move.distances[1]];
    }
}

static const ttt_Layers TTT_NAMED(layers) = {
    TTT_INSTRUCTIONS, TTT_NAMED(evaluate), TTT_NAMED(rate_moves)};

#undef shrunk
#undef activated
#undef add_rows
#undef add_into
#undef dense_layer
#undef cell_vector
#undef pool_cells
#undef start_first_round
#undef start_round
#undef exchange
#undef send_messages
#undef end_round
#undef TTT_INSTRUCTIONS
#undef TTT_NAMED
#undef TTT_INLINE
#undef TTT_ENTRY
