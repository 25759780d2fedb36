/* Learning a clause from a conflict: resolve back to the first unique implication point, drop the
 * literals that the others imply, and jump back to where the clause has one literal left. */
#include "engine.h"

enum { UNMARKED, IN_CLAUSE, IMPLIED, NOT_IMPLIED };
enum { DEEPEST_MINIMISATION = 200 };
static const float WEIGHT_OF_A_REPEAT = 0.25f;

static int level_of(const Engine *engine, Literal literal) {
    return assignment_of(engine, literal)->level;
}

static void mark(Engine *engine, Literal literal, unsigned char what) {
    engine->marks[boolean_of(literal)] = what;
    push(engine->arena, engine->marked, boolean_of(literal));
}

/* Why a true literal is so. Tables and sums work that out only now that it is asked for. */
static inline Explanation explain(Engine *engine, Literal literal, Literal *room_for_one) {
    const Assignment *assignment = assignment_of(engine, literal);
    int detail = detail_of(assignment->reason), before = engine->explanations.size;
    switch (kind_of(assignment->reason)) {
    case BY_CLAUSE:
        return (Explanation){clause_at(engine, detail)->literals, clause_at(engine, detail)->size};
    case BY_GROUP:
        return (Explanation){engine->formula.groups.items[detail].literals,
                             engine->formula.groups.items[detail].size};
    case BY_OVERLAP:
        explain_overlap(engine, detail);
        break;
    case BY_TABLE:
        explain_table(engine, detail);
        break;
    case BY_SUM:
        explain_sum(engine, detail, literal, assignment->time);
        break;
    default:
        *room_for_one = detail;
        return (Explanation){room_for_one, 1};
    }
    return (Explanation){engine->explanations.items + before, engine->explanations.size - before};
}

/* Blame the literal that struck a value out, in place of the value. Many values share one such
 * literal, so clauses become much shorter. */
static inline Literal to_blame(const Engine *engine, Literal literal) {
    Reason why = assignment_of(engine, literal)->reason;
    return kind_of(why) == BY_STRIKE ? detail_of(why) : literal;
}

/* Take a false literal into the clause. Return whether it is new, and of the current level. */
static inline bool take_in(Engine *engine, Literal literal) {
    int level = level_of(engine, literal), boolean = boolean_of(literal);
    if (!level) return false;
    bool is_new = !engine->marks[boolean];
    bump(&engine->order, boolean, is_new ? 1 : WEIGHT_OF_A_REPEAT);
    if (!is_new) return false;
    mark(engine, literal, IN_CLAUSE);
    if (level < engine->level) push(engine->arena, engine->learnt, literal);
    return level == engine->level;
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
                unresolved += take_in(engine, to_blame(engine, explanation.literals[i]));
        do pivot = engine->trail[--time];
        while (!engine->marks[boolean_of(pivot)]);
        if (--unresolved == 0) break;
        Reason why = assignment_of(engine, pivot)->reason;
        if (kind_of(why) == BY_CLAUSE) clause_at(engine, detail_of(why))->used = true;
        engine->explanations.size = 0;
        explanation = explain(engine, pivot, &room);
    }
    engine->learnt.items[0] = negation(pivot);
}

/* Whether a false literal is false whenever the literals of the clause are. */
static bool follows_from_clause(Engine *engine, Literal literal, int64_t stamp, int depth) {
    if (kind_of(assignment_of(engine, literal)->reason) == DECIDED || depth > DEEPEST_MINIMISATION)
        return false;
    Literal room;
    int before = engine->explanations.size;
    Explanation explanation = explain(engine, negation(literal), &room);
    bool follows = true;
    for (int i = 0; follows && i < explanation.size; i++) {
        if (explanation.literals[i] == negation(literal)) continue;
        Literal cause = to_blame(engine, explanation.literals[i]);
        unsigned char known = engine->marks[boolean_of(cause)];
        if (known == IN_CLAUSE || known == IMPLIED || !level_of(engine, cause)) continue;
        /* Only the levels that the clause spans can imply anything. */
        follows = known == UNMARKED && engine->level_stamps[level_of(engine, cause)] == stamp &&
                  follows_from_clause(engine, cause, stamp, depth + 1);
        if (known == UNMARKED) mark(engine, cause, follows ? IMPLIED : NOT_IMPLIED);
    }
    engine->explanations.size = before;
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
    engine->explanations.size = 0;
    for (int i = first; i < learnt->size; i++)
        if (!follows_from_clause(engine, learnt->items[i], engine->level_stamps[0], 0))
            learnt->items[kept++] = learnt->items[i];
    learnt->size = kept;
    for_each(boolean, engine->marked) engine->marks[*boolean] = UNMARKED;
    engine->marked.size = 0;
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

void learn_from_conflict(Engine *engine) {
    /* A table or a sum may notice a conflict only after later decisions. */
    int level = 0;
    for (int i = 0; i < engine->conflict.size; i++)
        if (level_of(engine, engine->conflict.literals[i]) > level)
            level = level_of(engine, engine->conflict.literals[i]);
    if (!level) {
        engine->is_exhausted = true;
        return;
    }
    backtrack(engine, level);

    resolve(engine);
    minimise(engine, 1);
    int glue = stamp_levels(engine);
    backtrack(engine, move_latest_to(engine, 1));
    Literal *learnt = engine->learnt.items;
    assign(engine, learnt[0], store_clause(engine, learnt, engine->learnt.size, glue));
    decay(engine);
}

/* Keep, for good, a clause whose literals are all false now, as one that blocks a solution is. */
void forbid(Engine *engine, const Literal *literals, int size) {
    engine->learnt.size = 0;
    for (int i = 0; i < size; i++) {
        if (!level_of(engine, literals[i]) || engine->marks[boolean_of(literals[i])]) continue;
        mark(engine, literals[i], IN_CLAUSE);
        push(engine->arena, engine->learnt, literals[i]);
    }
    minimise(engine, 0);
    int latest = move_latest_to(engine, 0), second = move_latest_to(engine, 1);
    if (!latest) {
        engine->is_exhausted = true;
        return;
    }
    backtrack(engine, second < latest ? second : latest - 1);
    Reason why = store_clause(engine, engine->learnt.items, engine->learnt.size, 0);
    if (second < latest) assign(engine, engine->learnt.items[0], why);
}
