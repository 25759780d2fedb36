/* Clauses. Each watches its first two literals, and is looked at only when one becomes false. */
#include "engine.h"

static void watch(Engine *engine, const Literal *literals, int clause) {
    push(engine->arena, engine->watches[literals[0]], (Watch){literals[1], clause});
    push(engine->arena, engine->watches[literals[1]], (Watch){literals[0], clause});
}

/* The first two literals are watched. Return the reason to give if it implies the first. */
Reason store_clause(Engine *engine, const Literal *literals, int size, int glue) {
    if (size == 1) return DECIDED;
    if (size == 2) {
        watch(engine, literals, BINARY);
        return reason(BY_BINARY, literals[1]);
    }
    int start = engine->clauses.size;
    for (int i = 0; i < CLAUSE_HEADER; i++) push(engine->arena, engine->clauses, 0);
    for (int i = 0; i < size; i++) push(engine->arena, engine->clauses, literals[i]);
    Clause *clause = clause_at(engine, start);
    clause->size = size;
    clause->glue = (uint8_t)min(glue, HIGHEST_GLUE);
    clause->searched = 2;
    watch(engine, literals, start);
    return reason(BY_CLAUSE, start);
}

/* Leave out repeated literals and those that are false already. */
static void add_stated_clause(Engine *engine, const Literal *literals, int size) {
    Literals *open = &engine->learnt;
    bool is_satisfied = false;
    open->size = 0;
    for (int i = 0; i < size; i++) {
        Literal literal = literals[i];
        unsigned char *signs_seen = &engine->marks[boolean_of(literal)], sign = 1 + (literal & 1);
        is_satisfied |= is_true(engine, literal) || *signs_seen == 3 - sign;
        if (is_false(engine, literal) || *signs_seen) continue;
        *signs_seen = sign;
        push(engine->arena, *open, literal);
    }
    for_each(literal, *open) engine->marks[boolean_of(*literal)] = 0;
    if (is_satisfied) return;
    if (open->size == 0)
        engine->is_exhausted = true;
    else if (open->size == 1)
        assign(engine, open->items[0], DECIDED);
    else
        store_clause(engine, open->items, open->size, 0);
}

void start_clauses(Engine *engine) {
    const Literals *stated = &engine->formula.clauses;
    for (int at = 0; at < stated->size; at += 1 + stated->items[at])
        add_stated_clause(engine, stated->items + at + 1, stated->items[at]);
}

/* The place of a literal that is neither watched nor false, or 0. The search goes round from where
 * the last one ended, so that the false literals of a long clause are not met again and again. */
static inline int find_watchable(Clause *clause, const signed char *values) {
    int size = clause->size, start = clause->searched, place = start;
    while (place < size && values[clause->literals[place]] < 0) place++;
    if (place == size) {
        for (place = 2; place < start && values[clause->literals[place]] < 0;) place++;
        if (place == start) return 0;
    }
    clause->searched = (uint16_t)min(place, UINT16_MAX);
    return place;
}

bool propagate_clauses(Engine *engine, Literal falsified) {
    Watches *watches = &engine->watches[falsified];
    const signed char *values = engine->values;
    Watch *kept = watches->items, *next = kept, *end = next + watches->size;
    bool is_sound = true;
    engine->work += watches->size / 2;
    while (is_sound && next < end) {
        Watch watch = *kept++ = *next++;
        if (values[watch.blocker] > 0) continue;
        if (watch.clause == BINARY) {
            if (values[watch.blocker] < 0)
                is_sound = conflict_of_two(engine, falsified, watch.blocker);
            else
                assign(engine, watch.blocker, reason(BY_BINARY, falsified));
            continue;
        }
        Clause *clause = clause_at(engine, watch.clause);
        Literal *literals = clause->literals, other = literals[0] ^ literals[1] ^ falsified;
        kept[-1].blocker = other;
        if (values[other] > 0) continue;
        int i = find_watchable(clause, values);
        if (i) {
            Literal replacement = literals[i];
            if (values[replacement] > 0) {
                kept[-1].blocker = replacement;
                continue;
            }
            literals[0] = other, literals[1] = replacement, literals[i] = falsified;
            push(engine->arena, engine->watches[replacement], (Watch){other, watch.clause});
            kept--;
        } else if (values[other] < 0) {
            clause->used = true;
            is_sound = conflict_of(engine, literals, clause->size);
        } else {
            assign(engine, other, reason(BY_CLAUSE, watch.clause));
        }
    }
    while (next < end) *kept++ = *next++;
    watches->size = (int)(kept - watches->items);
    return is_sound;
}
