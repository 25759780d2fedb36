/* Deciding as the problem's own advice says. The weights of `dom_w_deg` are not kept, since the
 * search without advice does that better, so it is taken as `first_fail`. */
#include "engine.h"

/* The variable for which this is lowest is chosen. */
static int64_t rank(const Engine *engine, const Integer *x, Choice choose) {
    switch (choose) {
    case SMALLEST:
        return lowest_value(engine, x);
    case LARGEST:
        return -highest_value(engine, x);
    case ANTI_FIRST_FAIL:
        return -values_left(engine, x);
    default:
        return values_left(engine, x);
    }
}

static void branch_on(Engine *engine, const Integer *x, ValueChoice choice) {
    int64_t low = lowest_value(engine, x), high = highest_value(engine, x);
    int64_t middle = low + (high - low) / 2;
    if (has_bounds(x) && (!x->equals || choice == LOWER_HALF || choice == UPPER_HALF)) {
        if (choice == HIGHEST_VALUE || choice == UPPER_HALF)
            return decide_at_least(engine, view_of(x), choice == UPPER_HALF ? middle + 1 : high);
        return decide_at_least(engine, negated(view_of(x)),
                               choice == LOWEST_VALUE ? -low : -middle);
    }
    int64_t position =
        position_of(x->values, choice == HIGHEST_VALUE || choice == UPPER_HALF ? high : low);
    for (int64_t skipped = choice == MEDIAN_VALUE ? (values_left(engine, x) - 1) / 2 : 0; skipped;)
        skipped -= is_open(engine, x->equals[++position]);
    decide(engine, x->equals[position]);
}

/* Return false if every variable that the advice names is fixed. */
bool decide_as_advised(Engine *engine, void *context) {
    Integer *const *integers = engine->formula.integers.items;
    for (; engine->advice_done < engine->problem->branching.size;
         set_until_backtrack(engine, &engine->advice_done, engine->advice_done + 1),
         set_until_backtrack(engine, &engine->advised_fixed, 0)) {
        const Branching *branching = &engine->problem->branching.items[engine->advice_done];
        const int *variables = branching->variables.items;
        int first = (int)engine->advised_fixed, count = branching->variables.size;
        while (first < count && values_left(engine, integers[variables[first]]) == 1) first++;
        if (first == count) continue;
        set_until_backtrack(engine, &engine->advised_fixed, first);
        const Integer *chosen = integers[variables[first]];
        if (branching->choose != INPUT_ORDER) {
            int64_t best = rank(engine, chosen, branching->choose);
            for (int i = first + 1; i < count; i++) {
                const Integer *x = integers[variables[i]];
                if (values_left(engine, x) > 1 && rank(engine, x, branching->choose) < best)
                    best = rank(engine, chosen = x, branching->choose);
            }
            engine->work += count - first;
        }
        branch_on(engine, chosen, branching->value);
        return true;
    }
    return false;
}

static bool is_sooner(const Engine *engine, View start, View other) {
    return (order_of(lowest(engine, start), lowest(engine, other))
                ?: order_of(highest(engine, start), highest(engine, other))) < 0;
}

/* The task that can start first does so. If several can, it is the most urgent. */
bool decide_earliest_start(Engine *engine, void *context) {
    const View *first = NULL;
    for_each(start, engine->formula.starts)
        if (lowest(engine, *start) < highest(engine, *start) &&
            (!first || is_sooner(engine, *start, *first)))
            first = start;
    engine->work += engine->formula.starts.size;
    if (first) decide_at_least(engine, negated(*first), -lowest(engine, *first));
    return first;
}
