/* Finding ever better solutions. */
#pragma once

#include "tasks.h"

/* How a round looks for a better solution. */
typedef enum { FREELY, AS_ADVISED, NEARBY, FROM_THE_BOUND, METHODS } Method;

typedef struct {
    int64_t rounds;
    double due; /* it goes next if this is lowest; each round adds its work, divided by its share */
    double credit; /* for its recent improvements */
} Record;

/* A way to choose which variables a neighbourhood sets free. */
typedef enum { AT_RANDOM, IN_A_ROW, BY_VALUE, SELECTIONS } Selection;

typedef struct {
    int64_t value;
    int variable;
    int lot; /* it breaks ties */
} Valued;

typedef struct {
    Ints variables;               /* those that the others follow from, as far as is known */
    Valued *best;                 /* those with their values in the best solution */
    Valued *order;                /* room for the same in another order */
    bool *is_free;                /* for each integer with bounds */
    float shares[2 * SELECTIONS]; /* how many to set free, without and with `keeps_orders` */
    int turn;
    /* The current neighbourhood. */
    bool keeps_orders;
    int kept, next;
} Neighbourhoods;

/* What `find_better` remembers from call to call. It starts as zeros. */
typedef struct {
    bool has_solution, was_advised;
    int64_t merit;  /* the best solution's objective, negated if it is to be minimised */
    int64_t stride; /* how much better the next one is asked to be */
    int64_t climb;  /* how far from the bound a search from there asks for a solution */
    Record records[METHODS];
    Neighbourhoods nearby;
} Progress;

/* The best objective that is not ruled out for the solutions that `find_better` has yet to find.
 * The engine must not be exhausted. */
int64_t best_possible(const Engine *engine);

/* Find a solution that is better than all that this function has found before. */
Outcome find_better(Engine *engine, Progress *progress, int64_t *solution);

/* neighbourhoods.c */
void centre_on_solution(Engine *engine, Neighbourhoods *nearby);
Outcome search_nearby(Engine *engine, Neighbourhoods *nearby, Literal assumption);
