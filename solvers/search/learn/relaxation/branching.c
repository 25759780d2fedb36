/* Deciding by the solution of the relaxation, with pseudo-costs. */
#include <math.h>

#include "relaxation.h"

static const double FRACTION = 1e-4, LEAST_LOSS = 1e-6, UNKNOWN_LOSS = 1e9, MEMORY = 0.8;
enum { MOST_CELLS = 6000000, CELLS_IN_A_UNIT_OF_WORK = 4 }; /* of the tableau */

void learn_from_branch(const Engine *engine, Relaxation *relaxation) {
    Branch branch = relaxation->branch;
    relaxation->branch.column = 0;
    if (!branch.column || branch.level != engine->level) return;
    double merit =
        relaxation->status == OPTIMAL ? relaxed_merit(relaxation) : too_poor(engine, relaxation);
    double loss = fmax(branch.merit_before - merit, LEAST_LOSS) / branch.step;
    float *known = &relaxation->losses[2 * branch.column + branch.went_up];
    *known = (float)(*known ? MEMORY * *known + (1 - MEMORY) * loss : loss);
}

/* The fractional column that is likely to cost the objective most, both ways. If there is none,
 * some column that is not fixed, or else 0. */
static int choose_column(Engine *engine, const Relaxation *relaxation) {
    int chosen = 0;
    double best = 0;
    for (int i = 1; i < relaxation->program.columns.size; i++) {
        Column column = relaxation->program.columns.items[i];
        double low = (double)lowest_in(engine, column), high = (double)highest_in(engine, column);
        double value = relaxation->simplex.value[i], down = value - floor(value), up = 1 - down;
        if (low == high || !(low - FRACTION < value && value < high + FRACTION)) continue;
        const float *losses = &relaxation->losses[2 * i];
        double score = fmin(down, up) < FRACTION
                           ? 0
                           : down * (losses[0] ?: UNKNOWN_LOSS) * up * (losses[1] ?: UNKNOWN_LOSS);
        if (score >= best) best = score, chosen = i;
    }
    engine->work += relaxation->program.columns.size / 2;
    return chosen;
}

/* The column goes to the whole number that is nearest to its value. */
static bool decide_by_relaxation(Engine *engine, void *self) {
    Relaxation *relaxation = self;
    if (!engine->level && relaxation->status == UNFINISHED) { /* Solve it to the end first. */
        make_due(engine, self);
        return true;
    }
    int chosen = relaxation->status == OPTIMAL ? choose_column(engine, relaxation) : 0;
    if (!chosen) return false;
    Column column = relaxation->program.columns.items[chosen];
    int64_t nearest = llround(relaxation->simplex.value[chosen]);
    double step = (double)nearest - relaxation->simplex.value[chosen];
    bool is_fractional = fabs(step) >= FRACTION;
    bool goes_up = is_fractional ? step > 0 : nearest > lowest_in(engine, column);
    View view = {column.side, 0};
    if (column.side == UNMADE)
        decide(engine, column.literal ^ !goes_up);
    else
        decide_at_least(engine, goes_up ? view : negated(view), goes_up ? nearest : -nearest);
    if (is_fractional)
        relaxation->branch =
            (Branch){chosen, engine->level, goes_up, fabs(step), relaxed_merit(relaxation)};
    return true;
}

bool may_relax(const Engine *engine) {
    return !engine->relaxation || engine->relaxation->program.rows.size;
}

int64_t work_to_start(const Engine *engine) {
    if (!engine->relaxation || engine->relaxation->simplex.rows) return 0;
    const Program *program = &engine->relaxation->program;
    return (int64_t)program->columns.size * program->rows.size / CELLS_IN_A_UNIT_OF_WORK;
}

Outcome search_relaxed(Engine *engine, Round round) {
    if (!engine->relaxation) {
        Outcome outcome = only_propagate(engine);
        if (outcome == PAUSED)
            engine->relaxation = new_relaxation(engine, relax_problem(engine, MOST_CELLS));
        return outcome;
    }
    round.extra = &engine->relaxation->propagator;
    round.decides = decide_by_relaxation, round.context = engine->relaxation;
    return search_round(engine, &round);
}
