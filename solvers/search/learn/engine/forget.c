/* Deleting the learnt clauses that do not earn their keep. */
#include "engine.h"

enum { GLUE_TO_KEEP = 2, PERCENT_TO_DELETE = 75, FIRST_INTERVAL = 2000, INTERVAL_GROWTH = 100 };

static bool may_go(const Clause *clause) { return clause->glue > GLUE_TO_KEEP && !clause->used; }

/* Of the clauses that may go, the worse part does. Return the glue at which that part starts, and
 * how many clauses of just that glue are in it. */
static int worst_glue_to_keep(const Engine *engine, int *deleted_at_it) {
    int counts[HIGHEST_GLUE + 1] = {0}, wanted = 0, glue = HIGHEST_GLUE;
    for (int start = 0; start < engine->clauses.size;
         start += CLAUSE_HEADER + clause_at(engine, start)->size) {
        if (!may_go(clause_at(engine, start))) continue;
        counts[clause_at(engine, start)->glue]++;
        wanted++;
    }
    wanted = (int)((int64_t)wanted * PERCENT_TO_DELETE / 100);
    while (wanted > counts[glue]) wanted -= counts[glue--];
    *deleted_at_it = wanted;
    return glue;
}

static void unwatch_long_clauses(Engine *engine) {
    for (Literal literal = 0; literal < 2 * engine->formula.booleans; literal++) {
        Watches *watches = &engine->watches[literal];
        int kept = 0;
        for_each(each, *watches)
            if (each->clause == BINARY && !is_true(engine, each->blocker))
                watches->items[kept++] = *each;
        watches->size = kept;
    }
}

/* Every literal of a clause of two is watched, and the other clauses lie end to end. */
static void drop_unused_rungs(Engine *engine) {
    for (Literal literal = 0; literal < 2 * engine->formula.booleans; literal++)
        engine->marks[boolean_of(literal)] |= engine->watches[literal].size > 0;
    for (int start = 0; start < engine->clauses.size;
         start += CLAUSE_HEADER + clause_at(engine, start)->size)
        for (int i = 2; i < clause_at(engine, start)->size; i++)
            engine->marks[boolean_of(clause_at(engine, start)->literals[i])] = true;
    drop_unmarked_rungs(engine);
    memset(engine->marks, 0, engine->formula.booleans);
}

/* The engine must be at the root, with everything propagated. So no clause is a reason that will be
 * asked for, and each one that is not satisfied has two literals to watch. */
void delete_poor_clauses(Engine *engine) {
    int deleted_at_it, glue = worst_glue_to_keep(engine, &deleted_at_it);
    unwatch_long_clauses(engine);
    int end = engine->clauses.size;
    engine->clauses.size = 0;
    for (int start = 0, size; start < end; start += CLAUSE_HEADER + size) {
        const Clause *clause = clause_at(engine, start);
        size = clause->size;
        bool goes = may_go(clause) &&
                    (clause->glue > glue || (clause->glue == glue && deleted_at_it-- > 0));
        engine->learnt.size = 0;
        for (int i = 0; i < size && !goes; i++) {
            goes = is_true(engine, clause->literals[i]);
            if (!is_false(engine, clause->literals[i]))
                push(engine->arena, engine->learnt, clause->literals[i]);
        }
        if (!goes) store_clause(engine, engine->learnt.items, engine->learnt.size, clause->glue);
    }
    if (engine->learnt_rungs) drop_unused_rungs(engine);
    engine->work += end;
    engine->deletions++;
    plan_deletion(engine);
}

void plan_deletion(Engine *engine) {
    engine->next_deletion =
        engine->conflicts + FIRST_INTERVAL + INTERVAL_GROWTH * engine->deletions;
}
