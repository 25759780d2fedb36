/* A problem as `solvers.model` states it, copied out of Python's objects. */
#pragma once

#include "domain.h"

/* No number of a problem, and no sum that it can form, may be further from 0 than this. So two of
 * them can always be added or subtracted. */
#define LARGEST_NUMBER (((int64_t)1 << 61) - 1)
#define NUMBER_TOO_LARGE "it has a number, or can form a sum, of 2 ** 61 or more"

/* Says that a variable has a value or, if `equal` is false, that it has another. */
typedef struct {
    int variable;
    bool equal;
    int64_t value;
} Condition;

typedef Vector(Condition) Conditions;

/* Rows of equal length, end to end. */
typedef struct {
    const int64_t *items;
    int count, width;
} Rows;

/* What a field of a Python class holds, and the C type that it is copied into. */
typedef enum {
    A_VARIABLE,    /* int */
    A_NUMBER,      /* int64_t */
    A_TRUTH,       /* bool */
    A_WORD,        /* int: its place among the field's `words` */
    VARIABLES,     /* Ints */
    NUMBERS,       /* Numbers */
    CONDITIONS,    /* Conditions */
    NUMBER_ROWS,   /* Rows */
    VARIABLE_ROWS, /* Rows */
} FieldType;

enum { MOST_FIELDS = 6, MOST_WORDS = 6 };

typedef struct {
    const char *name;
    size_t offset;
    FieldType type;
    const char *words[MOST_WORDS];
} Field;

/* A struct that mirrors a Python class, field for field and under the same names. */
typedef struct {
    const char *name;
    size_t size;
    Field fields[MOST_FIELDS];
} Layout;

#define FIELD(Struct, member, ...) {#member, offsetof(Struct, member), .type = __VA_ARGS__}

typedef struct Encoder Encoder;
typedef struct Relaxer Relaxer;

/* A kind of constraint. Each is a file in `constraints/`, and a line in `kinds.c`. */
typedef struct {
    Layout layout;
    /* If it has this, it may shrink domains before any Boolean is made. */
    void (*narrow)(Encoder *encoder, const void *constraint);
    /* If it has this, it tells whether `post` will add only clauses and groups. Those constraints
     * are posted first, so that the Booleans that they show to be equal can be merged. */
    bool (*is_plain)(const Encoder *encoder, const void *constraint);
    /* Add to the formula whatever makes the constraint hold. */
    void (*post)(Encoder *encoder, const void *constraint);
    /* If it has this, it offers linear rows that follow from it. See `relaxation/program.h`. */
    void (*relax)(Relaxer *relaxer, const void *constraint);
} Kind;

enum { MOST_KINDS = 32 };
extern const Kind *const KINDS[MOST_KINDS]; /* A NULL ends them. */

/* All the constraints of one kind, each in the struct of that kind. */
typedef struct {
    char *bytes;
    int size, capacity;
} Constraints;

typedef enum { INPUT_ORDER, FIRST_FAIL, ANTI_FIRST_FAIL, SMALLEST, LARGEST, DOM_W_DEG } Choice;
typedef enum { LOWEST_VALUE, HIGHEST_VALUE, MEDIAN_VALUE, LOWER_HALF, UPPER_HALF } ValueChoice;

typedef struct {
    Ints variables;
    int choose; /* a Choice */
    int value;  /* a ValueChoice */
} Branching;

typedef struct {
    Vector(Domain) domains;
    Constraints constraints[MOST_KINDS];
    Vector(Branching) branching;
    int shown;     /* solutions differ in this many variables, from the first */
    int checked;   /* a solution has the values of this many, and then the objective's */
    int objective; /* a variable, or -1 */
    bool maximise;
} Problem;

static inline const Constraints *constraints_of(const Problem *problem, const Kind *kind) {
    int index = 0;
    while (KINDS[index] != kind) index++;
    return &problem->constraints[index];
}
