/* Which variables of a problem are near each other, by the constraints that they share. */
#pragma once

#include "../engine/engine.h"

/* It starts as zeros. */
typedef struct {
    Vector(Ints) scopes; /* for each constraint, its variables that are not fixed */
    Ints *constraints;   /* for each variable */

    /* The current walk. */
    Ints met; /* in the order of meeting them */
    bool *is_met;
    int done;
} Graph;

/* A walk goes outwards from a variable, breadth first. It can go on from another at any time. */
void start_walk(Engine *engine, Graph *graph);
void walk_from(Engine *engine, Graph *graph, int variable);
/* The next variable of the walk, or UNMADE. */
int next_on_walk(Engine *engine, Graph *graph);
