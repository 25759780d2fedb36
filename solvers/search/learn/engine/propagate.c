/* Drawing all that follows from the trail. The cheapest constraints go first: groups, then clauses,
 * then the propagators in the order of their cost, and overlaps last. */
#include "propagator.h"

/* Lay the lists out end to end, each with just the room that it needs. */
static void subscribe_all(Engine *engine, const Wishes *wishes,
                          Subscriptions *(*list)(Engine *, int)) {
    Subscription *room = new_array(engine->arena, Subscription, wishes->size);
    for_each(wish, *wishes) list(engine, wish->event)->capacity++;
    for_each(wish, *wishes) {
        Subscriptions *its = list(engine, wish->event);
        if (!its->items) its->items = room, room += its->capacity;
        its->items[its->size++] = wish->subscription;
    }
}

static Subscriptions *of_literal(Engine *engine, int literal) {
    return &engine->subscriptions[literal];
}

static Subscriptions *of_side(Engine *engine, int side) {
    return &engine->sides[side].subscriptions;
}

void start_propagators(Engine *engine) {
    subscribe_all(engine, &engine->formula.on_literals, of_literal);
    subscribe_all(engine, &engine->formula.on_sides, of_side);
    for_each(propagator, engine->formula.propagators) make_due(engine, *propagator);
}

void clear_queues(Engine *engine) {
    for (; engine->waiting; engine->waiting &= engine->waiting - 1) {
        Queue *queue = &engine->queues[__builtin_ctz(engine->waiting)];
        for (; queue->first; queue->first = queue->first->next_due) queue->first->is_due = false;
    }
}

static bool run_next_propagator(Engine *engine) {
    Queue *queue = &engine->queues[__builtin_ctz(engine->waiting)];
    Propagator *propagator = engine->running = queue->first;
    if (!(queue->first = propagator->next_due)) engine->waiting &= engine->waiting - 1;
    propagator->is_due = false;
    engine->work++;
    return propagator->propagate(engine, propagator);
}

static inline bool follow_rung(Engine *engine, Literal rung) {
    if (kind_of(assignment_of(engine, rung)->reason) == BY_RAISE) return true;
    int side = side_stated_by(engine, rung);
    int64_t bound = bound_stated_by(engine, rung);
    return bound <= engine->lowest[side] ||
           raise_side(engine, side, bound, reason(BY_BINARY, negation(rung)));
}

static bool follow_trail(Engine *engine) {
    while (engine->clauses_done < engine->assigned) {
        Literal literal = engine->trail[engine->clauses_done++];
        Role role = engine->roles[boolean_of(literal)];
        if (role == RAISE) continue;
        if (role != PLAIN && !follow_rung(engine, literal)) return false;
        if (engine->subscriptions) wake_all(engine, engine->subscriptions[literal], 1);
        if (engine->watches[negation(literal)].size &&
            !propagate_clauses(engine, negation(literal)))
            return false;
    }
    return true;
}

/* Return false at a conflict, which is left in the engine. Propagators can take turns for a very
 * long time, so this pauses, with some still waiting, when the clock is due. */
bool propagate(Engine *engine) {
    for (bool is_sound = true; is_sound;) {
        if (engine->groups_done < engine->assigned && engine->formula.groups.size)
            is_sound = propagate_groups(engine);
        else if (engine->clauses_done < engine->assigned)
            is_sound = follow_trail(engine);
        else if (engine->waiting && engine->work >= engine->next_check)
            return true;
        else if (engine->waiting)
            is_sound = run_next_propagator(engine);
        else if (engine->overlaps.all.size && engine->overlaps_done < engine->assigned)
            propagate_overlaps(engine);
        else
            return true;
    }
    return false;
}
