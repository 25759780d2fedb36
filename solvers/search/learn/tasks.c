#include "tasks.h"

static const Integer *variable(const Engine *engine, int number) {
    return engine->formula.integers.items[number];
}

static void read_solution(const Engine *engine, int64_t *solution) {
    const Problem *problem = engine->problem;
    for (int i = 0; i < reported_count(problem); i++)
        solution[i] =
            lowest_value(engine, variable(engine, i < problem->checked ? i : problem->objective));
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
static void require(Engine *engine, Literal literal) {
    if (is_false(engine, literal))
        engine->is_exhausted = true;
    else if (!is_true(engine, literal))
        assign(engine, literal, DECIDED);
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

/* The objective as a view that is better when it is higher. */
static View merit_of(const Engine *engine) {
    View objective = view_of(variable(engine, engine->problem->objective));
    return engine->problem->maximise ? objective : negated(objective);
}

int64_t best_possible(const Engine *engine) {
    int64_t merit = highest_at_root(engine, merit_of(engine));
    return engine->problem->maximise ? merit : -merit;
}

/* While better solutions come without a conflict, each demand is twice the last. Otherwise a wide
 * objective might be improved one value at a time. */
Outcome find_better(Engine *engine, Progress *progress, int64_t *solution) {
    int64_t conflicts = engine->conflicts;
    Outcome outcome = NONE_LEFT;
    if (engine->is_exhausted) return NONE_LEFT;
    View merit = merit_of(engine);
    if (progress->stride > 1)
        outcome = search(engine, rung_for(engine, merit, progress->merit + progress->stride));
    bool was_too_bold = progress->stride > 1 && outcome == NONE_LEFT;
    if (outcome == NONE_LEFT) outcome = search(engine, ALWAYS);
    if (outcome != FOUND) return outcome;

    read_solution(engine, solution);
    bool came_easily = progress->stride && !was_too_bold && engine->conflicts == conflicts;
    progress->stride = came_easily ? 2 * progress->stride : 1;
    progress->merit = lowest(engine, merit);
    backtrack(engine, 0);
    require(engine, rung_for(engine, merit, progress->merit + 1));
    return FOUND;
}
