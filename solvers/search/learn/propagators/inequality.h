/* Addends that add up to at most a total: what a stated sum and a derived one share. */
#pragma once

#include "../engine/propagator.h"

/* A positive weight times a side, or times a literal that counts as 1 if it is true. */
typedef struct {
    int64_t weight;
    int64_t
        span; /* how much it can add; the widest are the last to be left out of an explanation */
    int side; /* or UNMADE */
    Literal literal;
} Addend;

/* How far an addend is above its value at the root. */
typedef struct {
    const Addend *addend;
    int64_t steps;
} Rise;

typedef struct {
    Addend *addends; /* the widest first */
    int count;
    int64_t total;
    Rise *rises; /* room for one of each addend */
} Inequality;

static inline int64_t value_now(const Engine *engine, const Addend *addend) {
    return addend->side == UNMADE ? is_true(engine, addend->literal) : engine->lowest[addend->side];
}

static inline int64_t value_at_root(const Engine *engine, const Addend *addend) {
    if (addend->side != UNMADE) return engine->sides[addend->side].at_root;
    return is_true(engine, addend->literal) && !assignment_of(engine, addend->literal)->level;
}

static inline int64_t room_of(const Engine *engine, const Addend *addend) {
    if (addend->side == UNMADE) return is_open(engine, addend->literal);
    return -engine->lowest[addend->side ^ 1] - engine->lowest[addend->side];
}

/* Infer that the addend rises by no more than the slack. */
static inline bool limit_addend(Engine *engine, const Addend *addend, int64_t slack, Note note) {
    if (addend->weight * room_of(engine, addend) <= slack) return true;
    if (addend->side == UNMADE) return infer(engine, negation(addend->literal), note);
    View view = {addend->side, 0};
    return infer_at_most(engine, view, lowest(engine, view) + slack / addend->weight, note);
}

/* slack.c */
void require_inequality(Engine *engine, Addend *addends, int count, int64_t total);
void sort_addends(Addend *addends, int count);
/* Explain the limit on the addend with this index, or, if that is negative, that there is no slack.
 */
void explain_inequality(Engine *engine, Inequality sum, int limited, int64_t bound);
