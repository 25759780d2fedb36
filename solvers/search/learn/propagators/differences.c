/* Constraints of the form "if this literal is true, one view is at most another". They are the
 * edges of one graph on the sides, along which a raise spreads as in a search for longest paths. */
#include "../encoding/encoding.h"

/* How a side was last raised in the current run. */
typedef struct {
    int64_t run;
    int edge, times, depth;
    bool is_pending;
} Arrival;

typedef struct {
    Propagator propagator;
    Difference *edges; /* in the order of `from`; each constraint is here with its mirror image */
    int *starts;       /* for each side */
    Arrival *arrivals; /* for each side */
    Ints pending;      /* sides that have risen, and the complements of edges that now apply */
    int done;
    int64_t run;
} Differences;

enum { PUSH, RULE_OUT, CYCLE };

static bool wake(Engine *engine, void *self, int64_t tag, int64_t rise) {
    Differences *graph = self;
    if (tag < 0) {
        const Difference *edge = &graph->edges[~tag];
        if (engine->lowest[edge->from] + edge->gap <= engine->lowest[edge->to]) return false;
    } else if (graph->arrivals[tag].is_pending) {
        return true;
    } else {
        graph->arrivals[tag].is_pending = true;
    }
    push(engine->arena, graph->pending, (int)tag);
    return true;
}

/* Whether the edges that led to this one come round to it again, with gaps that add up to more than
 * 0. Such a cycle would raise its sides for ever. */
static bool closes_cycle(const Differences *graph, const Difference *last) {
    __int128 gain = last->gap;
    int side = last->from;
    for (int steps = graph->arrivals[side].depth; side != last->to; steps--) {
        if (!steps || graph->arrivals[side].run != graph->run) return false;
        const Difference *edge = &graph->edges[graph->arrivals[side].edge];
        gain += edge->gap, side = edge->from;
    }
    return gain > 0;
}

static bool follow(Engine *engine, Differences *graph, int index, int64_t bound) {
    const Difference *edge = &graph->edges[index];
    Arrival *here = &graph->arrivals[edge->to], *there = &graph->arrivals[edge->from];
    here->times = here->run == graph->run ? here->times + 1 : 1;
    bool is_time_to_look = here->times > 1 && !(here->times & (here->times - 1));
    if (is_time_to_look && closes_cycle(graph, edge)) return fail(engine, (Note){CYCLE, index, 0});
    here->depth = there->run == graph->run ? there->depth + 1 : 1;
    here->run = graph->run, here->edge = index;
    return push_up(engine, (View){edge->to, 0}, bound, (Note){PUSH, index, 0});
}

static inline bool relax(Engine *engine, Differences *graph, int index) {
    const Difference *edge = &graph->edges[index];
    int64_t bound = engine->lowest[edge->from] + edge->gap;
    if (is_true(engine, edge->condition))
        return bound <= engine->lowest[edge->to] || follow(engine, graph, index, bound);
    return bound <= -engine->lowest[edge->to ^ 1] ||
           infer(engine, negation(edge->condition), (Note){RULE_OUT, index, 0});
}

/* What a conflict leaves pending does no harm, since an edge may be relaxed at any time. */
static bool propagate_differences(Engine *engine, void *self) {
    Differences *graph = self;
    graph->run++;
    while (graph->done < graph->pending.size && engine->work < engine->next_check) {
        int next = graph->pending.items[graph->done++];
        if (next >= 0) graph->arrivals[next].is_pending = false;
        int first = next < 0 ? ~next : graph->starts[next];
        int end = next < 0 ? first + 1 : graph->starts[next + 1];
        engine->work += end - first;
        for (int index = first; index < end; index++)
            if (!relax(engine, graph, index)) return false;
    }
    graph->pending.size -= graph->done;
    memmove(graph->pending.items, graph->pending.items + graph->done,
            graph->pending.size * sizeof(int));
    graph->done = 0;
    if (graph->pending.size) make_due(engine, self);
    return true;
}

static void explain(Engine *engine, void *self, Note note, int64_t bound) {
    const Differences *graph = self;
    const Difference *edge = &graph->edges[note.item];
    View from = {edge->from, edge->gap}, to = {edge->to, 0};
    if (note.rule == RULE_OUT) {
        int64_t value = min(lowest_then(engine, from), highest_at_root(engine, to) + 1);
        blame_at_least(engine, from, value);
        blame_at_most(engine, to, value - 1);
        return;
    }
    blame(engine, edge->condition);
    if (note.rule == PUSH) return blame_at_least(engine, from, bound);
    while (edge->from != to.side) {
        edge = &graph->edges[graph->arrivals[edge->from].edge];
        blame(engine, edge->condition);
    }
}

/* The views must be less than 2 ** 62 apart. */
void require_order(Encoder *encoder, View low, View high, Literal condition) {
    if (condition == NEVER || most_of(encoder, low) <= least_of(encoder, high)) return;
    int64_t gap = low.offset - high.offset;
    if (low.side == high.side && gap <= 0) return;
    if (low.side == high.side || least_of(encoder, low) > most_of(encoder, high))
        return clause_of(encoder, negation(condition));
    spend(encoder, 2);
    if (condition != ALWAYS)
        push(encoder->arena, encoder->formula->orders,
             (Difference){low.side, high.side, condition, gap});
    push(encoder->arena, encoder->differences, (Difference){low.side, high.side, condition, gap});
    push(encoder->arena, encoder->differences,
         (Difference){high.side ^ 1, low.side ^ 1, condition, gap});
}

void finish_differences(Encoder *encoder) {
    if (!encoder->differences.size) return;
    Differences *graph = new_propagator(encoder, Differences, wake, propagate_differences, explain,
                                        .cost = CHEAPEST);
    int sides = 2 * encoder->formula->bounded.size, count = 0;
    int *starts = graph->starts = new_zeros(encoder->arena, int, sides + 1);
    graph->arrivals = new_zeros(encoder->arena, Arrival, sides);
    graph->edges = new_array(encoder->arena, Difference, encoder->differences.size);
    for_each(edge, encoder->differences) starts[edge->from]++;
    for (int side = 0; side <= sides; side++) {
        if (starts[side]) {
            wake_when_raised(encoder, graph, (View){side, 0}, side);
            graph->arrivals[side].is_pending = true;
            push(encoder->arena, graph->pending, side);
        }
        starts[side] = count += starts[side];
    }
    for_each(edge, encoder->differences) {
        int index = --starts[edge->from];
        graph->edges[index] = *edge;
        if (edge->condition != ALWAYS) wake_when_true(encoder, graph, edge->condition, ~index);
    }
}
