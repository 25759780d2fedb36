/* Large neighbourhood search: keep most of the best solution, and search the rest for a short
 * while.
 *
 * What is kept is either the values of some variables, or, as suits a schedule, only the orders
 * between them. A neighbourhood that is exhausted makes the next of its sort larger, and one that
 * takes too long makes it smaller. The sorts that gain fastest get most of the work. */
#include "neighbourhoods.h"

#include <float.h>
#include <math.h>

enum { FIRST_CONFLICTS = 50, TURNS_FOR_ONE_MORE = 4 }; /* what a neighbourhood may take */
static const float FIRST_SHARE = 0.1f, LARGEST_SHARE = 0.9f, GROWTH = 1.2f;
static const double LEAST_PART = 0.05; /* of the work that the sort with the best yield gets */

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
    nearby->places = new_zeros(engine->arena, int, problem->domains.size);
    nearby->is_free.size = engine->formula.bounded.size;
    nearby->is_free.items = new_array(engine->arena, bool, nearby->is_free.size);
}

static void list_sorts(Engine *engine, Neighbourhoods *nearby) {
    for (int is_greedy = 0; is_greedy <= is_a_sum(nearby->penalties); is_greedy++)
        for (int keeps_orders = 0; keeps_orders <= !!engine->formula.orders.size; keeps_orders++)
            for (Selection selection = 0; selection < SELECTIONS; selection++)
                push(engine->arena, nearby->sorts,
                     (Sort){selection, keeps_orders, is_greedy, FIRST_SHARE});
}

void centre_on_solution(Engine *engine, Neighbourhoods *nearby) {
    if (!nearby->sorts.size) find_variables(engine, nearby), list_sorts(engine, nearby);
    nearby->merit = lowest(engine, merit_of(engine));
    for_each(each, nearby->best)
        each->value = lowest_value(engine, variable(engine, each->variable));
}

static int by_value(const void *first, const void *second) {
    const Valued *a = first, *b = second;
    return order_of(a->value, b->value) ?: order_of(a->lot, b->lot)
                                        ?: order_of(a->variable, b->variable);
}

static void shuffle(Engine *engine, Valued *items, int count) {
    for (int i = 1; i < count; i++) {
        int other = (int)(next_random(engine) % (i + 1));
        Valued moved = items[i];
        items[i] = items[other], items[other] = moved;
    }
}

/* Move to the front so many of the variables, as a walk through the constraints meets them. */
static void put_linked_first(Engine *engine, Neighbourhoods *nearby, Valued *order, int wanted) {
    int *places = nearby->places;
    for (int i = 0; i < nearby->best.size; i++) places[order[i].variable] = i + 1;
    start_walk(engine, &nearby->graph);
    for (int found = 0; found < wanted;) {
        int met = next_on_walk(engine, &nearby->graph);
        if (met == UNMADE) {
            walk_from(engine, &nearby->graph, order[found].variable);
        } else if (places[met]) {
            Valued moved = order[places[met] - 1];
            order[places[met] - 1] = order[found], places[order[found].variable] = places[met];
            order[found++] = moved;
        }
    }
}

/* Leave the variables to keep in `kept`, in a random order. */
static void select_variables(Engine *engine, Neighbourhoods *nearby, Selection selection,
                             float share) {
    int count = nearby->best.size, freed = (int)min(count, 1 + (int64_t)(share * count));
    Valued *order = nearby->kept.items;
    for (int i = 0; i < count; i++) order[i] = nearby->best.items[i];
    if (selection == AT_RANDOM || selection == BY_CONSTRAINTS) shuffle(engine, order, count);
    if (selection == BY_VALUE) {
        for (int i = 0; i < count; i++) order[i].lot = (int)(next_random(engine) >> 33);
        qsort(order, count, sizeof *order, by_value);
    }
    int first =
        (int)min(max((int64_t)(next_random(engine) % (count + 1)) - freed / 2, 0), count - freed);
    if (selection == BY_CONSTRAINTS) put_linked_first(engine, nearby, order, freed), first = 0;
    memset(nearby->is_free.items, false, nearby->is_free.size);
    for (int i = first; i < first + freed; i++) {
        const Integer *x = variable(engine, order[i].variable);
        if (has_bounds(x)) nearby->is_free.items[view_of(x).side / 2] = true;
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
    const bool *is_free = nearby->is_free.items;
    return !is_free[order.from / 2] && !is_free[order.to / 2] &&
           best_of(engine, boolean_of(order.condition)) == order.condition &&
           keep_literal(engine, order.condition);
}

static bool keep_value(Engine *engine, const Neighbourhoods *nearby, Valued kept) {
    const Integer *x = variable(engine, kept.variable);
    if (nearby->sort->keeps_orders && has_bounds(x) && x->values.size > 2) return false;
    if (x->equals) return keep_literal(engine, x->equals[position_of(x->values, kept.value)]);
    return keep_bound(engine, negated(view_of(x)), -kept.value) ||
           keep_bound(engine, view_of(x), kept.value);
}

/* Keep one more thing, and return true; or return false if none is left. What the demand for a
 * better solution has ruled out by then is passed over. */
static bool keep_next(Engine *engine, void *context) {
    Neighbourhoods *nearby = context;
    if (!engine->level) nearby->orders_done = nearby->values_done = 0;
    for (; nearby->sort->keeps_orders && nearby->orders_done < engine->formula.orders.size;
         nearby->orders_done++)
        if (keep_order(engine, nearby, engine->formula.orders.items[nearby->orders_done]))
            return true;
    for (; nearby->values_done < nearby->kept.size; nearby->values_done++)
        if (keep_value(engine, nearby, nearby->kept.items[nearby->values_done])) return true;
    return false;
}

static bool decide_next(Engine *engine, void *context) {
    Neighbourhoods *nearby = context;
    return nearby->sort->is_greedy && decide_greedily(engine, nearby->penalties);
}

static void charge(Neighbourhoods *nearby, Sort *sort, int64_t gain, int64_t work) {
    note_turn(&sort->yield, gain, work);
    double best_rate = DBL_MIN;
    for_each(each, nearby->sorts) best_rate = fmax(best_rate, rate_of(each->yield));
    sort->due += (double)work / (LEAST_PART + rate_of(sort->yield) / best_rate);
}

Outcome search_nearby(Engine *engine, Neighbourhoods *nearby) {
    Sort *sort = nearby->sorts.items;
    for_each(each, nearby->sorts)
        if (each->due < sort->due) sort = each;
    nearby->sort = sort;
    int64_t before = engine->work;
    select_variables(engine, nearby, sort->selection, sort->share);
    int conflicts = FIRST_CONFLICTS + nearby->turns++ / TURNS_FOR_ONE_MORE;
    Round round = {.keeps = keep_next,
                   .decides = decide_next,
                   .context = nearby,
                   .last_conflict = engine->conflicts + conflicts,
                   .last_work = INT64_MAX};
    Outcome outcome = search_round(engine, &round);
    if (outcome == NONE_LEFT && sort->share < LARGEST_SHARE) sort->share *= GROWTH;
    if (outcome == PAUSED && sort->share * nearby->best.size > 1) sort->share /= GROWTH;
    int64_t gain = outcome == FOUND ? lowest(engine, merit_of(engine)) - nearby->merit : 0;
    charge(nearby, sort, gain, engine->work - before + 1);
    return outcome;
}
