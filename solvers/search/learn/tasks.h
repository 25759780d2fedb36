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
Outcome search(Engine *engine, Literal assumption);

/* These are for optimising too. */
enum { LEAST_WORK_OF_A_TURN = 1000000 };
enum { HEAD_START = 10000000 }; /* the work that the leading methods get before any other does */
Outcome draft_schedule(Engine *engine);
void read_solution(const Engine *engine, int64_t *solution);
void require(Engine *engine, Literal literal);
void require_bound(Engine *engine, View view, int64_t least);

static inline const Integer *variable(const Engine *engine, int number) {
    return engine->formula.integers.items[number];
}
