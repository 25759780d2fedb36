/* From a problem to a formula. `encode.c` has the steps, and there is a file for each primitive. */
#pragma once

#include "../formula.h"
#include "../problem.h"

/* An all-different without offsets, as the encoding of sums needs to know it. */
typedef struct {
    const int *variables;
    int size;
    bool is_permutation; /* it has as many values as variables, so that each is taken */
    int64_t total;       /* the sum of those values, for a permutation */
} DistinctSet;

/* A variable for the sum of some variables that all differ. */
typedef struct {
    int *variables;
    int size, sum;
} Part;

/* The Boolean which says that one of some variables has a value. */
typedef struct Shared {
    const struct Shared *next; /* another with the same first variable */
    int64_t value;
    Literal literal;
    int size, variables[];
} Shared;

typedef struct {
    const Problem *problem;
    Formula *formula;
    Arena *arena;   /* lasts as long as the formula */
    Arena *scratch; /* is reset after each constraint */
    int64_t spent;  /* literals and words so far, against the limit on size */
    Vector(DistinctSet) sets;
    Ints *sets_of;      /* for each of the problem's variables */
    Shared **shared_by; /* for each of them too */
    Vector(Part) parts;
} Encoder;

/* A linear constraint on the variables of the formula, with literals for its conditions. */
typedef struct {
    int *variables;
    int64_t *weights;
    int size;
    Relation relation;
    int64_t total;
    Literals conditions;
} Linear;

/* An equation with at most so many terms is cheap to state as a table. */
enum { SHORT_EQUATION = 4 };

/* encode.c */
void encode(const Problem *problem, Formula *formula, Arena *arena, Arena *scratch);

/* booleans.c */
void spend(Encoder *encoder, int64_t size);
Literal new_booleans(Encoder *encoder, int count);
void add_clause(Encoder *encoder, const Literal *literals, int size);
void add_group(Encoder *encoder, const Literal *literals, int size, bool needs_one);
#define clause_of(encoder, ...)                   \
    add_clause(encoder, (Literal[]){__VA_ARGS__}, \
               sizeof((Literal[]){__VA_ARGS__}) / sizeof(Literal))

/* integers.c */
int new_integer(Encoder *encoder, const int64_t *values, int size);
int position_of(const Integer *x, int64_t value);
Literal equals_at(Encoder *encoder, Integer *x, int position);
Literal equals(Encoder *encoder, Integer *x, int64_t value);
Literal at_most(Encoder *encoder, Integer *x, int64_t value);
Literal literal_for(Encoder *encoder, Condition condition);
void make_order(Encoder *encoder, Integer *x);
void make_readable(Encoder *encoder, Integer *x);

static inline Integer *integer(const Encoder *encoder, int variable) {
    return encoder->formula->integers.items[variable];
}

/* all_different.c */
void remove_taken_values(Encoder *encoder, const Constraint *constraint);
void add_all_different(Encoder *encoder, const Constraint *constraint);
bool must_differ(const Encoder *encoder, int a, int b);

/* clauses.c */
Literal one_has(Encoder *encoder, const Ints *variables, int64_t value);
void add_problem_clause(Encoder *encoder, const Constraint *clause);

/* tables.c */
void start_table(Encoder *encoder, int row_count);
Entry *new_entries(Encoder *encoder, const Literal *literals, int count);
Entry *new_column(Encoder *encoder, Integer *x);
void add_rows(Encoder *encoder, const int *variables, int width, const int *positions, int count);
void add_table(Encoder *encoder, const Constraint *constraint);

static inline void set_row(Entry *entry, int row) {
    entry->rows[row / 64] |= (uint64_t)1 << row % 64;
}

/* linear.c, distinct_sums.c and implied_sums.c */
void add_linear_constraint(Encoder *encoder, const Constraint *constraint);
void add_linear(Encoder *encoder, Linear linear);
bool gather_distinct_parts(Encoder *encoder, Linear *linear);
void add_implied_sums(Encoder *encoder);

/* functions.c */
void add_element(Encoder *encoder, const Constraint *constraint);
void add_max(Encoder *encoder, const Constraint *constraint);
void add_product(Encoder *encoder, const Constraint *constraint);
