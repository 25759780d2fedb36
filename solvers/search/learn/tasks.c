#include "tasks.h"

#include "relaxation/relaxation.h"

enum { LEAST_WORK_OF_ADVICE = 3000000, PARTS_FOR_ONE_RELAXED = 20 };
enum { MOST_STARTS = 5000, CONFLICTS_OF_A_DRAFT = 20, WORK_OF_A_DRAFT = 300000000 };

void read_solution(const Engine *engine, int64_t *solution) {
    const Problem *problem = engine->problem;
    for (int i = 0; i < reported_count(problem); i++)
        solution[i] =
            lowest_value(engine, variable(engine, i < problem->checked ? i : problem->objective));
}

/* In a scheduling problem, the very first round starts everything as soon as it can. Where there is
 * time to spare, that gives a schedule long before any other search does. Each decision goes
 * through all the starts, so they must not be too many. */
Outcome draft_schedule(Engine *engine) {
    int starts = engine->formula.starts.size;
    if (engine->decisions || !starts || starts > MOST_STARTS) return PAUSED;
    Round round = {.decides = decide_earliest_start,
                   .last_conflict = CONFLICTS_OF_A_DRAFT,
                   .last_work = WORK_OF_A_DRAFT};
    Outcome outcome = search_round(engine, &round);
    if (outcome == PAUSED) backtrack(engine, 0);
    return outcome;
}

/* Clauses are poor at counting. The relaxation sees at once that there are too few nurses for all
 * the shifts, so it gets a small part of the work. */
static Outcome relax_if_due(Engine *engine, Literal assumption) {
    int64_t before = engine->work;
    int64_t due = HEAD_START + work_to_start(engine) + PARTS_FOR_ONE_RELAXED * engine->relaxed_work;
    if (before < due || !may_relax(engine)) return PAUSED;
    backtrack(engine, 0);
    Round round = luby_round(engine, 1);
    round.assumption = assumption;
    round.last_work = before + before / PARTS_FOR_ONE_RELAXED + LEAST_WORK_OF_A_TURN;
    Outcome outcome = search_relaxed(engine, round);
    engine->relaxed_work += engine->work - before;
    return outcome;
}

/* Rounds that take the problem's advice get as much work as those that do not. A round that a
 * solution has interrupted goes on at the next call. */
Outcome search(Engine *engine, Literal assumption) {
    Outcome first = assumption == ALWAYS ? draft_schedule(engine) : PAUSED;
    if (first != PAUSED) return first;
    for (;; restart(engine)) {
        if (engine->conflicts >= engine->next_restart)
            engine->next_restart = luby_round(engine, engine->restarts + 1).last_conflict;
        Round round = {assumption, .last_conflict = engine->next_restart, .last_work = INT64_MAX};
        bool takes_advice = engine->problem->branching.size && engine->lead_of_advice <= 0;
        int64_t before = engine->work;
        if (takes_advice) {
            round.decides = decide_as_advised;
            round.last_work = 2 * before + LEAST_WORK_OF_ADVICE;
        }
        Outcome outcome = search_round(engine, &round);
        engine->lead_of_advice += (takes_advice ? 1 : -1) * (engine->work - before);
        if (outcome != PAUSED) return outcome;
        engine->next_restart = 0;
        if ((outcome = relax_if_due(engine, assumption)) != PAUSED) return outcome;
    }
}

/* Rule out the current values of the shown variables. */
static void block_solution(Engine *engine) {
    start_explanation(engine);
    for (int i = 0; i < engine->problem->shown; i++) blame_value(engine, variable(engine, i));
    forbid_what_is_blamed(engine);
}

Outcome count_solutions(Engine *engine, bool resume, int64_t limit, int64_t *count,
                        int64_t *solutions) {
    if (resume) block_solution(engine);
    for (;;) {
        Outcome outcome = search(engine, ALWAYS);
        if (outcome != FOUND) return outcome;
        if (*count < 2) read_solution(engine, solutions + *count * reported_count(engine->problem));
        if (++*count >= limit) return FOUND;
        block_solution(engine);
    }
}

/* The engine must be at the root. */
void require(Engine *engine, Literal literal) {
    if (is_false(engine, literal))
        engine->is_exhausted = true;
    else if (!is_true(engine, literal))
        assign(engine, literal, DECIDED);
}

/* The same for a bound, which needs no rung there. */
void require_bound(Engine *engine, View view, int64_t least) {
    if (least <= lowest(engine, view)) return;
    if (least > highest(engine, view) ||
        !raise_side(engine, view.side, least - view.offset, DECIDED))
        engine->is_exhausted = true;
}

/* A literal that asks for a value from `low` up to, but not as far as, `high`: the lower half of
 * them if the variable has bounds, and else the first. The engine must be at the root. */
static Literal below(Engine *engine, const Integer *x, int64_t low, int64_t high) {
    if (!has_bounds(x)) return x->equals[position_of(x->values, low)];
    return negation(rung_for(engine, view_of(x), low + (high - low + 1) / 2));
}

/* Variable by variable, ask for a lower value than the best solution's until there is none. Each
 * such failure stays true at the root, so that the variable ends up fixed there. */
Outcome find_smallest(Engine *engine, int64_t *solution) {
    Outcome outcome = search(engine, ALWAYS);
    if (outcome != FOUND) return outcome;
    read_solution(engine, solution);
    for (int i = 0; i < engine->problem->shown; i++) {
        const Integer *x = variable(engine, i);
        backtrack(engine, 0);
        for (int64_t low; (low = lowest_value(engine, x)) < solution[i]; backtrack(engine, 0)) {
            if ((outcome = search(engine, below(engine, x, low, solution[i]))) == STOPPED)
                return STOPPED;
            if (outcome == FOUND) read_solution(engine, solution);
        }
        require(engine, below(engine, x, solution[i], solution[i] + 1));
    }
    return FOUND;
}
