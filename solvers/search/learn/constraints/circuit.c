/* The successors form one cycle, and each node that is off it has a *loop*: an arc to itself.
 *
 * Groups give each node one arc in and one arc out, so the true arcs form paths and cycles. A path
 * may not close while a node outside it must be visited, and a closed cycle gives every other node
 * its loop. A second propagator does the same for the nodes that no open arcs lead to. */
#include "../encoding/encoding.h"

typedef struct {
    Ints successors;
    int64_t first;
    bool may_be_empty;
} Circuit;

typedef struct {
    int count;
    Literal *arcs; /* for each node in turn, the literal of its arc to each node */
} Graph;

static inline Literal arc(Graph graph, int from, int to) {
    return graph.arcs[(size_t)from * graph.count + to];
}

static inline Literal loop(Graph graph, int node) { return arc(graph, node, node); }

typedef struct {
    Propagator propagator;
    Graph graph;
    int *next, *previous; /* for each node, along its arc that last became true */
    int *path_of;         /* room for each node's path, by the first node of that */
} Paths;

enum { KEEP_OPEN, LEAVE_OFF };
enum { NO_NODE = -1 };

/* The tag is the index of an arc that is true, or NO_NODE for a loop that is false. */
static bool note_arc(Engine *engine, void *self, int64_t tag, int64_t rise) {
    Paths *paths = self;
    if (tag == NO_NODE) return true;
    int from = (int)(tag / paths->graph.count), to = (int)(tag % paths->graph.count);
    paths->next[from] = to, paths->previous[to] = from;
    return true;
}

static inline bool goes_on(const Engine *engine, const Paths *paths, int node) {
    return paths->next[node] != node && is_true(engine, arc(paths->graph, node, paths->next[node]));
}

static bool keep_open(Engine *engine, Paths *paths, int first, int visited_in_all) {
    int last = first, visited = 0;
    for (;; last = paths->next[last]) {
        paths->path_of[last] = first;
        visited += is_false(engine, loop(paths->graph, last));
        if (!goes_on(engine, paths, last)) break;
    }
    return visited == visited_in_all ||
           infer(engine, negation(arc(paths->graph, last, first)), (Note){KEEP_OPEN, first, last});
}

static bool leave_others_off(Engine *engine, Paths *paths, int first) {
    for (int node = first; paths->path_of[node] != first; node = paths->next[node])
        paths->path_of[node] = first;
    for (int node = 0; node < paths->graph.count; node++)
        if (paths->path_of[node] != first &&
            !infer(engine, loop(paths->graph, node), (Note){LEAVE_OFF, first, first}))
            return false;
    return true;
}

/* It stops once it has made some literal true or false, so that the groups can catch up. */
static bool propagate_paths(Engine *engine, void *self) {
    Paths *paths = self;
    int count = paths->graph.count, visited = 0, assigned = engine->assigned;
    for (int node = 0; node < count; node++) {
        paths->path_of[node] = NO_NODE;
        visited += is_false(engine, loop(paths->graph, node));
    }
    engine->work += 2 * count;
    for (int node = 0; node < count && engine->assigned == assigned; node++) {
        int before = paths->previous[node];
        bool is_first = before == node || !is_true(engine, arc(paths->graph, before, node));
        if (is_first && goes_on(engine, paths, node) && !keep_open(engine, paths, node, visited))
            return false;
    }
    if (engine->assigned > assigned) return make_due(engine, self), true;
    for (int node = 0; node < count; node++)
        if (paths->path_of[node] == NO_NODE && goes_on(engine, paths, node))
            return leave_others_off(engine, paths, node);
    return true;
}

static void explain_path(Engine *engine, void *self, Note note, int64_t bound) {
    Paths *paths = self;
    Graph graph = paths->graph;
    memset(paths->path_of, NO_NODE, graph.count * sizeof(int));
    int node = paths->path_of[note.item] = note.item;
    do {
        int to = 0;
        while (!was_true(engine, arc(graph, node, to))) to++;
        blame(engine, arc(graph, node, to));
        paths->path_of[node = to] = note.item;
    } while (node != note.number);
    if (note.rule == LEAVE_OFF) return;
    Literal earliest = UNMADE;
    for (node = 0; node < graph.count; node++) {
        Literal is_visited = negation(loop(graph, node));
        if (paths->path_of[node] == NO_NODE && was_true(engine, is_visited) &&
            (earliest == UNMADE ||
             assignment_of(engine, is_visited)->time < assignment_of(engine, earliest)->time))
            earliest = is_visited;
    }
    blame(engine, earliest);
}

typedef struct {
    Propagator propagator;
    Graph graph;
    int *nodes;  /* those that have been reached come first */
    int *parent; /* for each node, the one that it was reached from; itself if it was not */
} Reach;

/* The tag is the index of an arc that is false. Only a loop, or an arc that was used, matters. */
static bool lose_arc(Engine *engine, void *self, int64_t tag, int64_t rise) {
    const Reach *reach = self;
    int from = (int)(tag / reach->graph.count), to = (int)(tag % reach->graph.count);
    return reach->parent[to] == from || reach->parent[to] == to;
}

static bool propagate_reach(Engine *engine, void *self) {
    Reach *reach = self;
    Graph graph = reach->graph;
    int *nodes = reach->nodes, root = 0, reached = 1;
    for (int node = 0; node < graph.count; node++) nodes[node] = reach->parent[node] = node;
    while (root < graph.count && !is_false(engine, loop(graph, root))) root++;
    if (root == graph.count) return true;
    nodes[0] = root, nodes[root] = 0, reach->parent[root] = NO_NODE;
    for (int done = 0; done < reached; done++) {
        engine->work += graph.count - reached;
        for (int i = reached; i < graph.count; i++) {
            int node = nodes[i];
            if (is_false(engine, arc(graph, nodes[done], node))) continue;
            reach->parent[node] = nodes[done];
            nodes[i] = nodes[reached], nodes[reached++] = node;
        }
    }
    int open = reached;
    while (open < graph.count && is_true(engine, loop(graph, nodes[open]))) open++;
    if (open == graph.count) return true;
    start_explanation(engine);
    blame(engine, negation(loop(graph, root)));
    for (int i = 0; i < reached; i++)
        for (int j = reached; j < graph.count; j++)
            if (arc(graph, nodes[i], nodes[j]) != NEVER)
                blame(engine, negation(arc(graph, nodes[i], nodes[j])));
    Note note = keep_explanation(engine);
    for (; open < graph.count; open++)
        if (!infer(engine, loop(graph, nodes[open]), note)) return false;
    return true;
}

static void add_propagators(Encoder *encoder, Graph graph) {
    Paths *paths =
        new_propagator(encoder, Paths, note_arc, propagate_paths, explain_path, .cost = CHEAP);
    Reach *reach =
        new_propagator(encoder, Reach, lose_arc, propagate_reach, recall, .cost = COSTLIEST);
    paths->graph = reach->graph = graph;
    int **arrays[] = {&paths->next, &paths->previous, &paths->path_of, &reach->nodes,
                      &reach->parent};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        *arrays[i] = new_zeros(encoder->arena, int, graph.count);
    for (int from = 0; from < graph.count; from++) {
        for (int to = 0; to < graph.count; to++) {
            int64_t index = (int64_t)from * graph.count + to;
            wake_when_true(encoder, paths, graph.arcs[index] ^ (from == to),
                           from == to ? NO_NODE : index);
            if (graph.arcs[index] != NEVER)
                wake_when_true(encoder, reach, negation(graph.arcs[index]), index);
        }
    }
}

static void narrow(Encoder *encoder, const void *constraint) {
    const Circuit *circuit = constraint;
    for_each(variable, circuit->successors)
        keep_between(encoder, integer(encoder, *variable), circuit->first,
                     circuit->first + circuit->successors.size - 1);
}

static void post(Encoder *encoder, const void *constraint) {
    const Circuit *circuit = constraint;
    int count = circuit->successors.size;
    spend(encoder, (int64_t)count * count);
    Graph graph = {count, new_array(encoder->arena, Literal, (size_t)count * count)};
    for (int from = 0; from < count; from++)
        for (int to = 0; to < count; to++)
            graph.arcs[(size_t)from * count + to] = equals(
                encoder, integer(encoder, circuit->successors.items[from]), circuit->first + to);
    Literal *literals = new_array(encoder->scratch, Literal, count);
    for (int to = 0; to < count; to++) {
        for (int from = 0; from < count; from++) literals[from] = arc(graph, from, to);
        add_group(encoder, literals, count, true);
    }
    for (int node = 0; node < count; node++) literals[node] = negation(loop(graph, node));
    if (!circuit->may_be_empty) add_clause(encoder, literals, count);
    add_propagators(encoder, graph);
}

const Kind CIRCUIT = {
    .layout = {"Circuit",
               sizeof(Circuit),
               {FIELD(Circuit, successors, VARIABLES), FIELD(Circuit, first, A_NUMBER),
                FIELD(Circuit, may_be_empty, A_TRUTH)}},
    .narrow = narrow,
    .post = post,
};
