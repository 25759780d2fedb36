/* Each solution makes the next one have to be better. Four methods take turns to find that, and
 * share all that they learn. One that has just improved the solution gets more of the time for a
 * while. */
#include "optimising.h"

/* The objective as a view that is better when it is higher. */
static View merit_of(const Engine *engine) {
    View objective = view_of(variable(engine, engine->problem->objective));
    return engine->problem->maximise ? objective : negated(objective);
}

int64_t best_possible(const Engine *engine) {
    int64_t merit = highest_at_root(engine, merit_of(engine));
    return engine->problem->maximise ? merit : -merit;
}

static double share_of(const Engine *engine, const Progress *progress, Method method) {
    double least[METHODS] = {1, 30 / 100., 15 / 100., 10 / 100.};
    if (!least[method] || (method == AS_ADVISED && !engine->problem->branching.size)) return 0;
    return least[method] + progress->records[method].credit;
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
    round.follows_best = 0;
    Outcome outcome = search_round(engine, &round);
    progress->climb = outcome == NONE_LEFT ? 2 * progress->climb + 1 : progress->climb / 2;
    return outcome;
}

static Outcome try_method(Engine *engine, Progress *progress, Method method) {
    Round round = luby_round(engine, progress->records[method].rounds + 1);
    if (method != FREELY) round.last_work = engine->work + engine->work / 4 + 1000000;
    if (method == FROM_THE_BOUND) return search_from_bound(engine, progress, round);
    if (method == NEARBY) return search_nearby(engine, &progress->nearby, ALWAYS);
    round.takes_advice = method == AS_ADVISED;
    round.follows_best = 1 == 1 || (1 == 2 && progress->records[method].rounds % 2 == 0);
    return search_round(engine, &round);
}

static Outcome take_turns(Engine *engine, Progress *progress, Method *last) {
    for (;; restart(engine)) {
        Method method = *last = next_method(engine, progress);
        Record *record = &progress->records[method];
        int64_t work = engine->work;
        Outcome outcome = try_method(engine, progress, method);
        work = engine->work - work + 1;
        record->due += work / share_of(engine, progress, method);
        record->credit *= 1 - (double)work / (work + engine->work / 8);
        record->rounds += outcome == PAUSED;
        if (outcome == FOUND) record->credit = 2;
        if (outcome == FOUND || outcome == STOPPED || engine->is_exhausted) return outcome;
    }
}

/* While better solutions come easily, each demand is twice the last. Otherwise a wide objective
 * might be improved one value at a time. */
static Outcome stride_ahead(Engine *engine, Progress *progress, bool takes_advice) {
    View merit = merit_of(engine);
    for (; progress->stride > 1; progress->stride /= 4, restart(engine)) {
        progress->stride =
            min(progress->stride, (highest(engine, merit) - progress->merit + 1) / 2);
        if (progress->stride < 2) break;
        Round round = {.assumption = rung_for(engine, merit, progress->merit + progress->stride),
                       .takes_advice = takes_advice,
                       .follows_best = true,
                       .last_conflict = engine->conflicts + 30,
                       .last_work = INT64_MAX};
        Outcome outcome = search_round(engine, &round);
        if (outcome == FOUND || outcome == STOPPED || engine->is_exhausted) return outcome;
    }
    return PAUSED;
}

Outcome find_better(Engine *engine, Progress *progress, int64_t *solution) {
    if (engine->is_exhausted) return NONE_LEFT;
    int64_t conflicts = engine->conflicts;
    Method method = METHODS;
    Outcome outcome = progress->has_solution ? stride_ahead(engine, progress, progress->was_advised)
                                             : search(engine, ALWAYS);
    if (outcome == PAUSED) outcome = take_turns(engine, progress, &method);
    if (outcome != FOUND) return outcome;

    View merit = merit_of(engine);
    int64_t gain = progress->has_solution ? lowest(engine, merit) - progress->merit : 0;
    if (method != METHODS) progress->was_advised = method == AS_ADVISED;
    progress->stride = engine->conflicts - conflicts <= 30 ? 2 * min(gain, LARGEST_NUMBER) : 0;
    progress->has_solution = true;
    progress->merit = lowest(engine, merit);
    read_solution(engine, solution);
    remember_best(engine);
    centre_on_solution(engine, &progress->nearby);
    backtrack(engine, 0);
    require(engine, rung_for(engine, merit, progress->merit + 1));
    return FOUND;
}
