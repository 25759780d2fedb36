/* What a propagator is, and all that it may ask of the engine. `constraints/product.c` is a short
 * one to start from.
 *
 * A propagator is a struct that begins with a `Propagator`. It *wakes* when something that it has
 * subscribed to happens, it *propagates* when its turn comes, and it *explains* an inference only
 * if a conflict comes to depend on that. Each runs once at the start.
 *
 * It must subscribe to every change that could make it fail, and it must fail if all its variables
 * are fixed to values that its constraint forbids. Anything more is a matter of speed. */
#pragma once

#include "engine.h"

struct Propagator {
    /* A literal has become true, or a side has risen by `rise`. Return whether there may be
     * something to infer. This must infer nothing itself. Without it, the answer is always yes. */
    bool (*wake)(Engine *engine, void *self, int64_t tag, int64_t rise);
    /* Call the `infer` functions below. Return false as soon as one of them does. */
    bool (*propagate)(Engine *engine, void *self);
    /* Call the `blame` functions on facts that held before the inference with this note, and that
     * imply it. If it raised a view, they need only imply that the view is at least `bound`. */
    void (*explain)(Engine *engine, void *self, Note note, int64_t bound);
    Cost cost;

    int explaining_work; /* what its latest explanation took */
    bool is_due;
    Propagator *next_due;
};

/* Inferring. These return false if what is inferred cannot be, which leaves a conflict. */

bool refute(Engine *engine, Literal literal, Note note);
bool push_up(Engine *engine, View view, int64_t value, Note note);

static inline Reason record(Engine *engine, Note note, int64_t offset) {
    if (!engine->level) return DECIDED;
    push(engine->arena, engine->inferences, (Inference){engine->running, note, offset});
    return reason(BY_PROPAGATOR, engine->inferences.size - 1);
}

static inline bool infer(Engine *engine, Literal literal, Note note) {
    if (is_false(engine, literal)) return refute(engine, literal, note);
    if (!is_true(engine, literal)) assign(engine, literal, record(engine, note, 0));
    return true;
}

/* The engine ignores this for a side that is creeping up in very many small steps, and leaves the
 * rest to the search. So a propagator must not wait for the bound to move. */
static inline bool infer_at_least(Engine *engine, View view, int64_t value, Note note) {
    return value <= lowest(engine, view) || push_up(engine, view, value, note);
}

/* The `bound` that `explain` gets for this is the negation of an upper bound. */
static inline bool infer_at_most(Engine *engine, View view, int64_t value, Note note) {
    return infer_at_least(engine, negated(view), -value, note);
}

static inline bool fail(Engine *engine, Note note) { return refute(engine, NEVER, note); }

/* Explaining. `blame` and `blame_at_least` are in engine.h. */

static inline void blame_at_most(Engine *engine, View view, int64_t value) {
    blame_at_least(engine, negated(view), -value);
}

/* These three look back to the moment of the inference that is being explained. */
static inline bool was_true(const Engine *engine, Literal literal) {
    return is_true(engine, literal) &&
           assignment_of(engine, literal)->time < engine->explained_time;
}

static inline int64_t lowest_then(const Engine *engine, View view) {
    int64_t value = engine->lowest[view.side];
    for (int raise = engine->sides[view.side].latest;
         raise && engine->assignments[raise].time >= engine->explained_time;
         raise = engine->bounds[raise].earlier)
        value = engine->bounds[raise].before;
    return value + view.offset;
}

static inline int64_t highest_then(const Engine *engine, View view) {
    return -lowest_then(engine, negated(view));
}

/* A bound that holds at the root costs nothing to blame. */
static inline int64_t lowest_at_root(const Engine *engine, View view) {
    return engine->sides[view.side].at_root + view.offset;
}

static inline int64_t highest_at_root(const Engine *engine, View view) {
    return -lowest_at_root(engine, negated(view));
}

/* Where an explanation would be hard to find again, make it at once: call `start_explanation`,
 * blame, and infer with the note that `keep_explanation` returns. `explain` is then `recall`. */
Note keep_explanation(Engine *engine);
void recall(Engine *engine, void *self, Note note, int64_t bound);

/* Waking. */

static inline void make_due(Engine *engine, Propagator *propagator) {
    if (propagator->is_due) return;
    propagator->is_due = true;
    propagator->next_due = NULL;
    Queue *queue = &engine->queues[propagator->cost];
    *(queue->first ? &queue->last->next_due : &queue->first) = propagator;
    queue->last = propagator;
    engine->waiting |= 1u << propagator->cost;
}

static inline void wake_all(Engine *engine, Subscriptions subscriptions, int64_t rise) {
    for_each(each, subscriptions) {
        Propagator *propagator = each->propagator;
        if (!propagator->wake || propagator->wake(engine, propagator, each->tag, rise))
            make_due(engine, propagator);
    }
}
