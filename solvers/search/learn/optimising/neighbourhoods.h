/* Large neighbourhood search around the best solution. */
#pragma once

#include "../tasks.h"
#include "graph.h"
#include "penalties.h"
#include "yield.h"

/* A way to choose which variables a neighbourhood sets free. */
typedef enum { AT_RANDOM, IN_A_ROW, BY_VALUE, BY_CONSTRAINTS, SELECTIONS } Selection;

typedef struct {
    Selection selection;
    bool keeps_orders; /* and not the values of the variables that have bounds */
    bool is_greedy;    /* its search decides on the penalties first */
    float share;       /* of the variables, to set free */
    double due;        /* it goes next if this is lowest */
    Yield yield;
} Sort;

typedef struct {
    int64_t value;
    int variable;
    int lot; /* it breaks ties */
} Valued;

/* It starts as zeros, but for its penalties. */
typedef struct {
    Penalties *penalties;
    int64_t merit;       /* of the best solution */
    Vector(Valued) best; /* the variables that the others are taken to follow from */
    int *places;         /* room for the place of each variable in `kept`, plus 1 */
    Graph graph;
    Vector(Sort) sorts;
    int turns;

    /* The current neighbourhood. */
    Sort *sort;
    Vector(Valued) kept;
    Vector(bool) is_free; /* for each integer with bounds */
    int orders_done, values_done;
} Neighbourhoods;

/* The engine must hold a solution for the first, and be at the root for the second. */
void centre_on_solution(Engine *engine, Neighbourhoods *nearby);
Outcome search_nearby(Engine *engine, Neighbourhoods *nearby);
