/* The search: propagate, learn from each conflict, and otherwise decide. It goes in *rounds*, each
 * of which ends in a restart, and decides in a way of its own. */
#include "propagator.h"

enum { CONFLICTS_BEFORE_OVERLAPS = 4 }; /* Finding them would not pay on an easy problem. */
enum { CONFLICTS_IN_A_ROUND = 200, WORK_BETWEEN_CHECKS = 20000 };
enum { MOST_WORK_TO_START = 5000000 }; /* The rest is left to the search, which has a clock. */

/* The engine must be all zeros, but for its arena, its clock, its problem and its formula. */
void start(Engine *engine, uint64_t seed) {
    engine->random = seed;
    start_booleans(engine);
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
    start_order(engine);
}

/* A decision must follow. */
void open_level(Engine *engine) {
    engine->levels[engine->level++] = (Level){engine->assigned, engine->saved.size,
                                              engine->inferences.size, engine->kept_causes.size};
    engine->decisions++;
}

void decide(Engine *engine, Literal literal) {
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

static bool is_time_up(Engine *engine) {
    if (++engine->work + engine->assigned < engine->next_check) return false;
    engine->next_check = engine->work + engine->assigned + WORK_BETWEEN_CHECKS;
    return engine->clock.must_stop(engine->clock.context);
}

/* Return false if every variable has a value. */
static bool decide_next(Engine *engine, const Round *round) {
    if (round->decides && round->decides(engine, round->context)) return true;
    if (!has_open_booleans(engine)) return decide_some_integer(engine);
    decide(engine, next_decision(engine, round->follows_best));
    return true;
}

/* Go on from where the engine is, until it has a solution or the round is over. */
Outcome search_round(Engine *engine, Round *round) {
    int64_t extra_ran_at = -1; /* It runs once after each conflict and each decision. */
    while (!engine->is_exhausted) {
        if (is_time_up(engine)) return STOPPED;
        if (!propagate(engine)) {
            engine->conflicts++;
            if (!learn_from_conflict(engine, round->keeps ? 1 : 0)) return NONE_LEFT;
        } else if (engine->waiting) {
            continue; /* Propagation has paused for a look at the clock. */
        } else if (is_false(engine, round->assumption)) {
            return NONE_LEFT;
        } else if (engine->conflicts >= round->last_conflict || engine->work >= round->last_work) {
            return PAUSED;
        } else if (engine->conflicts >= CONFLICTS_BEFORE_OVERLAPS && !engine->overlaps.starts) {
            backtrack(engine, 0);
            start_overlaps(engine);
        } else if (engine->conflicts >= engine->next_deletion &&
                   (!round->keeps || !engine->level)) {
            backtrack(engine, 0);
            delete_poor_clauses(engine);
        } else if (round->extra && extra_ran_at != engine->conflicts + engine->decisions) {
            extra_ran_at = engine->conflicts + engine->decisions;
            make_due(engine, round->extra);
        } else if (round->keeps && engine->level <= 1 && round->keeps(engine, round->context)) {
            continue;
        } else if (!is_true(engine, round->assumption)) {
            decide(engine, round->assumption);
        } else if (!decide_next(engine, round)) {
            return FOUND;
        }
    }
    return NONE_LEFT;
}

/* A round that is over before its first decision. It ends as PAUSED if all is well. */
Outcome only_propagate(Engine *engine) { return search_round(engine, &(Round){0}); }

/* 1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8 and so on, counted from 1. */
static int64_t luby(int64_t index) {
    while (index & (index + 1)) index -= ((int64_t)1 << (63 - __builtin_clzll(index))) - 1;
    return (index + 1) / 2;
}

/* The round with this number, from 1, in a series whose lengths follow Luby's sequence. */
Round luby_round(const Engine *engine, int64_t number) {
    return (Round){.last_conflict = engine->conflicts + CONFLICTS_IN_A_ROUND * luby(number),
                   .last_work = INT64_MAX};
}

void restart(Engine *engine) {
    backtrack(engine, 0);
    engine->restarts++;
}
