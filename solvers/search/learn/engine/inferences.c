/* What propagators infer: turning it into bounds and conflicts, and asking for its explanation. */
#include "propagator.h"

/* Constraints can take turns to raise a wide side by 1, and each raise takes memory. */
enum { MOST_REPEATS = 1000 };

static void explain_now(Engine *engine, Note note, int64_t bound) {
    start_explanation(engine);
    engine->explained_time = engine->assigned;
    engine->running->explain(engine, engine->running, note, bound);
}

/* The running propagator has inferred a literal that is false. */
bool refute(Engine *engine, Literal literal, Note note) {
    explain_now(engine, note, NO_BOUND);
    blame(engine, negation(literal));
    return conflict_as_explained(engine);
}

static bool is_creeping(const Engine *engine, int side) {
    int latest = engine->sides[side].latest;
    return latest && engine->bounds[latest].repeats >= MOST_REPEATS &&
           engine->assignments[latest].level == engine->level;
}

/* The running propagator has inferred a bound that is news. */
bool push_up(Engine *engine, View view, int64_t value, Note note) {
    int64_t ceiling = highest(engine, view);
    if (value <= ceiling)
        return is_creeping(engine, view.side) || raise_side(engine, view.side, value - view.offset,
                                                            record(engine, note, view.offset));
    explain_now(engine, note, ceiling + 1);
    blame_at_most(engine, view, ceiling);
    return conflict_as_explained(engine);
}

/* A raise may have jumped over a gap in the domain, which the propagator knows nothing of. */
static int64_t weakest_form(const Side *side, bool is_negated, int64_t bound) {
    if (!side->has_gaps) return bound;
    Domain values = side->x->values;
    return is_negated ? values.least - round_up(values, values.least - bound + 1) + 1
                      : round_down(values, values.least + bound - 1) - values.least + 1;
}

/* If the literal is that of a raise, explain only that its side is at least `bound`. */
void explain_inference(Engine *engine, Literal literal, int64_t bound) {
    const Assignment *assignment = assignment_of(engine, literal);
    const Inference *inference = &engine->inferences.items[detail_of(assignment->reason)];
    if (bound != NO_BOUND) {
        int side = engine->bounds[boolean_of(literal)].side;
        bound = weakest_form(&engine->sides[side], side & 1, bound) + inference->offset;
    }
    engine->explained_time = assignment->time;
    int64_t before = engine->work + engine->explanations.size;
    inference->by->explain(engine, inference->by, inference->note, bound);
    inference->by->explaining_work = (int)(engine->work + engine->explanations.size - before);
}

/* The note's `item` and `number` say where it is kept. Its `rule` is free for the propagator. */
Note keep_explanation(Engine *engine) {
    if (!engine->level) return (Note){0};
    Note note = {.item = engine->kept_causes.size, .number = engine->explanations.size};
    for_each(each, engine->explanations)
        push(engine->arena, engine->kept_causes,
             *each < 0 ? engine->blamed_bounds.items[~*each] : (Cause){*each, NO_BOUND});
    return note;
}

void recall(Engine *engine, void *self, Note note, int64_t bound) {
    for (int i = 0; i < note.number; i++) {
        Cause cause = engine->kept_causes.items[note.item + i];
        if (cause.bound != NO_BOUND) {
            push(engine->arena, engine->blamed_bounds, cause);
            cause.literal = ~(engine->blamed_bounds.size - 1);
        }
        push(engine->arena, engine->explanations, cause.literal);
    }
}
