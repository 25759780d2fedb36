/* Large neighbourhood search around the best solution. */
#pragma once

#include "tasks.h"

/* A way to choose which variables a neighbourhood sets free. */
typedef enum { AT_RANDOM, IN_A_ROW, BY_VALUE, SELECTIONS } Selection;

typedef struct {
    int64_t value;
    int variable;
    int lot; /* it breaks ties */
} Valued;

/* It starts as zeros. */
typedef struct {
    Vector(Valued)
        best; /* the variables that the others are taken to follow from, with their values */
    float shares[2 * SELECTIONS]; /* how many to set free, without and then with `keeps_orders` */
    int turn;

    /* The current neighbourhood. */
    bool keeps_orders;
    Vector(Valued) kept;
    bool *is_free; /* for each integer with bounds */
    int orders_done, values_done;
} Neighbourhoods;

/* The engine must hold a solution for the first, and be at the root for the second. */
void centre_on_solution(Engine *engine, Neighbourhoods *nearby);
Outcome search_nearby(Engine *engine, Neighbourhoods *nearby);
