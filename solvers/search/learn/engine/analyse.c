/* Learning a clause from a conflict: resolve back to the first unique implication point, drop the
 * literals that the others imply, and jump back to where the clause has one literal left.
 *
 * A raise is resolved as any literal is, but only as much of it is explained as is needed. Those
 * that are left at the end are replaced by rungs. */
#include "propagator.h"

enum { UNMARKED, IN_CLAUSE, IMPLIED, NOT_IMPLIED };
enum { DEEPEST_MINIMISATION = 200 };
enum { MOST_WORK_TO_MINIMISE = 16 }; /* A longer explanation would seldom let its literal go. */
static const float WEIGHT_OF_A_REPEAT = 0.25f;

static int level_of(const Engine *engine, Literal literal) {
    return assignment_of(engine, literal)->level;
}

static void mark(Engine *engine, Cause cause, unsigned char what) {
    engine->marks[boolean_of(cause.literal)] = what;
    if (cause.bound != NO_BOUND) engine->bounds[boolean_of(cause.literal)].needed = cause.bound;
    push(engine->arena, engine->marked, boolean_of(cause.literal));
}

static void clear_marks(Engine *engine) {
    for_each(boolean, engine->marked) engine->marks[*boolean] = UNMARKED;
    engine->marked.size = 0;
}

/* A literal that is marked, with as much of it as is needed if it is a raise. */
static Cause as_needed(const Engine *engine, Literal literal) {
    bool is_raise = engine->roles[boolean_of(literal)] == RAISE;
    return (Cause){literal, is_raise ? engine->bounds[boolean_of(literal)].needed : NO_BOUND};
}

/* Why a cause is false. Propagators work that out only now that it is asked for. */
static inline Explanation explain(Engine *engine, Cause cause, Literal *room_for_one) {
    Literal literal = negation(cause.literal);
    Reason why = assignment_of(engine, literal)->reason;
    int detail = detail_of(why), before = engine->explanations.size;
    switch (kind_of(why)) {
    case BY_CLAUSE:
        return (Explanation){clause_at(engine, detail)->literals, clause_at(engine, detail)->size};
    case BY_GROUP:
        return (Explanation){engine->formula.groups.items[detail].literals,
                             engine->formula.groups.items[detail].size};
    case BY_OVERLAP:
        explain_overlap(engine, detail);
        break;
    case BY_RAISE:
        blame_at_least(engine, (View){side_stated_by(engine, literal), 0},
                       bound_stated_by(engine, literal));
        break;
    case BY_PROPAGATOR:
        explain_inference(engine, literal, cause.bound);
        break;
    default:
        *room_for_one = detail;
        return (Explanation){room_for_one, 1};
    }
    return (Explanation){engine->explanations.items + before, engine->explanations.size - before};
}

/* The same fact as a literal of an explanation states. A rung is put down to its raise. */
static inline Cause stated_by(const Engine *engine, Literal literal) {
    if (literal < 0) return engine->blamed_bounds.items[~literal];
    Reason why = assignment_of(engine, literal)->reason;
    if (kind_of(why) != BY_RAISE) return (Cause){literal, NO_BOUND};
    return (Cause){detail_of(why), bound_stated_by(engine, negation(literal))};
}

/* Blame the literal that struck a value out, in place of the value. Many values share one such
 * literal, so clauses become much shorter. */
static inline Cause cause_of(const Engine *engine, Literal literal) {
    if (literal >= 0 && kind_of(assignment_of(engine, literal)->reason) == BY_STRIKE)
        return (Cause){detail_of(assignment_of(engine, literal)->reason), NO_BOUND};
    return stated_by(engine, literal);
}

/* Return whether the cause is new to the clause. */
static inline bool take_in(Engine *engine, Cause cause) {
    int boolean = boolean_of(cause.literal);
    if (!engine->marks[boolean]) {
        mark(engine, cause, IN_CLAUSE);
        return true;
    }
    if (cause.bound != NO_BOUND && cause.bound > engine->bounds[boolean].needed)
        engine->bounds[boolean].needed = cause.bound;
    return false;
}

/* Take in a false literal of an explanation. Return whether it is new, and of the current level. */
static inline bool resolve_with(Engine *engine, Literal literal) {
    Cause cause = cause_of(engine, literal);
    int level = level_of(engine, cause.literal);
    if (!level) return false;
    bool is_new = take_in(engine, cause);
    Literal active = cause.bound == NO_BOUND ? cause.literal : literal;
    if (active >= 0) bump(&engine->order, boolean_of(active), is_new ? 1 : WEIGHT_OF_A_REPEAT);
    if (is_new && level < engine->level) push(engine->arena, engine->learnt, cause.literal);
    return is_new && level == engine->level;
}

/* Leave the clause in `learnt`, with the one literal of the current level first. */
static void resolve(Engine *engine) {
    Explanation explanation = engine->conflict;
    Literal pivot = ALWAYS, room;
    int unresolved = 0, time = engine->assigned;
    engine->learnt.size = 0;
    push(engine->arena, engine->learnt, NEVER);
    for (;;) {
        for (int i = 0; i < explanation.size; i++)
            if (explanation.literals[i] != pivot)
                unresolved += resolve_with(engine, explanation.literals[i]);
        do pivot = engine->trail[--time];
        while (!engine->marks[boolean_of(pivot)]);
        if (--unresolved == 0) break;
        Reason why = assignment_of(engine, pivot)->reason;
        if (kind_of(why) == BY_CLAUSE) clause_at(engine, detail_of(why))->used = true;
        start_explanation(engine);
        explanation = explain(engine, as_needed(engine, negation(pivot)), &room);
    }
    engine->learnt.items[0] = negation(pivot);
}

/* Whether a cause is false whenever the literals of the clause are. */
static bool follows_from_clause(Engine *engine, Cause cause, int64_t stamp, int depth) {
    Reason why = assignment_of(engine, cause.literal)->reason;
    if (kind_of(why) == DECIDED || depth > DEEPEST_MINIMISATION) return false;
    if (kind_of(why) == BY_PROPAGATOR &&
        engine->inferences.items[detail_of(why)].by->explaining_work > MOST_WORK_TO_MINIMISE)
        return false;
    Literal room;
    int literals_before = engine->explanations.size, bounds_before = engine->blamed_bounds.size;
    Explanation explanation = explain(engine, cause, &room);
    bool follows = true;
    for (int i = 0; follows && i < explanation.size; i++) {
        if (explanation.literals[i] == negation(cause.literal)) continue;
        Cause next = cause_of(engine, explanation.literals[i]);
        int boolean = boolean_of(next.literal), level = level_of(engine, next.literal);
        if (!level) continue;
        if (engine->marks[boolean]) {
            follows = engine->marks[boolean] != NOT_IMPLIED &&
                      (next.bound == NO_BOUND || next.bound <= engine->bounds[boolean].needed);
            continue;
        }
        /* Only the levels that the clause spans can imply anything. */
        follows = engine->level_stamps[level] == stamp &&
                  follows_from_clause(engine, next, stamp, depth + 1);
        mark(engine, next, follows ? IMPLIED : NOT_IMPLIED);
    }
    engine->explanations.size = literals_before, engine->blamed_bounds.size = bounds_before;
    return follows;
}

/* Stamp the levels of the clause with a new number, and return how many there are. */
static int stamp_levels(Engine *engine) {
    int64_t stamp = ++engine->level_stamps[0];
    int levels = 0;
    for_each(literal, engine->learnt) {
        int64_t *its = &engine->level_stamps[level_of(engine, *literal)];
        levels += *its != stamp;
        *its = stamp;
    }
    return levels;
}

/* Drop literals of `learnt`, from the place `first` on, and clear all marks. */
static void minimise(Engine *engine, int first) {
    stamp_levels(engine);
    Literals *learnt = &engine->learnt;
    int kept = first;
    start_explanation(engine);
    for (int i = first; i < learnt->size; i++)
        if (!follows_from_clause(engine, as_needed(engine, learnt->items[i]),
                                 engine->level_stamps[0], 0))
            learnt->items[kept++] = learnt->items[i];
    learnt->size = kept;
    clear_marks(engine);
}

/* The side and the bound that a false literal of the clause denies. It must not be plain. */
static int side_denied_by(const Engine *engine, Literal literal) {
    return side_stated_by(engine, negation(literal));
}

static int64_t bound_denied_by(const Engine *engine, Literal literal) {
    Cause cause = as_needed(engine, literal);
    return cause.bound != NO_BOUND ? cause.bound : bound_stated_by(engine, negation(literal));
}

/* Keep only the strongest bound of each side, and give the clause a rung for that. */
static void settle_bounds(Engine *engine) {
    Literal *literals = engine->learnt.items;
    int kept = 0;
    for (int i = 0; i < engine->learnt.size; i++) {
        Literal literal = literals[i];
        if (engine->roles[boolean_of(literal)] != PLAIN) {
            int *place = &engine->sides[side_denied_by(engine, literal)].in_clause;
            if (*place) {
                Literal *rival = &literals[*place - 1];
                if (bound_denied_by(engine, literal) > bound_denied_by(engine, *rival))
                    *rival = literal;
                continue;
            }
            *place = kept + 1;
        }
        literals[kept++] = literal;
    }
    engine->learnt.size = kept;
    for_each(literal, engine->learnt) {
        Role role = engine->roles[boolean_of(*literal)];
        if (role != PLAIN) engine->sides[side_denied_by(engine, *literal)].in_clause = 0;
        if (role != RAISE) continue;
        *literal = negation(rung_for_raise(engine, boolean_of(*literal)));
        bump(&engine->order, boolean_of(*literal), 1);
    }
}

/* Swap the literal of the highest level, from this place on, into it. Return that level. */
static int move_latest_to(Engine *engine, int place) {
    Literal *literals = engine->learnt.items;
    if (place >= engine->learnt.size) return 0;
    int latest = place;
    for (int i = place + 1; i < engine->learnt.size; i++)
        if (level_of(engine, literals[i]) > level_of(engine, literals[latest])) latest = i;
    Literal moved = literals[latest];
    literals[latest] = literals[place], literals[place] = moved;
    return level_of(engine, moved);
}

/* Jump back to where the clause in `learnt` is no longer false, and add it. */
static void add_learnt(Engine *engine, int glue) {
    int latest = move_latest_to(engine, 0), second = move_latest_to(engine, 1);
    if (!latest) {
        engine->is_exhausted = true;
        return;
    }
    backtrack(engine, second < latest ? second : latest - 1);
    Reason why = store_clause(engine, engine->learnt.items, engine->learnt.size, glue);
    if (second < latest) assign(engine, engine->learnt.items[0], why);
}

/* Return false, and learn nothing, if the conflict depends on no level above `floor`. */
bool learn_from_conflict(Engine *engine, int floor) {
    /* A propagator may notice a conflict only after later decisions. */
    int level = 0;
    for (int i = 0; i < engine->conflict.size; i++)
        level = (int)max(level,
                         level_of(engine, cause_of(engine, engine->conflict.literals[i]).literal));
    engine->is_exhausted = !level;
    if (level <= floor) return false;
    backtrack(engine, level);

    resolve(engine);
    minimise(engine, 1);
    if (engine->bounds) settle_bounds(engine);
    /* Where the first level holds many decisions, the glue says nothing of a clause's worth. */
    add_learnt(engine, floor ? engine->learnt.size : stamp_levels(engine));
    decay(engine);
    return true;
}

/* Leave in `learnt` the negations of the decisions that led to the conflict, the latest first. */
void find_decisions_to_blame(Engine *engine) {
    Explanation explanation = engine->conflict;
    Literal pivot = ALWAYS, room;
    engine->learnt.size = 0;
    for (int time = engine->assigned;;) {
        for (int i = 0; i < explanation.size; i++) {
            if (explanation.literals[i] == pivot) continue;
            Cause cause = cause_of(engine, explanation.literals[i]);
            if (level_of(engine, cause.literal)) take_in(engine, cause);
        }
        do pivot = engine->trail[--time];
        while (level_of(engine, pivot) && !engine->marks[boolean_of(pivot)]);
        if (!level_of(engine, pivot)) break;
        start_explanation(engine);
        explanation.size = 0;
        if (assignment_of(engine, pivot)->reason == DECIDED)
            push(engine->arena, engine->learnt, negation(pivot));
        else
            explanation = explain(engine, as_needed(engine, negation(pivot)), &room);
    }
    clear_marks(engine);
}

/* Keep, for good, a clause against all that the current explanation blames, such as a solution. */
void forbid_what_is_blamed(Engine *engine) {
    engine->learnt.size = 0;
    for_each(literal, engine->explanations) {
        Cause cause = stated_by(engine, *literal);
        if (level_of(engine, cause.literal) && take_in(engine, cause))
            push(engine->arena, engine->learnt, cause.literal);
    }
    minimise(engine, 0);
    if (engine->bounds) settle_bounds(engine);
    add_learnt(engine, 0);
}
