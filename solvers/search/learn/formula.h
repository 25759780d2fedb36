/* What the engine searches: Booleans and integers, with clauses, groups and propagators on them.
 *
 * `encoding/` and `constraints/` turn a problem into a formula, and `engine/` solves that. */
#pragma once

#include "domain.h"

/* Twice the number of a Boolean, plus 1 if it is negated. The Boolean 0 is always true. */
typedef int Literal;
typedef Vector(Literal) Literals;
enum { UNMADE = -1, ALWAYS, NEVER };

static inline Literal negation(Literal literal) { return literal ^ 1; }
static inline int boolean_of(Literal literal) { return literal >> 1; }
static inline Literal literal_of(int boolean) { return 2 * boolean; }

/* At most one of the literals is true, or exactly one. There are at most LARGEST_GROUP. */
typedef struct {
    Literal *literals;
    int size;
    bool needs_one;
} Group;

enum { LARGEST_GROUP = 64 };

/* The engine knows only lower bounds. So an integer has two *sides*: an even number for how far it
 * is above its least value, and the next number for the negation of that. Raising the second lowers
 * the integer's upper bound. The sides 0 and 1 are always 0.
 *
 * A *view* is a side plus a constant. It stands for a variable, its negation or a fixed number. */
typedef struct {
    int side;
    int64_t offset;
} View;

typedef Vector(View) Views;

static inline View constant(int64_t number) { return (View){0, number}; }
static inline View negated(View view) { return (View){view.side ^ 1, -view.offset}; }
static inline View shifted(View view, int64_t by) { return (View){view.side, view.offset + by}; }
static inline bool is_constant(View view) { return view.side < 2; }

/* A literal that says something about one value of an integer. */
typedef struct {
    int64_t value;
    Literal literal;
} Mark;

typedef Vector(Mark) Marks;

/* The place of the first mark whose value is at least this. They must be in ascending order. */
static inline int place_among(const Marks *marks, int64_t value) {
    int place = 0;
    for (int end = marks->size, middle; place < end;) {
        if (marks->items[middle = (place + end) / 2].value < value)
            place = middle + 1;
        else
            end = middle;
    }
    return place;
}

/* An integer variable. It gets Booleans and bounds only as constraints ask for them. */
typedef struct Integer {
    Domain values;

    /* An *alias* is `sign` times its original, plus `offset`. It borrows all that follows. */
    struct Integer *original;
    int sign;
    int64_t offset;
    int aliases; /* how many it has */

    bool is_index; /* of an element, or the first of two columns: all its values get Booleans */
    bool is_start; /* of some task */

    Literal *equals; /* if it is narrow: "it has this value", for each position; or NULL */
    int group;       /* the group of those literals, or UNMADE */
    Marks named;     /* if it is wide: the same, for just the values that constraints name */

    int side;     /* its even side, or UNMADE */
    Marks ladder; /* the *rungs*, in ascending order: "its even side is at least this value" */
} Integer;

static inline bool is_narrow(const Integer *x) { return x->values.size <= LARGEST_GROUP; }
static inline bool is_fixed(const Integer *x) { return x->values.size == 1; }

static inline bool has_bounds(const Integer *x) { return (x->original ?: x)->side != UNMADE; }

/* The integer must have bounds. */
static inline View view_of(const Integer *x) {
    if (!x->original) return (View){x->side, x->values.least};
    View view = {x->original->side, x->original->values.least};
    return shifted(x->sign > 0 ? view : negated(view), x->offset);
}

/* If the condition is true, the side `to` is at least the side `from` plus the gap. */
typedef struct {
    int from, to;
    Literal condition;
    int64_t gap;
} Difference;

typedef struct Propagator Propagator;

/* A propagator's wish to be woken, with a number of its own choice that tells it why. */
typedef struct {
    Propagator *propagator;
    int64_t tag;
} Subscription;

typedef struct {
    int event; /* a literal that becomes true, or a side that is raised */
    Subscription subscription;
} Wish;

typedef Vector(Wish) Wishes;

typedef struct {
    int booleans;
    Literals clauses; /* each is its size, and then its literals */
    Vector(Group) groups;
    Vector(Integer *) integers; /* the problem's variables, then those that the encoding adds */
    Vector(Integer *) bounded;  /* those that have sides, in the order of their sides */
    Vector(Propagator *) propagators;
    Wishes on_literals, on_sides;
    Views starts;              /* of the tasks */
    Vector(Difference) orders; /* the differences that have a condition */
} Formula;
