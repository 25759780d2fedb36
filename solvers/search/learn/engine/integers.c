/* Reading and deciding an integer, whether it has bounds, a Boolean for each value, or both. */
#include "propagator.h"

/* The positions of the values that are left, as a bit set. The integer must have `equals`. */
static uint64_t positions_left(const Engine *engine, const Integer *x) {
    if (x->group != UNMADE) return engine->groups.open[x->group];
    uint64_t left = 0;
    for (int position = 0; position < x->values.size; position++)
        left |= (uint64_t)!is_false(engine, x->equals[position]) << position;
    return left;
}

/* For these three, the integer must have been made readable, and everything must be propagated. */
int64_t lowest_value(const Engine *engine, const Integer *x) {
    if (has_bounds(x)) return lowest(engine, view_of(x));
    return value_at(x->values, __builtin_ctzll(positions_left(engine, x)));
}

int64_t highest_value(const Engine *engine, const Integer *x) {
    if (has_bounds(x)) return highest(engine, view_of(x));
    return value_at(x->values, 63 - __builtin_clzll(positions_left(engine, x)));
}

/* For a wide integer, it counts all the numbers between the bounds. */
int64_t values_left(const Engine *engine, const Integer *x) {
    if (x->equals) return __builtin_popcountll(positions_left(engine, x->original ?: x));
    return highest(engine, view_of(x)) - lowest(engine, view_of(x)) + 1;
}

/* Blame a fixed integer for having the value that it has. */
void blame_value(Engine *engine, const Integer *x) {
    int64_t value = lowest_value(engine, x);
    if (x->equals) return blame(engine, x->equals[position_of(x->values, value)]);
    blame_at_least(engine, view_of(x), value);
    blame_at_most(engine, view_of(x), value);
}

/* The value must be above the view's bound, and within its reach. With everything propagated, no
 * rung on the way is false. */
void decide_at_least(Engine *engine, View view, int64_t value) {
    open_level(engine);
    raise_side(engine, view.side, value - view.offset, DECIDED);
}

/* Give the first integer that is not fixed its lowest value. Return false if there is none. */
bool decide_some_integer(Engine *engine) {
    int64_t first = engine->fixed_integers;
    while (first < engine->formula.bounded.size &&
           engine->lowest[2 * first] == -engine->lowest[2 * first + 1])
        first++;
    set_until_backtrack(engine, &engine->fixed_integers, first);
    if (first == engine->formula.bounded.size) return false;
    View view = {2 * (int)first, 0};
    decide_at_least(engine, negated(view), -lowest(engine, view));
    return true;
}
