/* From a problem to a formula. `encode.c` has the steps, and `constraints/` has a file for each
 * kind of constraint. This is what those files may use. */
#pragma once

#include "../engine/propagator.h"

/* A hash table from two numbers to one. It starts as zeros. */
typedef struct {
    struct Slot *slots;
    int size, bits;
} Lookup;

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

struct Encoder {
    const Problem *problem;
    Formula *formula;
    Arena *arena;   /* lasts as long as the formula */
    Arena *scratch; /* is reset after each constraint */
    Clock clock;
    int64_t spent, next_check; /* literals and words so far, against the limit on size */
    bool is_impossible;        /* narrowing has left some variable without a value */

    Lookup marks; /* the rungs and the named values of all integers */
    Lookup ends;  /* for a start and a length, the variable that is their sum */
    Ints tiny;    /* the Booleans that were made for integers with two values */
    Vector(Difference) differences;

    Vector(DistinctSet) sets;
    Ints *sets_of;      /* for each of the problem's variables */
    Shared **shared_by; /* for each of them too */
    Vector(Part) parts;
};

/* encode.c */
void encode(const Problem *problem, Formula *formula, Arena *arena, Arena *scratch, Clock clock);
/* Count work and memory against the limit on size, and watch the clock. */
void spend(Encoder *encoder, int64_t size);
bool always_plain(const Encoder *encoder, const void *constraint);

/* lookup.c: a number that was never set is UNMADE. Its place holds until the next call. */
int *look_up(Arena *arena, Lookup *lookup, int64_t first, int64_t second);

/* booleans.c */
Literal new_booleans(Encoder *encoder, int count);
void add_clause(Encoder *encoder, const Literal *literals, int size);
void add_group(Encoder *encoder, const Literal *literals, int size, bool needs_one);
Literal all_of(Encoder *encoder, const Literal *literals, int size);
#define LITERALS(...) (Literal[]){__VA_ARGS__}, sizeof((Literal[]){__VA_ARGS__}) / sizeof(Literal)
#define clause_of(encoder, ...) add_clause(encoder, LITERALS(__VA_ARGS__))

/* equivalences.c */
void merge_equivalent_booleans(Encoder *encoder);

/* narrowing.c: these are for a kind's `narrow`. */
void keep_between(Encoder *encoder, Integer *x, int64_t least, int64_t most);
void keep_only(Encoder *encoder, Integer *x, Domain allowed);
void keep_listed(Encoder *encoder, const int *variables, int variable_count, Numbers values);

/* Says that `x` is `sign` times `y`, plus `offset`. */
typedef struct {
    Integer *x;
    int sign;
    Integer *y;
    int64_t offset;
} Link;

void unite(Encoder *encoder, Link link);
bool is_united(Link link);
void settle_aliases(Encoder *encoder);

/* integers.c */
Integer *new_integer(Encoder *encoder, Domain values);
Integer *new_negation(Encoder *encoder, Integer *x);
Literal equals_at(Encoder *encoder, Integer *x, int64_t position);
Literal equals(Encoder *encoder, Integer *x, int64_t value);
Literal at_least(Encoder *encoder, Integer *x, int64_t value);
Literal literal_for(Encoder *encoder, Condition condition);
View view_for(Encoder *encoder, Integer *x);
void make_readable(Encoder *encoder, Integer *x);
void finish_integers(Encoder *encoder);

static inline Integer *integer(const Encoder *encoder, int64_t variable) {
    return encoder->formula->integers.items[variable];
}

static inline Literal at_most(Encoder *encoder, Integer *x, int64_t value) {
    return negation(at_least(encoder, x, value + 1));
}

/* The bounds that a view has before any propagation. */
static inline int64_t least_of(const Encoder *encoder, View view) {
    Domain values = encoder->formula->bounded.items[view.side / 2]->values;
    return view.offset + (view.side & 1 ? values.least - values.most : 0);
}

static inline int64_t most_of(const Encoder *encoder, View view) {
    return -least_of(encoder, negated(view));
}

/* Adding a propagator. Its struct is zeros, but for the `Propagator` that it begins with. */
void *add_propagator(Encoder *encoder, size_t size, Propagator methods);
#define new_propagator(encoder, Struct, ...) \
    ((Struct *)add_propagator(encoder, sizeof(Struct), (Propagator){__VA_ARGS__}))
void wake_when_true(Encoder *encoder, void *propagator, Literal literal, int64_t tag);
void wake_when_raised(Encoder *encoder, void *propagator, View view, int64_t tag);
void wake_when_narrowed(Encoder *encoder, void *propagator, View view, int64_t tag);

/* sums.c: a weighted sum, which is built in the scratch arena. It starts as zeros. */
typedef struct {
    int64_t weight;
    Integer *x;      /* an original, counted from its least value; or NULL for the literal */
    Literal literal; /* it counts as 1 if it is true */
} Term;

typedef struct {
    Vector(Term) terms;
    int64_t constant;
    int64_t reach; /* no part of it is further from 0 */
} Sum;

void add_term(Encoder *encoder, Sum *sum, int64_t weight, Integer *x);
void add_literal_term(Encoder *encoder, Sum *sum, int64_t weight, Literal literal);
void require_at_most(Encoder *encoder, Sum sum, int64_t total, Literal condition);
void require_at_least(Encoder *encoder, Sum sum, int64_t total, Literal condition);
void require_equal(Encoder *encoder, Sum sum, int64_t total, Literal condition);
void require_between(Encoder *encoder, Sum sum, Integer *least, Integer *most);

/* propagators/slack.c: the terms must have different variables, and their least must fit. */
void add_slack(Encoder *encoder, const Term *terms, int count, int64_t slack, Literal condition);

/* propagators/differences.c */
void require_order(Encoder *encoder, View low, View high, Literal condition);
void finish_differences(Encoder *encoder);

/* propagators/values.c */
void tie_values_to_bounds(Encoder *encoder, Integer *x);

/* propagators/reaching.c: `picks` may be NULL. */
void require_one_to_reach(Encoder *encoder, View goal, Views items, const Literal *picks);

/* propagators/rows.c: a table has rows, and each row needs some literals. An *entry* is a literal
 * with the rows that need it. A literal is false unless one of its rows has all that it needs. */
typedef struct Table Table;
Table *new_table(Encoder *encoder, int row_count, int64_t entry_count);
int add_entry(Encoder *encoder, Table *table, Literal literal);
int add_column(Encoder *encoder, Table *table, Integer *x);
void set_row(Table *table, int entry, int row);
void add_rows(Encoder *encoder, Integer *const *columns, int width, const int *positions,
              int count);

/* constraints/all_different.c and constraints/clause.c */
void add_hall_intervals(Encoder *encoder);
bool must_differ(const Encoder *encoder, int a, int b);
Literal one_has(Encoder *encoder, const Ints *variables, int64_t value);
