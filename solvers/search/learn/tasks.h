/* The tasks, each as a series of searches by one engine. */
#pragma once

#include "engine/propagator.h"

/* A solution is `reported_count` values: those of the checked variables, then the objective. */
static inline int reported_count(const Problem *problem) {
    return problem->checked + (problem->objective >= 0);
}

/* Add to `count` until it is `limit`, and keep the first two solutions, end to end. If an earlier
 * count stopped at its limit, `resume` goes on past the solution at which it stopped. */
Outcome count_solutions(Engine *engine, bool resume, int64_t limit, int64_t *count,
                        int64_t *solutions);
Outcome find_smallest(Engine *engine, int64_t *solution);

/* What `find_better` remembers from call to call. It starts as zeros. */
typedef struct {
    int64_t merit;  /* the best solution's objective, negated if it is to be minimised */
    int64_t stride; /* how much better the next one is asked to be, at first */
} Progress;

/* The best objective that is not ruled out for the solutions that `find_better` has yet to find.
 * The engine must not be exhausted. */
int64_t best_possible(const Engine *engine);

/* Find a solution that is better than all that this function has found before. */
Outcome find_better(Engine *engine, Progress *progress, int64_t *solution);
