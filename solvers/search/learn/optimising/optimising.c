/* Each solution makes the next one have to be better. Several methods take turns to find that, and
 * share all that they learn. Their turns are measured in work, and not in time, so that a seed
 * always gives the same search. */
#include "optimising.h"

#include <float.h>
#include <math.h>

/* The shares of the work. Until there is a solution, the advice has as much as the free search. */
static const double SHARES[METHODS] = {
    [FREELY] = 1,     [AS_ADVISED] = 0.2, [NEARBY] = 0.3,   [FROM_THE_BOUND] = 0.05,
    [RELAXED] = 0.05, [BY_CORES] = 0.1,   [GREEDILY] = 0.05};
/* These get up to so much more, as they close the gap between the bound and the solution. */
static const double SHARES_FOR_CLOSING[METHODS] = {[RELAXED] = 4, [BY_CORES] = 2};
/* A method that has just improved the solution gets so much more for a while, or a part of it if
 * another has been improving it faster. */
static const double CREDIT = 6;

enum { EASY_CONFLICTS = 30 };

int64_t best_possible(const Engine *engine) {
    int64_t merit = highest_at_root(engine, merit_of(engine));
    return engine->problem->maximise ? merit : -merit;
}

static bool applies(const Engine *engine, const Progress *progress, Method method) {
    switch (method) {
    case AS_ADVISED:
        return engine->problem->branching.size;
    case NEARBY:
        return progress->has_solution;
    case RELAXED:
        return may_relax(engine);
    case BY_CORES:
    case GREEDILY:
        return is_a_sum(&progress->penalties);
    default:
        return true;
    }
}

static bool leads(const Progress *progress, Method method) {
    return method == FREELY || (method == AS_ADVISED && !progress->has_solution);
}

static double promise_of(const Record *record) { return record->credit * rate_of(record->yield); }

static double share_of(const Engine *engine, const Progress *progress, Method method) {
    const Record *record = &progress->records[method];
    View merit = merit_of(engine);
    double left = (double)(highest_at_root(engine, merit) - lowest_at_root(engine, merit) + 1);
    double most_promise = DBL_MIN;
    for (Method other = 0; other < METHODS; other++)
        most_promise = fmax(most_promise, promise_of(&progress->records[other]));
    return SHARES[leads(progress, method) ? FREELY : method] +
           record->credit * (promise_of(record) / most_promise) +
           SHARES_FOR_CLOSING[method] * pow(record->closed / (record->closed + left), 4);
}

static Method next_method(const Engine *engine, const Progress *progress) {
    Method next = FREELY;
    for (Method method = 0; method < METHODS; method++)
        if (applies(engine, progress, method) &&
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

static Outcome take_turn(Engine *engine, Progress *progress, Method method) {
    Round round = luby_round(engine, progress->records[method].rounds + 1);
    round.last_work = engine->work + (leads(progress, method)
                                          ? engine->work + 3 * LEAST_WORK_OF_A_TURN
                                          : engine->work / 4 + LEAST_WORK_OF_A_TURN);
    if (method == FROM_THE_BOUND) return search_from_bound(engine, progress, round);
    if (method == NEARBY) return search_nearby(engine, &progress->nearby);
    round.follows_best = progress->has_solution;
    if (method == RELAXED) return search_relaxed(engine, round);
    if (method == BY_CORES) return search_by_cores(engine, &progress->cores, round);
    if (method == AS_ADVISED) round.decides = decide_as_advised;
    if (method == GREEDILY) round.decides = decide_greedily, round.context = &progress->penalties;
    return search_round(engine, &round);
}

static bool is_final(const Engine *engine, Outcome outcome) {
    return outcome == FOUND || outcome == STOPPED || engine->is_exhausted;
}

/* A method's credit halves when it has spent an eighth of all the work so far in vain. */
static Outcome take_turns(Engine *engine, Progress *progress) {
    View merit = merit_of(engine);
    for (;; restart(engine)) {
        Method method = progress->latest = next_method(engine, progress);
        Record *record = &progress->records[method];
        int64_t before = engine->work, bound = highest_at_root(engine, merit);
        Outcome outcome = take_turn(engine, progress, method);
        record->closed += (double)(bound - highest_at_root(engine, merit));
        int64_t work = engine->work - before + 1;
        bool has_gained = outcome == FOUND && progress->has_solution;
        note_turn(&record->yield, has_gained ? lowest(engine, merit) - progress->merit : 0, work);
        if (outcome == FOUND) record->credit = CREDIT;
        if (outcome == STOPPED || engine->is_exhausted) return outcome;
        record->due += (double)work / share_of(engine, progress, method);
        if (method == RELAXED) record->due += (double)work_to_start(engine);
        if (outcome == FOUND) return FOUND;
        record->credit /= 1 + 8 * (double)work / (double)engine->work;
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

static Outcome begin(Engine *engine, Progress *progress) {
    progress->has_started = true;
    progress->penalties = find_penalties(engine);
    progress->nearby.penalties = &progress->penalties;
    for (Method method = 0; method < METHODS; method++)
        progress->records[method].due = leads(progress, method) ? 0 : HEAD_START;
    progress->records[AS_ADVISED].due = -1; /* It goes first. */
    return draft_schedule(engine);
}

Outcome find_better(Engine *engine, Progress *progress, int64_t *solution) {
    if (engine->is_exhausted) return NONE_LEFT;
    int64_t conflicts = engine->conflicts;
    Outcome outcome =
        progress->has_started ? stride_ahead(engine, progress) : begin(engine, progress);
    if (outcome == PAUSED) outcome = take_turns(engine, progress);
    if (outcome == STOPPED) backtrack(engine, 0);
    if (outcome != FOUND) return outcome;

    View merit = merit_of(engine);
    bool came_easily = progress->has_solution && progress->latest != NEARBY &&
                       engine->conflicts - conflicts <= EASY_CONFLICTS;
    progress->stride = came_easily ? 2 * (lowest(engine, merit) - progress->merit) : 0;
    for (Method method = 0; !progress->has_solution && method < METHODS; method++)
        progress->records[method] = (Record){.closed = progress->records[method].closed};
    progress->has_solution = true;
    progress->merit = lowest(engine, merit);
    read_solution(engine, solution);
    remember_best(engine);
    centre_on_solution(engine, &progress->nearby);
    backtrack(engine, 0);
    require_bound(engine, merit, progress->merit + 1);
    return FOUND;
}
