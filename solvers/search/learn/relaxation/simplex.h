/* A linear program, solved by the dual simplex method in floating point. It knows nothing of the
 * engine, and nothing that it says is trusted: it only suggests how to add rows up.
 *
 * Its *variables* are the columns, and then the value of each row. All have two finite bounds. */
#pragma once

#include "../arena.h"

typedef __int128 Wide __attribute__((aligned(8))); /* The arena aligns no further. */

/* No part of a row may be further from 0, so that floating point holds it exactly. */
#define LARGEST_REACH 1e15

typedef struct {
    int column;
    int64_t weight;
} Entry;

typedef struct {
    Entry *entries;
    int size;
    int64_t least, most;
} Row;

typedef struct {
    double ratio,
        size; /* how soon it blocks the step, and the size of its entry in the pivot row */
    int place;
} Candidate;

typedef struct {
    int columns, rows, room;      /* there is room for so many rows */
    double *least, *most, *value; /* for each variable; those of a row are scaled */
    double *scale;                /* for each row */
    double *cost;                 /* for each column; it is to be maximised */

    /* Each basic variable is a weighted sum of the others. `place` is a variable's index in
     * `basic`, or the complement of its index in `nonbasic`. */
    int *basic, *nonbasic, *place;
    double *tableau; /* for each nonbasic variable in turn, its weight in each basic one */
    double *gain;    /* for each nonbasic variable, its reduced cost */
    double *norm;    /* for each basic variable, 1 plus the sum of the squares of its weights */

    int blocked;      /* the place of a basic variable that cannot be brought within its bounds */
    double direction; /* 1 if that variable is too low, and -1 if it is too high */
    int64_t pivots, work;

    double *pivot_row;
    int *touched;
    Candidate *candidates;
} Simplex;

typedef enum { OPTIMAL, INFEASIBLE, UNFINISHED } Status;

/* The caller then sets the costs, and calls `reset_simplex`. */
void new_simplex(Arena *arena, Simplex *simplex, int columns, int room);
/* Go back to the basis of the rows' values, which also clears all rounding errors. */
void reset_simplex(Simplex *simplex, const Row *rows, int count);
void add_row(Simplex *simplex, Row row);
/* Go on from the last basis, after any change to the bounds of the columns. It stops once the work
 * has reached `last_work`, or the first column times its cost has fallen below `too_poor`. */
Status solve_simplex(Simplex *simplex, double too_poor, int64_t last_work);
/* The weight of a row's value in the sum that a basic column is. */
double weight_of_row_in(const Simplex *simplex, int row, int column);
/* How much of a row to take, so that the rows add up to a bound on the objective, or, if the
 * program is infeasible, to a contradiction. A positive number takes its `most`, and a negative its
 * `least`. */
double multiplier_of(const Simplex *simplex, int row, Status status);
