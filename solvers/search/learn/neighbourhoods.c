/* Large neighbourhood search: keep most of the best solution, and search the rest for a short
 * while.
 *
 * What is kept is either the values of some variables, or, as suits a schedule, only the orders
 * between them. A neighbourhood that is exhausted makes the next of its sort larger, and one that
 * takes too long makes it smaller. */
#include "neighbourhoods.h"

enum { CONFLICTS_IN_A_NEIGHBOURHOOD = 50 };
static const float FIRST_SHARE = 0.2f, LARGEST_SHARE = 0.9f, GROWTH = 1.1f;

/* They are those that the advice names, or else those that are shown. */
static void find_variables(Engine *engine, Neighbourhoods *nearby) {
    const Problem *problem = engine->problem;
    bool *is_listed = new_zeros(engine->arena, bool, problem->domains.size);
    for_each(branching, problem->branching)
        for_each(each, branching->variables) is_listed[*each] = true;
    is_listed[problem->objective] = false;
    bool has_advice = memchr(is_listed, true, problem->domains.size);
    for (int i = 0; i < problem->domains.size; i++)
        if ((has_advice ? is_listed[i] : i < problem->shown && i != problem->objective) &&
            !is_fixed(variable(engine, i)))
            push(engine->arena, nearby->best, (Valued){.variable = i});
    nearby->kept.items = new_array(engine->arena, Valued, nearby->best.size);
    nearby->is_free = new_array(engine->arena, bool, engine->formula.bounded.size);
    for (int sort = 0; sort < 2 * SELECTIONS; sort++) nearby->shares[sort] = FIRST_SHARE;
}

void centre_on_solution(Engine *engine, Neighbourhoods *nearby) {
    if (!nearby->is_free) find_variables(engine, nearby);
    for_each(each, nearby->best)
        each->value = lowest_value(engine, variable(engine, each->variable));
}

static int by_value(const void *first, const void *second) {
    const Valued *a = first, *b = second;
    return order_of(a->value, b->value) ?: order_of(a->lot, b->lot) ?: order_of(a->variable, b->variable);
}

static void shuffle(Engine *engine, Valued *items, int count) {
    for (int i = 1; i < count; i++) {
        int other = (int)(next_random(engine) % (i + 1));
        Valued moved = items[i];
        items[i] = items[other], items[other] = moved;
    }
}

/* Leave the variables to keep in `kept`, in a random order. */
static void select_variables(Engine *engine, Neighbourhoods *nearby, Selection selection,
                             float share) {
    int count = nearby->best.size, freed = (int)min(count, 1 + (int64_t)(share * count));
    Valued *order = nearby->kept.items;
    for (int i = 0; i < count; i++) order[i] = nearby->best.items[i];
    if (selection == AT_RANDOM) shuffle(engine, order, count);
    if (selection == BY_VALUE) {
        for (int i = 0; i < count; i++) order[i].lot = (int)(next_random(engine) >> 33);
        qsort(order, count, sizeof *order, by_value);
    }
    int first =
        (int)min(max((int64_t)(next_random(engine) % (count + 1)) - freed / 2, 0), count - freed);
    memset(nearby->is_free, false, engine->formula.bounded.size);
    for (int i = first; i < first + freed; i++) {
        const Integer *x = variable(engine, order[i].variable);
        if (has_bounds(x)) nearby->is_free[view_of(x).side / 2] = true;
    }
    nearby->kept.size = count - freed;
    memmove(order + first, order + first + freed, (nearby->kept.size - first) * sizeof *order);
    shuffle(engine, order, nearby->kept.size);
    engine->work += count;
}

static bool keep_literal(Engine *engine, Literal literal) {
    if (!is_open(engine, literal)) return false;
    if (!engine->level) open_level(engine);
    assign(engine, literal, DECIDED);
    return true;
}

static bool keep_bound(Engine *engine, View view, int64_t value) {
    if (value <= lowest(engine, view) || value > highest(engine, view)) return false;
    if (!engine->level) open_level(engine);
    raise_side(engine, view.side, value - view.offset, DECIDED);
    return true;
}

static bool keep_order(Engine *engine, const Neighbourhoods *nearby, Difference order) {
    return !nearby->is_free[order.from / 2] && !nearby->is_free[order.to / 2] &&
           best_of(engine, boolean_of(order.condition)) == order.condition &&
           keep_literal(engine, order.condition);
}

static bool keep_value(Engine *engine, const Neighbourhoods *nearby, Valued kept) {
    const Integer *x = variable(engine, kept.variable);
    if (nearby->keeps_orders && has_bounds(x) && x->values.size > 2) return false;
    if (x->equals) return keep_literal(engine, x->equals[position_of(x->values, kept.value)]);
    return keep_bound(engine, negated(view_of(x)), -kept.value) ||
           keep_bound(engine, view_of(x), kept.value);
}

/* Keep one more thing, and return true; or return false if none is left. What the demand for a
 * better solution has ruled out by then is passed over. */
static bool keep_next(Engine *engine, void *context) {
    Neighbourhoods *nearby = context;
    if (!engine->level) nearby->orders_done = nearby->values_done = 0;
    for (; nearby->keeps_orders && nearby->orders_done < engine->formula.orders.size;
         nearby->orders_done++)
        if (keep_order(engine, nearby, engine->formula.orders.items[nearby->orders_done]))
            return true;
    for (; nearby->values_done < nearby->kept.size; nearby->values_done++)
        if (keep_value(engine, nearby, nearby->kept.items[nearby->values_done])) return true;
    return false;
}

Outcome search_nearby(Engine *engine, Neighbourhoods *nearby) {
    int sort = nearby->turn++ % (engine->formula.orders.size ? 2 * SELECTIONS : SELECTIONS);
    float *share = &nearby->shares[sort];
    nearby->keeps_orders = sort >= SELECTIONS;
    select_variables(engine, nearby, sort % SELECTIONS, *share);
    Round round = {.keeps = keep_next,
                   .context = nearby,
                   .last_conflict = engine->conflicts + CONFLICTS_IN_A_NEIGHBOURHOOD,
                   .last_work = INT64_MAX};
    Outcome outcome = search_round(engine, &round);
    if (outcome == NONE_LEFT && *share < LARGEST_SHARE) *share *= GROWTH;
    if (outcome == PAUSED && *share * nearby->best.size > 1) *share /= GROWTH;
    return outcome;
}
