/* Reading and deciding an integer, whether it has bounds, a Boolean for each value, or both. */
#include "propagator.h"

/* The integer must have been made readable, and everything must have been propagated. */
int64_t lowest_value(const Engine *engine, const Integer *x) {
    if (has_bounds(x)) return lowest(engine, view_of(x));
    int position = 0;
    while (is_false(engine, x->equals[position])) position++;
    return value_at(x->values, position);
}

int64_t highest_value(const Engine *engine, const Integer *x) {
    if (has_bounds(x)) return highest(engine, view_of(x));
    int position = (int)x->values.size - 1;
    while (is_false(engine, x->equals[position])) position--;
    return value_at(x->values, position);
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
