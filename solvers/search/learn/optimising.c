/* Each solution makes the next one have to be better. Several methods take turns to find that, and
 * share all that they learn. Their turns are measured in work, and not in time, so that a seed
 * always gives the same search. */
#include "optimising.h"

#include <math.h>

/* The shares of the work. A method that has just improved the solution has CREDIT more for a while.
 */
static const double SHARES[METHODS] = {
    [FREELY] = 1, [AS_ADVISED] = 0.3, [NEARBY] = 0.15, [FROM_THE_BOUND] = 0.1, [RELAXED] = 0.05};
static const double CREDIT = 2, SHARE_OF_A_TIGHT_RELAXATION = 4;

enum { EASY_CONFLICTS = 30, LEAST_WORK_OF_A_TURN = 1000000 };
enum { MOST_CELLS = 6000000, CELLS_IN_A_UNIT_OF_WORK = 4 }; /* of the relaxation's tableau */

/* The objective as a view that is better when it is higher. */
static View merit_of(const Engine *engine) {
    View objective = view_of(variable(engine, engine->problem->objective));
    return engine->problem->maximise ? objective : negated(objective);
}

int64_t best_possible(const Engine *engine) {
    int64_t merit = highest_at_root(engine, merit_of(engine));
    return engine->problem->maximise ? merit : -merit;
}

/* The relaxation is worth more, the more of the gap to the best solution it has closed. */
static double share_of(const Engine *engine, const Progress *progress, Method method) {
    double share = SHARES[method] + progress->records[method].credit;
    if (method == AS_ADVISED && !engine->problem->branching.size) return 0;
    if (method != RELAXED || !progress->program.columns.size) return share;
    if (!progress->program.rows.size) return 0;
    double closed = (double)progress->closed_by_relaxing;
    double left = (double)(highest_at_root(engine, merit_of(engine)) - progress->merit);
    return share + SHARE_OF_A_TIGHT_RELAXATION * pow(closed / (closed + left), 4);
}

static Method next_method(const Engine *engine, const Progress *progress) {
    Method next = FREELY;
    for (Method method = 0; method < METHODS; method++)
        if (share_of(engine, progress, method) &&
            progress->records[method].due < progress->records[next].due)
            next = method;
    return next;
}

/* Ask for a solution near the bound. Each refutation moves the bound, and doubles the next step. */
static Outcome search_from_bound(Engine *engine, Progress *progress, Round round) {
    View merit = merit_of(engine);
    progress->climb = min(progress->climb, (highest(engine, merit) - lowest(engine, merit)) / 2);
    round.assumption = rung_for(engine, merit, highest(engine, merit) - progress->climb);
    Outcome outcome = search_round(engine, &round);
    progress->climb = outcome == NONE_LEFT ? 2 * progress->climb + 1 : progress->climb / 2;
    return outcome;
}

/* Its first turn only gathers the rows, and the second waits for as long as their tableau will
 * take. */
static Outcome search_relaxed(Engine *engine, Progress *progress, Round round) {
    View merit = merit_of(engine);
    Program *program = &progress->program;
    if (!progress->relaxation) {
        Outcome outcome = search_round(engine, &(Round){0}); /* That only propagates. */
        if (outcome != PAUSED) return outcome;
        if (!program->columns.size) {
            *program = relax_problem(engine, MOST_CELLS);
            progress->records[RELAXED].due +=
                (double)program->columns.size * program->rows.size / CELLS_IN_A_UNIT_OF_WORK;
            return PAUSED;
        }
        progress->relaxation = new_relaxation(engine, merit, *program);
    }
    round.extra = &progress->relaxation->propagator;
    round.decides = decide_by_relaxation, round.context = progress->relaxation;
    int64_t bound = highest_at_root(engine, merit);
    Outcome outcome = search_round(engine, &round);
    progress->closed_by_relaxing += bound - highest_at_root(engine, merit);
    return outcome;
}

static Outcome take_turn(Engine *engine, Progress *progress, Method method) {
    Round round = luby_round(engine, progress->records[method].rounds + 1);
    if (method != FREELY) round.last_work = engine->work + engine->work / 4 + LEAST_WORK_OF_A_TURN;
    if (method == FROM_THE_BOUND) return search_from_bound(engine, progress, round);
    if (method == NEARBY) return search_nearby(engine, &progress->nearby);
    round.follows_best = true;
    if (method == RELAXED) return search_relaxed(engine, progress, round);
    if (method == AS_ADVISED) round.decides = decide_as_advised;
    return search_round(engine, &round);
}

static bool is_final(const Engine *engine, Outcome outcome) {
    return outcome == FOUND || outcome == STOPPED || engine->is_exhausted;
}

/* A method's credit halves when it has spent an eighth of all the work so far in vain. */
static Outcome take_turns(Engine *engine, Progress *progress) {
    for (;; restart(engine)) {
        Method method = progress->latest = next_method(engine, progress);
        Record *record = &progress->records[method];
        int64_t before = engine->work;
        Outcome outcome = take_turn(engine, progress, method);
        double work = (double)(engine->work - before + 1);
        if (outcome == FOUND) record->credit = CREDIT;
        if (outcome == STOPPED || engine->is_exhausted) return outcome;
        record->due += work / fmax(share_of(engine, progress, method), SHARES[method]);
        if (outcome == FOUND) return FOUND;
        record->credit /= 1 + 8 * work / (double)engine->work;
        record->rounds += outcome == PAUSED;
    }
}

/* While better solutions come easily, each demand is twice the last gain. Otherwise a wide
 * objective might be improved one value at a time. */
static Outcome stride_ahead(Engine *engine, Progress *progress) {
    View merit = merit_of(engine);
    for (;; progress->stride /= 4, restart(engine)) {
        progress->stride =
            min(progress->stride, (highest(engine, merit) - progress->merit + 1) / 2);
        if (progress->stride < 2) return PAUSED;
        Round round = {.assumption = rung_for(engine, merit, progress->merit + progress->stride),
                       .decides = progress->latest == AS_ADVISED ? decide_as_advised : NULL,
                       .follows_best = true,
                       .last_conflict = engine->conflicts + EASY_CONFLICTS,
                       .last_work = INT64_MAX};
        Outcome outcome = search_round(engine, &round);
        if (is_final(engine, outcome)) return outcome;
    }
}

Outcome find_better(Engine *engine, Progress *progress, int64_t *solution) {
    if (engine->is_exhausted) return NONE_LEFT;
    int64_t conflicts = engine->conflicts;
    Outcome outcome =
        progress->has_solution ? stride_ahead(engine, progress) : search(engine, ALWAYS);
    if (outcome == PAUSED) outcome = take_turns(engine, progress);
    if (outcome == STOPPED) backtrack(engine, 0);
    if (outcome != FOUND) return outcome;

    View merit = merit_of(engine);
    bool came_easily = progress->has_solution && engine->conflicts - conflicts <= EASY_CONFLICTS;
    progress->stride = came_easily ? 2 * (lowest(engine, merit) - progress->merit) : 0;
    progress->has_solution = true;
    progress->merit = lowest(engine, merit);
    read_solution(engine, solution);
    remember_best(engine);
    centre_on_solution(engine, &progress->nearby);
    backtrack(engine, 0);
    require(engine, rung_for(engine, merit, progress->merit + 1));
    return FOUND;
}
