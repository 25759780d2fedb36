/* An automaton accepts the values of the variables. It is unrolled into a diagram, with a layer for
 * each variable. Values that every state treats alike form a *class*, and share their edges. */
#include "../encoding/diagram.h"

typedef struct {
    Ints variables;
    Rows transitions; /* a state, the value that is read, and the next state */
    int64_t start;
    Numbers accepting;
} Regular;

/* A transition, with its states numbered from 0. */
typedef struct {
    int64_t value;
    int from, to;
} Move;

typedef struct {
    const Move *moves; /* those of one of its values */
    int size;
    Numbers values;
} Class;

typedef struct {
    Lookup numbers; /* of the states; the start is 0 */
    Vector(Class) classes;
    Vector(Edge) *leaving; /* for each state, its moves with their classes as labels */
} Automaton;

static int number_of(Encoder *encoder, Automaton *automaton, int64_t state) {
    int *number = look_up(encoder->scratch, &automaton->numbers, state, 0);
    return *number == UNMADE ? *number = automaton->numbers.size - 1 : *number;
}

static int by_states(const Move *a, const Move *b) {
    return order_of(a->from, b->from) ?: order_of(a->to, b->to);
}

static int by_value(const void *a, const void *b) {
    return order_of(((const Move *)a)->value, ((const Move *)b)->value) ?: by_states(a, b);
}

/* Put the value of these moves in a class. A hash of the moves finds the one that it may fit. */
static void classify(Encoder *encoder, Automaton *automaton, Lookup *by_hash, const Move *moves,
                     int size) {
    uint64_t hash = 0;
    for (int i = 0; i < size; i++) hash = (hash * 1000003 + moves[i].from) * 1000003 + moves[i].to;
    int *known = look_up(encoder->scratch, by_hash, (int64_t)hash, size), same = 0;
    while (*known != UNMADE && same < size &&
           !by_states(&moves[same], &automaton->classes.items[*known].moves[same]))
        same++;
    if (same < size) {
        *known = automaton->classes.size;
        push(encoder->scratch, automaton->classes, (Class){moves, size, {0}});
    }
    push(encoder->scratch, automaton->classes.items[*known].values, moves->value);
}

static Automaton read_automaton(Encoder *encoder, const Regular *regular) {
    Automaton automaton = {0};
    number_of(encoder, &automaton, regular->start);
    Vector(Move) moves = {0};
    spend(encoder, regular->transitions.count);
    for (int i = 0; i < regular->transitions.count; i++) {
        const int64_t *row = regular->transitions.items + 3 * (size_t)i;
        int from = number_of(encoder, &automaton, row[0]);
        push(encoder->scratch, moves, (Move){row[1], from, number_of(encoder, &automaton, row[2])});
    }
    sort(moves, by_value);
    Lookup by_hash = {0};
    for (int first = 0, end = 0; first < moves.size; first = end) {
        while (end < moves.size && moves.items[end].value == moves.items[first].value) end++;
        classify(encoder, &automaton, &by_hash, moves.items + first, end - first);
    }
    for_each(state, regular->accepting) number_of(encoder, &automaton, *state);
    automaton.leaving =
        new_zeros(encoder->scratch, __typeof__(*automaton.leaving), automaton.numbers.size);
    for (int i = 0; i < automaton.classes.size; i++)
        for (const Move *move = automaton.classes.items[i].moves;
             move < automaton.classes.items[i].moves + automaton.classes.items[i].size; move++)
            push(encoder->scratch, automaton.leaving[move->from], (Edge){move->from, move->to, i});
    return automaton;
}

/* A literal for "the variable has one of these values", which are in ascending order. */
static Literal is_among(Encoder *encoder, Integer *x, Numbers values) {
    Literals group = {0};
    for_each(value, values)
        if (has_value(x->values, *value)) push(encoder->scratch, group, equals(encoder, x, *value));
    if (group.size == x->values.size) return ALWAYS;
    if (group.size < 2) return group.size ? group.items[0] : NEVER;
    Literals others = {0};
    for (int64_t position = 0; position < x->values.size; position++)
        if (!has_value(list_of(values.items, values.size), value_at(x->values, position)))
            push(encoder->scratch, others, equals_at(encoder, x, position));
    if (others.size == 1) return negation(others.items[0]);
    Literal among = new_booleans(encoder, 1);
    push(encoder->scratch, group, negation(among));
    push(encoder->scratch, others, among);
    add_group(encoder, group.items, group.size, true);
    add_group(encoder, others.items, others.size, true);
    return among;
}

/* Return the states of the nodes. `node_of` is left with the last layer's node for each state. */
static Ints unroll(Encoder *encoder, const Regular *regular, const Automaton *automaton,
                   Diagram *diagram, int *layer_start) {
    Ints states = {0};
    push(encoder->scratch, states, 0);
    int *node_of = new_zeros(encoder->scratch, int, automaton->numbers.size);
    for_each(variable, regular->variables) {
        int first_label = diagram->labels.size, layer_end = states.size,
            edges_before = diagram->edges.size;
        for_each(class, automaton->classes)
            push(encoder->scratch, diagram->labels,
                 is_among(encoder, integer(encoder, *variable), class->values));
        for (int node = *layer_start; node < layer_end; node++) {
            for_each(move, automaton->leaving[states.items[node]]) {
                if (diagram->labels.items[first_label + move->label] == NEVER) continue;
                if (node_of[move->to] < layer_end) {
                    node_of[move->to] = states.size;
                    push(encoder->scratch, states, move->to);
                }
                push(encoder->scratch, diagram->edges,
                     (Edge){node, node_of[move->to], first_label + move->label});
            }
        }
        *layer_start = layer_end;
        spend(encoder, automaton->classes.size + diagram->edges.size - edges_before);
    }
    return states;
}

/* Keep only the edges that lead to a useful node, and number the nodes that are left. The useful
 * nodes of the last layer all have the number 0, and the others have UNMADE. */
static void prune(Diagram *diagram, int *numbers) {
    Edge *end = diagram->edges.items + diagram->edges.size, *kept = end;
    diagram->nodes = 1;
    for (int i = diagram->edges.size - 1; i >= 0; i--) {
        Edge edge = diagram->edges.items[i];
        if (numbers[edge.to] == UNMADE) continue;
        if (numbers[edge.from] == UNMADE) numbers[edge.from] = diagram->nodes++;
        *--kept = (Edge){numbers[edge.from], numbers[edge.to], edge.label};
    }
    diagram->edges.items = kept, diagram->edges.size = (int)(end - kept);
}

static void narrow(Encoder *encoder, const void *constraint) {
    const Regular *regular = constraint;
    Lookup seen = {0};
    Numbers alphabet = {0};
    for (int i = 0; i < regular->transitions.count; i++) {
        int64_t value = regular->transitions.items[3 * (size_t)i + 1];
        look_up(encoder->scratch, &seen, value, 0);
        if (seen.size > alphabet.size) push(encoder->scratch, alphabet, value);
    }
    keep_listed(encoder, regular->variables.items, regular->variables.size, alphabet);
}

static void post(Encoder *encoder, const void *constraint) {
    const Regular *regular = constraint;
    Automaton automaton = read_automaton(encoder, regular);
    bool *accepts = new_zeros(encoder->scratch, bool, automaton.numbers.size);
    for_each(state, regular->accepting) accepts[number_of(encoder, &automaton, *state)] = true;
    Diagram diagram = {0};
    int last_layer = 0;
    Ints states = unroll(encoder, regular, &automaton, &diagram, &last_layer);
    int *numbers = new_array(encoder->scratch, int, states.size);
    for (int node = 0; node < states.size; node++)
        numbers[node] = node >= last_layer && accepts[states.items[node]] ? 0 : UNMADE;
    if (diagram.edges.size) prune(&diagram, numbers);
    if (numbers[0] == UNMADE) return clause_of(encoder, NEVER);
    if (diagram.edges.size) add_diagram(encoder, diagram);
}

const Kind REGULAR = {
    .layout = {"Regular",
               sizeof(Regular),
               {FIELD(Regular, variables, VARIABLES), FIELD(Regular, transitions, NUMBER_ROWS),
                FIELD(Regular, start, A_NUMBER), FIELD(Regular, accepting, NUMBERS)}},
    .narrow = narrow,
    .post = post,
};
