/* Bounding the objective, and fixing variables, by a linear relaxation. */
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

typedef struct {
    Propagator propagator;
    View merit; /* the objective, as a view that is better when it is higher */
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
} Relaxation;

enum { CUT_ROUNDS = 10, CUTS_IN_A_ROUND = 10 };

/* The side of the merit, in the program's solution. */
static inline double relaxed_merit(const Relaxation *relaxation) {
    return relaxation->simplex.cost[0] * relaxation->simplex.value[0];
}

/* relaxation.c: the engine must be at the root. The relaxation does nothing until a round names it
 * as its extra propagator. */
Relaxation *new_relaxation(Engine *engine, View merit, Program program);
void note_reach(Relaxation *relaxation, int row);

/* cuts.c: the program must have been solved at the root. Return whether its rows have changed. */
bool revise_cuts(Engine *engine, Relaxation *relaxation);

/* branching.c: the first is for a round's `decides`. */
bool decide_by_relaxation(Engine *engine, void *relaxation);
void learn_from_branch(const Engine *engine, Relaxation *relaxation);
