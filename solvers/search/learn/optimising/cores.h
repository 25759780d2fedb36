/* Core-guided search, which moves the bound of an objective that is a sum. */
#pragma once

#include "penalties.h"

/* A penalty that is assumed to be as low as it is at the root, and the decision that says so. */
typedef struct {
    int penalty;
    Literal decision;
} Assumption;

/* It starts as zeros. */
typedef struct {
    Penalties penalties; /* its own copy, which it rewrites */
    int released;        /* so many of them may be assumed; the newer ones are waiting */
    int64_t threshold;   /* only those of at least this weight are */

    /* The current round. */
    Round round;
    int done;
    Vector(Assumption) assumed;
    int broken; /* a penalty that those have forced up, or UNMADE */
} Cores;

/* The engine must be at the root. */
Outcome search_by_cores(Engine *engine, Cores *cores, Round round);
