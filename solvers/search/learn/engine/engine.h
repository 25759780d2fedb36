/* Conflict-driven clause learning over a formula. `search.c` has the loop, and reads first.
 *
 * Clauses and groups are built in. Every other constraint is a propagator: see `propagator.h`. */
#pragma once

#include "../formula.h"
#include "../problem.h"

/* Why a literal is true: a kind in the low bits, and above them a literal or an index. */
typedef uint32_t Reason;
typedef enum {
    DECIDED,       /* or true from the start */
    BY_STRIKE,     /* another value is taken; the reason holds the negation of that literal */
    BY_RAISE,      /* it is a rung that a raise has passed; the reason holds that raise, negated */
    BY_BINARY,     /* the reason holds the other literal of a clause of two */
    BY_CLAUSE,     /* the reason holds where the clause starts */
    BY_GROUP,      /* it is the last one left in a group that needs one */
    BY_OVERLAP,    /* what is left of one group lies in another */
    BY_PROPAGATOR, /* the reason holds the index of an inference */
} ReasonKind;

static inline Reason reason(ReasonKind kind, int detail) { return (Reason)detail << 3 | kind; }
static inline ReasonKind kind_of(Reason why) { return why & 7; }
static inline int detail_of(Reason why) { return (int)(why >> 3); }

typedef struct {
    int level;
    int time; /* its place on the trail */
    Reason reason;
} Assignment;

/* Literals that are all false, except perhaps the one that they are the reason for. A negative
 * number among them stands for a bound: its complement is an index into `blamed_bounds`. */
typedef struct {
    const Literal *literals;
    int size;
} Explanation;

/* A false literal. If it is that of a raise, only so much of the raise is to blame. */
typedef struct {
    Literal literal;
    int64_t bound;
} Cause;

#define NO_BOUND INT64_MIN

/* Clauses of three or more literals lie end to end, and are known by where they start. */
typedef struct {
    int size;
    uint8_t glue;      /* the levels that it spanned when it was learnt; 0 if it must be kept */
    bool used;         /* in a conflict, since clauses were last deleted */
    uint16_t searched; /* where the last search for a literal to watch ended */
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

typedef Vector(Subscription) Subscriptions;

/* What a Boolean is for. `bounds.c` explains the last three. */
typedef enum { PLAIN, RAISE, RUNG, LEARNT_RUNG } Role;

/* What a raise or a rung says, which is that a side is at least some value. */
typedef struct {
    int64_t value;
    int side;
    int latecomer; /* the next rung that this raise made true although it is not on the trail */
    /* The rest is for a raise alone. */
    int64_t before; /* the bound that it replaced */
    int64_t needed; /* how much of it the clause that is being learnt depends on */
    int earlier;    /* the raise of this side before it, or 0 */
    int repeats;    /* how often the side has been raised before at this level */
    int passed;     /* the side's count of rungs before it */
} Bound;

typedef struct {
    Integer *x;
    Subscriptions subscriptions;
    int64_t at_root; /* its bound before any decision */
    int64_t best;    /* its value in the best solution */
    int latest;      /* its latest raise, or 0 */
    int passed;      /* at least so many rungs, from this side's end of the ladder, are true */
    int in_clause;   /* room for the place of its strongest bound in a clause, plus 1 */
    bool has_gaps;
} Side;

/* What a propagator writes down with an inference, so that it can explain it later. */
typedef struct {
    int rule, item;
    int64_t number;
} Note;

typedef struct {
    Propagator *by;
    Note note;
    int64_t offset; /* of the view whose bound it raised */
} Inference;

/* Propagators that are due wait in one queue for each cost. The cheapest run first. */
typedef enum { CHEAPEST, CHEAP, COSTLY, COSTLIEST, COSTS } Cost;

typedef struct {
    Propagator *first, *last;
} Queue;

/* A number that backtracking must put back. */
typedef struct {
    int64_t *place, value;
} Saved;

/* How long each of these was when a level began. */
typedef struct {
    int trail, saved, inferences, kept_causes;
} Level;

enum { NOT_IN_HEAP = -1, NEVER_DECIDED = -2 };

typedef struct {
    float *activity, increment;
    int *heap, *place, size; /* the Booleans by activity, and where each is in the heap */
    bool *phase;             /* whether each was last false */
    bool *best_phase;        /* whether each is false in the best solution */
} Order;

typedef enum { FOUND, NONE_LEFT, PAUSED, STOPPED } Outcome;

typedef struct Engine Engine;
typedef struct Relaxation Relaxation;

/* How to search until the next restart. */
typedef struct {
    Literal assumption; /* it is decided first, so the round must start at the root unless it is
                           ALWAYS */
    Propagator *extra;  /* if there is one, it runs before each decision */
    /* If there is this, it makes each decision or finds more to propagate, unless it returns false.
     */
    bool (*decides)(Engine *engine, void *context);
    bool follows_best; /* a decision takes the value that it has in the best solution */
    /* If there is this, it is called until it returns false, and makes one decision each time. All
     * of those share the first level, and a conflict there ends the round. */
    bool (*keeps)(Engine *engine, void *context);
    void *context;
    int64_t last_conflict, last_work;
} Round;

struct Engine {
    Arena *arena, *scratch;
    Clock clock;
    const Problem *problem;
    Formula formula;

    /* The Booleans. There is room for `capacity`, and the search makes more as it needs them. */
    int capacity;
    Ints spare; /* those that are out of use */
    unsigned char *roles;

    /* The current assignment. */
    signed char *values; /* for each literal: 1 if it is true, -1 if it is false, else 0 */
    Assignment *assignments;
    Literal *trail;
    int assigned;
    int level;
    Level *levels; /* where each level above the root starts */
    Vector(Saved) saved;
    bool is_exhausted; /* no solution is left */

    /* The bounds of the integers. */
    int64_t *lowest; /* for each side */
    Side *sides;
    int room_for_sides;
    Bound *bounds; /* for each Boolean that is not plain */
    int latecomers, learnt_rungs;
    int64_t fixed_integers; /* so many of the bounded integers, from the first, are fixed */

    /* Propagation. */
    int groups_done, clauses_done, overlaps_done; /* how far along the trail each has come */
    Groups groups;
    Overlaps overlaps;
    Watches *watches; /* for each literal */
    Ints clauses;
    Subscriptions *subscriptions; /* for each literal */
    Queue queues[COSTS];
    unsigned waiting; /* a bit for each queue that is not empty */
    Propagator *running;
    Vector(Inference) inferences;
    Vector(Cause) kept_causes;
    Explanation conflict;
    Literal conflicting_pair[2];

    /* Learning. */
    Literals explanations, learnt;
    Vector(Cause) blamed_bounds;
    int explained_time; /* when the literal that is being explained was inferred */
    Ints marked;
    unsigned char *marks;
    int64_t *level_stamps;
    int64_t next_deletion, deletions;

    Order order;
    int64_t advice_done,
        advised_fixed;      /* so many branchings, and variables of the next, are fixed */
    int64_t lead_of_advice; /* how much more work has gone into rounds that take it */
    Relaxation *relaxation; /* from the first round that it guides */
    int64_t relaxed_work;   /* that has gone into such rounds, outside of optimising */
    int64_t next_restart;
    uint64_t random;

    int64_t conflicts, decisions, restarts;
    int64_t work, next_check; /* The clock is asked after so much work. */
};

static inline bool is_true(const Engine *engine, Literal literal) {
    return engine->values[literal] > 0;
}

static inline bool is_false(const Engine *engine, Literal literal) {
    return engine->values[literal] < 0;
}

static inline bool is_open(const Engine *engine, Literal literal) {
    return !engine->values[literal];
}

static inline int64_t lowest(const Engine *engine, View view) {
    return engine->lowest[view.side] + view.offset;
}

static inline int64_t highest(const Engine *engine, View view) {
    return -lowest(engine, negated(view));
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

static inline void set_until_backtrack(Engine *engine, int64_t *place, int64_t value) {
    if (engine->level) push(engine->arena, engine->saved, (Saved){place, *place});
    *place = value;
}

static inline void start_explanation(Engine *engine) {
    engine->explanations.size = engine->blamed_bounds.size = 0;
}

/* Add a true literal to the explanation that is being made. */
static inline void blame(Engine *engine, Literal literal) {
    push(engine->arena, engine->explanations, negation(literal));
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

static inline bool conflict_as_explained(Engine *engine) {
    return conflict_of(engine, engine->explanations.items, engine->explanations.size);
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

/* The side and the bound that the literal of a rung states. */
static inline int side_stated_by(const Engine *engine, Literal rung) {
    return engine->bounds[boolean_of(rung)].side ^ (rung & 1);
}

static inline int64_t bound_stated_by(const Engine *engine, Literal rung) {
    int64_t value = engine->bounds[boolean_of(rung)].value;
    return rung & 1 ? 1 - value : value;
}

/* search.c */
void start(Engine *engine, uint64_t seed);
Round luby_round(const Engine *engine, int64_t number);
Outcome search_round(Engine *engine, Round *round);
Outcome only_propagate(Engine *engine);
void restart(Engine *engine);
void decide(Engine *engine, Literal literal);
void open_level(Engine *engine);
void backtrack(Engine *engine, int level);

/* booleans.c */
void start_booleans(Engine *engine);
int new_boolean(Engine *engine, Role role);
bool has_open_booleans(const Engine *engine);

/* bounds.c */
void start_bounds(Engine *engine);
int new_side(Engine *engine, int64_t most);
bool raise_side(Engine *engine, int side, int64_t value, Reason why);
void undo_raise(Engine *engine, int raise);
void blame_at_least(Engine *engine, View view, int64_t value);
Literal rung_for(Engine *engine, View view, int64_t value);
Literal rung_for_raise(Engine *engine, int raise);
void drop_unmarked_rungs(Engine *engine);

/* integers.c */
int64_t lowest_value(const Engine *engine, const Integer *x);
int64_t highest_value(const Engine *engine, const Integer *x);
int64_t values_left(const Engine *engine, const Integer *x);
void blame_value(Engine *engine, const Integer *x);
void decide_at_least(Engine *engine, View view, int64_t value);
bool decide_some_integer(Engine *engine);

/* propagate.c */
void start_propagators(Engine *engine);
bool propagate(Engine *engine);
void clear_queues(Engine *engine);

/* inferences.c */
void explain_inference(Engine *engine, Literal literal, int64_t bound);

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

/* analyse.c */
bool learn_from_conflict(Engine *engine, int floor);
void find_decisions_to_blame(Engine *engine);
void forbid_what_is_blamed(Engine *engine);

/* forget.c */
void plan_deletion(Engine *engine);
void delete_poor_clauses(Engine *engine);

/* order.c */
uint64_t next_random(Engine *engine);
void start_order(Engine *engine);
void bump(Order *order, int boolean, float weight);
void decay(Engine *engine);
void make_available(Order *order, int boolean);
void withdraw(Order *order, int boolean);
Literal next_decision(Engine *engine, bool follows_best);
void remember_best(Engine *engine);
Literal best_of(const Engine *engine, int boolean);

/* advice.c */
bool decide_as_advised(Engine *engine, void *context);
bool decide_earliest_start(Engine *engine, void *context);
