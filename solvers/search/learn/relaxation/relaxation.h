/* Refuting a problem, bounding its objective and fixing variables, by a linear relaxation. */
#pragma once

#include "../propagators/inequality.h"
#include "program.h"

/* An inequality that some inference on the trail came from. */
typedef struct {
    int first, count; /* its addends */
    int64_t total;
    bool is_sorted;
} Derived;

/* The latest decision on a fractional column, until the program has been solved again. */
typedef struct {
    int column; /* or 0 */
    int level;
    bool went_up;
    double step, merit_before;
} Branch;

struct Relaxation {
    Propagator propagator;
    Program program;
    Simplex simplex;
    Status status;
    double *reaches; /* for each row, no part of it is further from 0 */
    int stated_rows; /* the others are cuts */
    int cut_rounds;

    Vector(Derived) derived;
    Vector(Addend) addends;
    int64_t in_use;   /* so many of the derived are still needed */
    double *amounts;  /* room for those of the rows */
    int64_t *weights; /* room for those of the columns */
    Rise *rises;      /* room for `explain_inequality` */

    Branch branch;
    float *losses; /* for each column, what a step down and a step up have cost the objective */
};

enum { CUT_ROUNDS = 10, CUTS_IN_A_ROUND = 10 };

/* The side of the merit, in the program's solution. */
static inline double relaxed_merit(const Relaxation *relaxation) {
    return relaxation->simplex.cost[0] * relaxation->simplex.value[0];
}

/* A solution of the program whose merit is below this is of no use. */
static inline double too_poor(const Engine *engine, const Relaxation *relaxation) {
    Column objective = relaxation->program.columns.items[0];
    return -0.5 + (double)(relaxation->program.sense > 0 ? lowest_in(engine, objective)
                                                         : -highest_in(engine, objective));
}

/* relaxation.c: the engine must be at the root. The relaxation does nothing until a round names it
 * as its extra propagator. */
Relaxation *new_relaxation(Engine *engine, Program program);
void note_reach(Relaxation *relaxation, int row);

/* cuts.c: the program must have been solved at the root. Return whether its rows have changed. */
bool revise_cuts(Engine *engine, Relaxation *relaxation);

/* branching.c: a round that the relaxation guides, from the root. The engine's first only gathers
 * the rows. The second should wait for `work_to_start`, which is 0 from then on. */
Outcome search_relaxed(Engine *engine, Round round);
int64_t work_to_start(const Engine *engine);
bool may_relax(const Engine *engine);
void learn_from_branch(const Engine *engine, Relaxation *relaxation);
