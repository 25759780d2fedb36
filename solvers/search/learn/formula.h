/* What the engine searches: Booleans, and four kinds of constraint on them.
 *
 * `encoding/` turns a problem into a formula, and `engine/` solves that. */
#pragma once

#include "arena.h"

/* Twice the number of a Boolean, plus 1 if it is negated. The Boolean 0 is always true. */
typedef int Literal;
typedef Vector(Literal) Literals;
enum { ALWAYS, NEVER };

static inline Literal negation(Literal literal) { return literal ^ 1; }
static inline int boolean_of(Literal literal) { return literal >> 1; }
static inline Literal literal_of(int boolean) { return 2 * boolean; }

/* An integer variable. A *position* is an index into its values. Its Booleans are made only when
 * some constraint asks for them. */
typedef struct {
    int64_t *values; /* in ascending order */
    int size;
    Literal *equals; /* for each position, "it has this value"; or NULL, or UNMADE */
    Literal order;   /* "it has at most the first value", and the other bounds follow; or UNMADE */
    Ints sums_on_low, sums_on_high; /* the sums to wake when that bound moves */
    int low, high;                  /* the positions of its bounds, if it stands in a sum */
} Integer;

enum { UNMADE = -1 };

/* "It has at most the value at this position." Its order literals must have been made. */
static inline Literal order_literal(const Integer *x, int position) {
    return position < 0 ? NEVER : position >= x->size - 1 ? ALWAYS : x->order + 2 * position;
}

/* At most one of the literals is true, or exactly one. There are at most LARGEST_GROUP. */
typedef struct {
    Literal *literals;
    int size;
    bool needs_one;
} Group;

enum { LARGEST_GROUP = 64 };

/* A table has rows, and each row needs some literals. An *entry* is a literal with the rows that
 * need it. A literal is false unless one of its rows has all that it needs. */
typedef struct {
    Literal literal;
    int table;
    uint64_t *rows; /* a bit set */
} Entry;

typedef struct {
    int first, size; /* its entries */
    int words;       /* the length of a bit set of its rows */
} Table;

typedef struct {
    int64_t weight;
    Integer *x;
} Term;

/* If all the conditions are true, the terms add up to at most `total`. */
typedef struct {
    Term *terms;
    Literal *conditions;
    int size, condition_count;
    int64_t total;
} Sum;

typedef struct {
    int booleans;
    Literals clauses; /* each is its size, and then its literals */
    Vector(Group) groups;
    Vector(Table) tables;
    Vector(Entry) entries;
    Vector(Sum) sums;
    Vector(Integer *) integers; /* the problem's variables, then those that the encoding adds */
} Formula;
