/* Finding ever better solutions. */
#pragma once

#include "../relaxation/relaxation.h"
#include "cores.h"
#include "neighbourhoods.h"

/* How a round looks for a better solution. */
typedef enum {
    FREELY,         /* by activity, with the values of the best solution */
    AS_ADVISED,     /* by the problem's own advice */
    NEARBY,         /* in a neighbourhood of the best solution */
    FROM_THE_BOUND, /* by asking for about the best objective that is not ruled out */
    RELAXED,        /* by the linear relaxation */
    BY_CORES,       /* by assuming that no penalty rises */
    GREEDILY,       /* by deciding on the heaviest penalties first */
    METHODS
} Method;

typedef struct {
    int64_t rounds;
    double due; /* it goes next if this is lowest; each turn adds its work, divided by its share */
    double credit; /* for its recent improvements */
    Yield yield;
    double closed; /* how far the bound has moved in its turns */
} Record;

/* What `find_better` remembers from call to call. It starts as zeros. */
typedef struct {
    bool has_started, has_solution;
    int64_t merit;  /* the best solution's objective, negated if it is to be minimised */
    int64_t stride; /* how much better the next one is asked to be, at first */
    int64_t climb;  /* how far from the bound a search from there asks for a solution */
    Method latest;
    Record records[METHODS];
    Penalties penalties;
    Neighbourhoods nearby;
    Cores cores;
} Progress;

/* The best objective that is not ruled out for the solutions that `find_better` has yet to find.
 * The engine must not be exhausted. */
int64_t best_possible(const Engine *engine);

/* Find a solution that is better than all that this function has found before. */
Outcome find_better(Engine *engine, Progress *progress, int64_t *solution);
