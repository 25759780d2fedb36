/* The linear relaxation of a problem, as rows of whole numbers on the engine's variables. */
#pragma once

#include "../engine/propagator.h"
#include "simplex.h"

/* An even side, or a Boolean's literal that counts as 1 if it is true. */
typedef struct {
    int side; /* or UNMADE */
    Literal literal;
} Column;

static inline int64_t lowest_in(const Engine *engine, Column column) {
    return column.side == UNMADE ? is_true(engine, column.literal) : engine->lowest[column.side];
}

static inline int64_t highest_in(const Engine *engine, Column column) {
    return column.side == UNMADE ? !is_false(engine, column.literal)
                                 : -engine->lowest[column.side ^ 1];
}

typedef struct {
    Vector(Column) columns; /* the first is the objective, or a constant if there is none */
    int sense;              /* 1 if the first column is to be high, and -1 if it is to be low */
    Vector(Row) rows;
} Program;

/* The engine must be at the root, with everything propagated. */
Program relax_problem(Engine *engine, int64_t most_cells);

/* A kind's `relax` adds terms, and then ends the row. It may name any variable and any value. */
const Integer *relaxed_integer(const Relaxer *relaxer, int variable);
void relax_variable(Relaxer *relaxer, int64_t weight, int variable);
void relax_value(Relaxer *relaxer, int64_t weight, int variable, int64_t value);
void end_row(Relaxer *relaxer, int64_t least, int64_t most);

#define NO_LIMIT INT64_MAX
