/* A problem as `solvers.model` states it, copied out of Python's objects. */
#pragma once

#include "arena.h"

typedef struct {
    const int64_t *values; /* in ascending order */
    int size;
} Domain;

/* Says that a variable has a value or, if `equal` is false, that it has another. */
typedef struct {
    int variable;
    int64_t value;
    bool equal;
} Condition;

typedef enum { ALL_DIFFERENT, LINEAR, CLAUSE, TABLE, ELEMENT, MAX, PRODUCT, KINDS } Kind;
typedef enum { EQUAL, AT_MOST, NOT_EQUAL } Relation;

/* One struct serves for all seven primitives. Each uses the fields that name it. */
typedef struct {
    Kind kind;
    int size;
    int *variables;         /* all but a clause; the items of an element; a product's two factors */
    const int64_t *numbers; /* offsets or NULL; weights; or the rows of a table, end to end */
    Condition *conditions;  /* the literals of a clause, or those that a linear depends on */
    int condition_count;
    Relation relation; /* linear */
    int64_t total;     /* linear */
    int row_count;     /* table */
    bool allowed;      /* table */
    int result;        /* element, max, product */
    int index;         /* element */
    int64_t first;     /* element */
} Constraint;

typedef struct {
    Domain *domains;
    int variable_count;
    Constraint *constraints;
    int constraint_count;
    int shown;     /* solutions differ in this many variables, from the first */
    int checked;   /* a solution has the values of this many, and then the objective's */
    int objective; /* a variable, or -1 */
    bool maximise;
} Problem;

/* No number of a problem, and no sum that it can form, may be further from 0 than this. So two of
 * them can always be added or subtracted. */
#define LARGEST_NUMBER (((int64_t)1 << 61) - 1)
#define NUMBER_TOO_LARGE "it has a number, or can form a sum, of 2 ** 61 or more"
