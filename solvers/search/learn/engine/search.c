/* The search: propagate, learn from each conflict, restart now and then, and otherwise decide. */
#include "engine.h"

enum { CONFLICTS_BEFORE_OVERLAPS = 4 }; /* Finding them would not pay on an easy problem. */
enum { CONFLICTS_BETWEEN_RESTARTS = 200, WORK_BETWEEN_CHECKS = 20000 };
enum { MOST_WORK_TO_START = 50000000 }; /* The rest is left to the search, which has a clock. */

/* The engine must be all zeros, but for its arena, its clock, its problem and its formula. */
void start(Engine *engine, uint64_t seed) {
    start_booleans(engine);
    engine->next_restart = CONFLICTS_BETWEEN_RESTARTS;
    plan_deletion(engine);
    blame(engine, ALWAYS); /* So that `explanations` is never NULL. */
    assign(engine, ALWAYS, DECIDED);

    start_groups(engine);
    start_bounds(engine);
    start_propagators(engine);
    start_clauses(engine);
    engine->next_check = MOST_WORK_TO_START;
    if (!engine->is_exhausted && !propagate(engine)) engine->is_exhausted = true;
    engine->next_check = 0;
    start_order(engine, seed);
}

/* A decision must follow. */
void open_level(Engine *engine) {
    engine->levels[engine->level++] = (Level){engine->assigned, engine->saved.size,
                                              engine->inferences.size, engine->kept_causes.size};
    engine->decisions++;
}

static void decide(Engine *engine, Literal literal) {
    open_level(engine);
    assign(engine, literal, DECIDED);
}

void backtrack(Engine *engine, int level) {
    if (engine->level <= level) return;
    Level kept = engine->levels[level];
    Groups groups = engine->groups;
    Order order = engine->order;
    signed char *values = engine->values;
    const Literal *trail = engine->trail;
    for (int time = engine->assigned - 1; time >= kept.trail; time--) {
        Literal literal = trail[time];
        int boolean = boolean_of(literal);
        for_each(in, needy_groups_of(&groups, negation(literal)))
            groups.open[group_of(*in)] |= bit_of(*in);
        values[literal_of(boolean)] = values[literal_of(boolean) + 1] = 0;
        order.phase[boolean] = literal & 1;
        if (order.place[boolean] >= 0) continue;
        if (order.place[boolean] == NOT_IN_HEAP)
            make_available(&engine->order, boolean);
        else
            undo_raise(engine, boolean);
    }
    while (engine->saved.size > kept.saved) {
        Saved saved = engine->saved.items[--engine->saved.size];
        *saved.place = saved.value;
    }
    engine->inferences.size = kept.inferences;
    engine->kept_causes.size = kept.kept_causes;
    engine->work += engine->assigned - kept.trail;
    engine->assigned = engine->groups_done = engine->clauses_done = engine->overlaps_done =
        kept.trail;
    engine->level = level;
    clear_queues(engine);
}

/* 1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8 and so on, counted from 1. */
static int64_t luby(int64_t index) {
    while (index & (index + 1)) index -= ((int64_t)1 << (63 - __builtin_clzll(index))) - 1;
    return (index + 1) / 2;
}

static void restart(Engine *engine) {
    backtrack(engine, 0);
    engine->restarts++;
    engine->next_restart =
        engine->conflicts + CONFLICTS_BETWEEN_RESTARTS * luby(engine->restarts + 1);
}

/* Go on from where the last search stopped, until every variable has a value. The assumption is the
 * first decision, so it must be ALWAYS unless the engine is at the root. */
Outcome search(Engine *engine, Literal assumption) {
    while (!engine->is_exhausted) {
        if (++engine->work + engine->assigned >= engine->next_check) {
            if (engine->clock.must_stop(engine->clock.context)) return STOPPED;
            engine->next_check = engine->work + engine->assigned + WORK_BETWEEN_CHECKS;
        }
        if (!propagate(engine)) {
            engine->conflicts++;
            learn_from_conflict(engine);
        } else if (engine->waiting) {
            continue; /* Propagation has paused for a look at the clock. */
        } else if (is_false(engine, assumption)) {
            return NONE_LEFT;
        } else if (!has_open_booleans(engine)) {
            if (!decide_some_integer(engine)) return FOUND;
        } else if (engine->conflicts >= CONFLICTS_BEFORE_OVERLAPS && !engine->overlaps.starts) {
            backtrack(engine, 0);
            start_overlaps(engine);
        } else if (engine->conflicts >= engine->next_deletion) {
            backtrack(engine, 0);
            delete_poor_clauses(engine);
        } else if (engine->conflicts >= engine->next_restart) {
            restart(engine);
        } else {
            decide(engine, is_true(engine, assumption) ? next_decision(engine) : assumption);
        }
    }
    return NONE_LEFT;
}
