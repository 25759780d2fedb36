/* A sum must be at most its total, so no term may rise by more than the slack that the least
 * values of all terms leave. Without slack, one of the conditions must be false.
 *
 * A term's *steps* count its values from the one that makes it least, so that a negative weight
 * needs no code of its own. */
#include "../engine/engine.h"

static inline int position_after(Term term, int steps) {
    return term.weight > 0 ? steps : term.x->size - 1 - steps;
}

static inline int64_t value_after(Term term, int steps) {
    return term.weight * term.x->values[position_after(term, steps)];
}

static inline int fewest_steps(Term term) {
    return term.weight > 0 ? term.x->low : term.x->size - 1 - term.x->high;
}

static inline int most_steps(Term term) {
    return term.weight > 0 ? term.x->high : term.x->size - 1 - term.x->low;
}

/* The literal that says that the term takes fewer steps than this. */
static inline Literal fewer_than(Term term, int steps) {
    return term.weight > 0 ? order_literal(term.x, steps - 1)
                           : negation(order_literal(term.x, term.x->size - 1 - steps));
}

/* The fewest steps, from `low` to `high`, at which the term is above `value`, as it is at `high`.
 */
static int first_above(Term term, int low, int high, int64_t value) {
    while (low < high) {
        int middle = (low + high) / 2;
        if (value_after(term, middle) > value)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool propagate_sum(Engine *engine, int index) {
    const Sum *sum = &engine->formula.sums.items[index];
    Literal open_condition = ALWAYS;
    for (int i = 0; i < sum->condition_count; i++) {
        Literal condition = sum->conditions[i];
        if (is_true(engine, condition) || condition == open_condition) continue;
        if (is_false(engine, condition) || open_condition != ALWAYS) return true;
        open_condition = condition;
    }
    engine->work += sum->size;
    int64_t slack = sum->total;
    for (int i = 0; i < sum->size; i++)
        slack -= value_after(sum->terms[i], fewest_steps(sum->terms[i]));
    if (open_condition != ALWAYS) {
        if (slack < 0) assign(engine, negation(open_condition), reason(BY_SUM, index));
        return true;
    }
    if (slack < 0) {
        engine->explanations.size = 0;
        explain_sum(engine, index, ALWAYS, engine->assigned);
        return conflict_of(engine, engine->explanations.items, engine->explanations.size);
    }
    for (int i = 0; i < sum->size; i++) {
        Term term = sum->terms[i];
        int low = fewest_steps(term), high = most_steps(term);
        int64_t most = value_after(term, low) + slack;
        if (value_after(term, high) <= most) continue;
        assign(engine, fewer_than(term, first_above(term, low, high, most)), reason(BY_SUM, index));
    }
    return true;
}

static inline bool was_false(const Engine *engine, Literal literal, int time) {
    return is_false(engine, literal) && assignment_of(engine, literal)->time < time;
}

/* The fewest steps that the term could take at an earlier time. */
static int steps_at(const Engine *engine, Term term, int time) {
    int low = 0, high = fewest_steps(term);
    if (was_false(engine, fewer_than(term, high), time)) return high;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (was_false(engine, fewer_than(term, middle), time))
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* The steps that the term must take if `implied` is false, or 0 if that says nothing of it. */
static int steps_unless(Term term, Literal implied) {
    int position = boolean_of(implied) - boolean_of(term.x->order);
    if (position < 0 || position >= term.x->size - 1) return 0;
    int steps = term.weight > 0 ? position + 1 : term.x->size - 1 - position;
    return fewer_than(term, steps) == implied ? steps : 0;
}

/* Had the literal been false, the sum would have been too high. Whatever it would have been too
 * high by is spent on weakening the bounds that are blamed, so that the explanation says more.
 * With ALWAYS as the literal, this explains why the sum is too high as it is. */
void explain_sum(Engine *engine, int index, Literal implied, int time) {
    const Sum *sum = &engine->formula.sums.items[index];
    for (int i = 0; i < sum->condition_count; i++) blame(engine, negation(sum->conditions[i]));
    int64_t excess = -sum->total - 1;
    for (int i = 0; i < sum->size; i++) {
        int forced = steps_unless(sum->terms[i], implied);
        excess +=
            value_after(sum->terms[i], forced ? forced : steps_at(engine, sum->terms[i], time));
    }
    for (int i = 0; i < sum->size; i++) {
        Term term = sum->terms[i];
        int steps = steps_unless(term, implied) ? 0 : steps_at(engine, term, time);
        if (!steps || !assignment_of(engine, fewer_than(term, steps))->level) continue;
        int64_t value = value_after(term, steps);
        steps = first_above(term, 0, steps, value - excess - 1);
        excess -= value - value_after(term, steps);
        if (steps) blame(engine, fewer_than(term, steps));
    }
}
