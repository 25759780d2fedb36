/* What the files that encode linear constraints share. */
#pragma once

#include "encoding.h"

typedef enum { EQUAL, AT_MOST, NOT_EQUAL } Relation;

/* As the problem states it. Each variable stands in it once. */
typedef struct {
    Ints variables;
    Numbers weights;
    int relation;
    int64_t total;
    Conditions only_if;
} StatedLinear;

extern const Kind LINEAR;

/* The same on any variables of the formula, with literals for its conditions. */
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

/* constraints/linear.c */
void unite_linked_variables(Encoder *encoder);
void add_linear(Encoder *encoder, Linear linear);

/* digits.c, distinct_sums.c and implied_sums.c */
bool add_as_digits(Encoder *encoder, const Linear *linear);
bool gather_distinct_parts(Encoder *encoder, Linear *linear);
void add_implied_sums(Encoder *encoder);
