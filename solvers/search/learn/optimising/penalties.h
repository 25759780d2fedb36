/* The objective as a weighted sum of *penalties*, each of which is better when it is lower. */
#pragma once

#include "../propagators/inequality.h"

/* The merit is `base`, less all the addends. */
typedef struct {
    Vector(Addend) addends;
    int64_t base;
    int64_t fixed; /* for `decide_greedily`: so many addends, from the first, are fixed */
} Penalties;

/* The objective as a view that is better when it is higher. */
View merit_of(const Engine *engine);

/* The heaviest come first. If no equation makes a sum of the objective, it is its only penalty. */
Penalties find_penalties(Engine *engine);

static inline bool is_a_sum(const Penalties *penalties) { return penalties->addends.size > 1; }

/* For a round's `decides`: make the heaviest penalty that is not fixed low. */
bool decide_greedily(Engine *engine, void *penalties);
