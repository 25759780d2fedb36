/* Conflict-driven clause learning over a formula. `search.c` has the loop, and reads first.
 *
 * There is a file for each kind of constraint, which starts it, propagates it and explains it. */
#pragma once

#include "../formula.h"

/* Why a literal is true: a kind in the low bits, and above them a literal or an index. */
typedef uint32_t Reason;
typedef enum {
    DECIDED,    /* or true from the start */
    BY_STRIKE,  /* another literal of a group is true; the reason holds its negation */
    BY_BINARY,  /* the reason holds the other literal of a clause of two */
    BY_CLAUSE,  /* the reason holds where the clause starts */
    BY_GROUP,   /* it is the last one left in a group that needs one */
    BY_OVERLAP, /* what is left of one group lies in another */
    BY_TABLE,   /* the reason holds an entry that has lost its rows */
    BY_SUM,
} ReasonKind;

static inline Reason reason(ReasonKind kind, int detail) { return (Reason)detail << 3 | kind; }
static inline ReasonKind kind_of(Reason why) { return why & 7; }
static inline int detail_of(Reason why) { return (int)(why >> 3); }

typedef struct {
    int level;
    int time; /* its place on the trail */
    Reason reason;
} Assignment;

/* Literals that are all false, except perhaps the one that they are the reason for. */
typedef struct {
    const Literal *literals;
    int size;
} Explanation;

/* Clauses of three or more literals lie end to end, and are known by where they start. */
typedef struct {
    int size;
    short glue; /* the levels that it spanned when it was learnt; 0 if it must be kept */
    bool used;  /* in a conflict, since clauses were last deleted */
    Literal literals[];
} Clause;

enum { CLAUSE_HEADER = sizeof(Clause) / sizeof(int), HIGHEST_GLUE = 255 };

typedef struct {
    Literal blocker; /* another literal of the clause: if it is true, the clause is satisfied */
    int clause;      /* or BINARY, where the blocker is all that there is to the clause */
} Watch;

enum { BINARY = -1 };
typedef Vector(Watch) Watches;

/* A group, times 64, plus a place in it. */
typedef uint32_t Membership;

static inline Membership membership(int group, int place) { return (Membership)group << 6 | place; }
static inline int group_of(Membership in) { return (int)(in >> 6); }
static inline uint64_t bit_of(Membership in) { return (uint64_t)1 << (in & 63); }

typedef struct {
    const Membership *items;
    int size;
} Memberships;

/* Where the memberships of a literal are. They end where those of the next literal start. */
typedef struct {
    int start;
    int needy_end; /* those in groups that need a true literal come first, and end here */
} Span;

typedef struct {
    uint64_t *open; /* for each group, the places of the literals that are not known to be false */
    Span *spans;    /* for each literal */
    Membership *memberships;
    int *due;        /* room for a list of groups */
    Literal *rivals; /* room for all the rivals of a literal */
} Groups;

/* Two groups that share literals, and the places of those literals in each. */
typedef struct {
    int from, to;
    uint64_t in_from, in_to;
} Overlap;

typedef struct {
    Vector(Overlap) all; /* in the order of `from` */
    int *starts;         /* for each group, where the overlaps from it start */
    uint64_t **mates; /* for each place of each group, the places that are in an overlap with it */
} Overlaps;

/* A table loses rows in steps, one for each false literal that some possible row needed. */
typedef struct {
    int cause;      /* the entry of that literal */
    int live_count; /* how many entries still have a row */
} Step;

typedef struct {
    int step; /* the current one; what is lost at the root counts as step 0 */
    Step *steps;
    uint64_t *alive; /* for each step, the rows that are possible after it */
    int *live;       /* its entries, with those that still have a row first */
} TableState;

/* What a literal does to a table or a sum when it becomes true. */
typedef struct {
    enum { LOSE_ROWS, WAKE_SUM, RAISE_LOW, LOWER_HIGH } action;
    int index;    /* an entry, a sum or an integer */
    int position; /* the integer's new bound */
} Hook;

/* A number that backtracking must put back. */
typedef struct {
    int *place, value;
} Saved;

typedef struct {
    int trail, saved;
} Level;

typedef struct {
    float *activity, increment;
    int *heap, *place, size; /* the Booleans by activity, and where each is in the heap, or -1 */
    bool *phase;             /* whether each was last false */
} Order;

typedef enum { FOUND, NONE_LEFT, STOPPED } Outcome;

typedef struct {
    Arena *arena;
    Formula formula;

    /* The current assignment. */
    signed char *values; /* for each literal: 1 if it is true, -1 if it is false, else 0 */
    Assignment *assignments;
    Literal *trail;
    int assigned;
    int level;
    Level *levels; /* where each level above the root starts */
    Vector(Saved) saved;
    bool is_exhausted; /* no solution is left */

    /* Propagation. */
    int groups_done, clauses_done, overlaps_done; /* how far along the trail each has come */
    Groups groups;
    Overlaps overlaps;
    TableState *tables;
    Watches *watches; /* for each literal */
    Ints clauses;
    Hook *hooks;
    int *hook_starts; /* for each literal */
    Ints queue; /* the tables that are due to run, and the sums, which are numbered after them */
    int queue_done;
    bool *is_queued;
    Explanation conflict;
    Literal conflicting_pair[2];

    /* Learning. */
    Literals explanations, learnt;
    Ints marked;
    unsigned char *marks;
    int64_t *level_stamps;
    uint64_t *rows; /* room for a set of rows of any table */
    int64_t next_deletion, deletions;

    Order order;
    int64_t next_restart;

    int64_t conflicts, decisions, restarts;
    int64_t work, next_check; /* `must_stop` is asked after so much work */
    bool (*must_stop)(void *context);
    void *context;
} Engine;

static inline bool is_true(const Engine *engine, Literal literal) {
    return engine->values[literal] > 0;
}

static inline bool is_false(const Engine *engine, Literal literal) {
    return engine->values[literal] < 0;
}

static inline Assignment *assignment_of(const Engine *engine, Literal literal) {
    return &engine->assignments[boolean_of(literal)];
}

static inline void assign(Engine *engine, Literal literal, Reason why) {
    int time = engine->assigned++;
    engine->trail[time] = literal;
    *assignment_of(engine, literal) = (Assignment){engine->level, time, why};
    signed char *values = engine->values;
    values[literal] = 1;
    values[negation(literal)] = -1;
}

static inline void set_until_backtrack(Engine *engine, int *place, int value) {
    if (engine->level) push(engine->arena, engine->saved, (Saved){place, *place});
    *place = value;
}

/* Add a false literal to the explanation that is being made. */
static inline void blame(Engine *engine, Literal literal) {
    push(engine->arena, engine->explanations, literal);
}

/* These leave a conflict in the engine, and return false, as a propagator then does. */
static inline bool conflict_of(Engine *engine, const Literal *literals, int size) {
    engine->conflict = (Explanation){literals, size};
    return false;
}

static inline bool conflict_of_two(Engine *engine, Literal a, Literal b) {
    engine->conflicting_pair[0] = a;
    engine->conflicting_pair[1] = b;
    return conflict_of(engine, engine->conflicting_pair, 2);
}

static inline Clause *clause_at(const Engine *engine, int start) {
    return (Clause *)(engine->clauses.items + start);
}

static inline Memberships groups_of(const Groups *groups, Literal literal) {
    const Span *span = &groups->spans[literal];
    return (Memberships){groups->memberships + span->start, span[1].start - span->start};
}

static inline Memberships needy_groups_of(const Groups *groups, Literal literal) {
    const Span *span = &groups->spans[literal];
    return (Memberships){groups->memberships + span->start, span->needy_end - span->start};
}

/* search.c */
void start(Engine *engine, uint64_t seed);
Outcome search(Engine *engine, Literal assumption);
void backtrack(Engine *engine, int level);

/* propagate.c */
void start_hooks(Engine *engine);
bool propagate(Engine *engine);
void clear_queue(Engine *engine);

/* groups.c */
void start_groups(Engine *engine);
bool propagate_groups(Engine *engine);

/* overlaps.c */
void start_overlaps(Engine *engine);
void propagate_overlaps(Engine *engine);
void explain_overlap(Engine *engine, int index);

/* clauses.c */
void start_clauses(Engine *engine);
Reason store_clause(Engine *engine, const Literal *literals, int size, int glue);
bool propagate_clauses(Engine *engine, Literal falsified);

/* tables.c */
void start_tables(Engine *engine);
bool lose_rows(Engine *engine, int entry);
bool propagate_table(Engine *engine, int index);
void explain_table(Engine *engine, int entry);

/* sums.c */
bool propagate_sum(Engine *engine, int index);
void explain_sum(Engine *engine, int index, Literal implied, int time);

/* analyse.c */
void learn_from_conflict(Engine *engine);
void forbid(Engine *engine, const Literal *literals, int size);

/* forget.c */
void plan_deletion(Engine *engine);
void delete_poor_clauses(Engine *engine);

/* order.c */
void start_order(Engine *engine, uint64_t seed);
void bump(Order *order, int boolean, float weight);
void decay(Engine *engine);
void make_available(Order *order, int boolean);
Literal next_decision(Engine *engine);
