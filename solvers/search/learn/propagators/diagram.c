/* Keeps the edges of a diagram that are on some path, and strikes out each label that has none.
 *
 * An edge dies with its label, with the last edge into its start, or with the last edge out of its
 * end. An explanation follows those deaths back to the labels that began them. */
#include "../encoding/diagram.h"

/* Each edge is in three *bundles*. The death of a whole bundle is what kills others. */
typedef enum { OF_A_LABEL, INTO_A_NODE, OUT_OF_A_NODE, BUNDLE_TYPES } BundleType;

typedef struct {
    int first, size; /* where its edges are listed */
    int alive;
    int stamp; /* of the last explanation that met it */
} Bundle;

typedef struct {
    int bundles[BUNDLE_TYPES];
    int killer; /* a bundle, or ALIVE */
} Member;

enum { ALIVE = -1 };

typedef struct {
    Propagator propagator;
    Literals labels;
    int nodes;
    Bundle *bundles; /* those of the labels, then two for each node: in, and out */
    int *listed;
    Member *members; /* for each edge */
    int *dead;       /* the edges in the order of their deaths */
    int dead_count;
    int64_t
        truly_dead; /* backtracking lowers this, and the others are revived before the next run */
    Ints struck;    /* the labels that have become false */
    int *queue, stamp; /* for explanations */
} Paths;

static bool wake(Engine *engine, void *self, int64_t label, int64_t rise) {
    Paths *paths = self;
    if (paths->dead_count == paths->truly_dead && !paths->bundles[label].alive) return false;
    push(engine->arena, paths->struck, (int)label);
    return true;
}

static void kill_all(Paths *paths, int index, int killer) {
    const Bundle *bundle = &paths->bundles[index];
    for (const int *edge = paths->listed + bundle->first, *end = edge + bundle->size; edge < end;
         edge++) {
        if (paths->members[*edge].killer != ALIVE) continue;
        paths->members[*edge].killer = killer;
        paths->dead[paths->dead_count++] = *edge;
        for (int type = 0; type < BUNDLE_TYPES; type++)
            paths->bundles[paths->members[*edge].bundles[type]].alive--;
    }
}

static bool spread_deaths(Engine *engine, Paths *paths) {
    for (int64_t done = paths->truly_dead; done < paths->dead_count; done++) {
        const int *bundles = paths->members[paths->dead[done]].bundles;
        int label = bundles[OF_A_LABEL], in = bundles[INTO_A_NODE], out = bundles[OUT_OF_A_NODE];
        if (!paths->bundles[label].alive &&
            !infer(engine, negation(paths->labels.items[label]), (Note){.item = label}))
            return false;
        if (!paths->bundles[in].alive && paths->bundles[in + 1].alive) kill_all(paths, in + 1, in);
        if (!paths->bundles[out].alive && paths->bundles[out - 1].alive)
            kill_all(paths, out - 1, out);
    }
    return true;
}

static bool propagate_diagram(Engine *engine, void *self) {
    Paths *paths = self;
    while (paths->dead_count > paths->truly_dead) {
        Member *member = &paths->members[paths->dead[--paths->dead_count]];
        member->killer = ALIVE;
        for (int type = 0; type < BUNDLE_TYPES; type++)
            paths->bundles[member->bundles[type]].alive++;
    }
    for_each(label, paths->struck)
        if (paths->bundles[*label].alive && is_false(engine, paths->labels.items[*label]))
            kill_all(paths, *label, *label);
    paths->struck.size = 0;
    bool is_sound = spread_deaths(engine, paths);
    engine->work += paths->dead_count - paths->truly_dead;
    set_until_backtrack(engine, &paths->truly_dead, paths->dead_count);
    return is_sound;
}

/* It goes outwards from the label, and passes over each edge whose label is blamed already. */
static void explain(Engine *engine, void *self, Note note, int64_t bound) {
    Paths *paths = self;
    if (paths->stamp == INT32_MAX)
        for (int i = paths->stamp = 0; i < paths->labels.size + 2 * paths->nodes; i++)
            paths->bundles[i].stamp = 0;
    int stamp = ++paths->stamp, queued = 1;
    paths->queue[0] = note.item;
    for (int done = 0; done < queued; done++) {
        const Bundle *bundle = &paths->bundles[paths->queue[done]];
        for (const int *edge = paths->listed + bundle->first, *end = edge + bundle->size;
             edge < end; edge++) {
            const Member *member = &paths->members[*edge];
            Bundle *killer = &paths->bundles[member->killer];
            if (killer->stamp == stamp ||
                paths->bundles[member->bundles[OF_A_LABEL]].stamp == stamp)
                continue;
            killer->stamp = stamp;
            if (member->killer < paths->labels.size)
                blame(engine, negation(paths->labels.items[member->killer]));
            else
                paths->queue[queued++] = member->killer;
        }
    }
    engine->work += queued;
}

void add_diagram(Encoder *encoder, Diagram diagram) {
    Arena *arena = encoder->arena;
    Paths *paths = new_propagator(encoder, Paths, wake, propagate_diagram, explain, .cost = CHEAP);
    int labels = diagram.labels.size, bundles = labels + 2 * diagram.nodes,
        edges = diagram.edges.size;
    paths->labels = (Literals){new_copy(arena, diagram.labels.items, labels), labels, labels};
    paths->nodes = diagram.nodes;
    paths->bundles = new_zeros(arena, Bundle, bundles);
    paths->queue = new_array(arena, int, bundles);
    paths->listed = new_array(arena, int, (size_t)BUNDLE_TYPES *edges);
    paths->members = new_array(arena, Member, edges);
    paths->dead = new_array(arena, int, edges);
    for (int i = 0; i < edges; i++) {
        Edge edge = diagram.edges.items[i];
        paths->members[i] =
            (Member){{edge.label, labels + 2 * edge.to, labels + 2 * edge.from + 1}, ALIVE};
        for (int type = 0; type < BUNDLE_TYPES; type++)
            paths->bundles[paths->members[i].bundles[type]].size++;
    }
    for (int i = 1; i < bundles; i++)
        paths->bundles[i].first = paths->bundles[i - 1].first + paths->bundles[i - 1].size;
    for (int i = 0; i < edges; i++) {
        for (int type = 0; type < BUNDLE_TYPES; type++) {
            Bundle *bundle = &paths->bundles[paths->members[i].bundles[type]];
            paths->listed[bundle->first + bundle->alive++] = i;
        }
    }
    for (int label = 0; label < labels; label++) {
        if (!paths->bundles[label].size) clause_of(encoder, negation(diagram.labels.items[label]));
        wake_when_true(encoder, paths, negation(diagram.labels.items[label]), label);
    }
}
