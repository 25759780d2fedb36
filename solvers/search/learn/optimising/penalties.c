/* A problem names one variable as its objective. Its equations say what that is the sum of, and,
 * while the parts are few, what those are the sums of in turn. */
#include "penalties.h"

#include <math.h>

#include "../encoding/linear.h"
#include "../tasks.h"

enum { FEW_PARTS = 10 };
enum { MOST_ROOM_TO_CLOSE = 4 }; /* A greedy decision only halves a wider penalty. */

typedef struct {
    int64_t weight;
    const Integer *x; /* an original */
} Weighted;

/* The cost, which is the negation of the merit, is the constant plus the parts. */
typedef struct {
    Vector(Weighted) parts;
    int64_t constant;
    double reach; /* nothing that has been added up is further from 0 */
} Expansion;

View merit_of(const Engine *engine) {
    View objective = view_of(variable(engine, engine->problem->objective));
    return engine->problem->maximise ? objective : negated(objective);
}

static bool is_a_literal(const Integer *x) { return x->values.size == 2 && x->equals; }
static double width_of(const Integer *x) { return (double)(x->values.most - x->values.least); }

static void add_part(Engine *engine, Expansion *cost, int64_t weight, const Integer *x) {
    if (x->original) {
        cost->constant += weight * x->offset;
        weight *= x->sign, x = x->original;
    }
    if (is_fixed(x))
        cost->constant += weight * x->values.least;
    else
        push(engine->scratch, cost->parts, (Weighted){weight, x});
}

/* An equation *defines* an integer that stands in it once, with the weight 1 or -1, if no other
 * term is wider than `widest`. Return that weight, or 0 if it does not define it. */
static int64_t defining_weight(const Engine *engine, const StatedLinear *equation,
                               const Integer *defined, double widest) {
    if (equation->relation != EQUAL || equation->only_if.size) return 0;
    int64_t found = 0;
    for (int i = 0; i < equation->variables.size; i++) {
        const Integer *term = variable(engine, equation->variables.items[i]);
        const Integer *x = term->original ?: term;
        int64_t weight = equation->weights.items[i] * (term->original ? term->sign : 1);
        if (x == defined) {
            if (found || magnitude(weight) != 1) return 0;
            found = weight;
        } else if ((double)magnitude(weight) * width_of(x) > widest ||
                   !(is_fixed(x) || is_a_literal(x) || has_bounds(x))) {
            return 0;
        }
    }
    return found;
}

static double reach_of(const Engine *engine, const StatedLinear *equation) {
    double reach = (double)magnitude(equation->total);
    for (int i = 0; i < equation->variables.size; i++) {
        const Integer *x = variable(engine, equation->variables.items[i]);
        reach += (double)magnitude(equation->weights.items[i]) *
                 (1 + (double)max(-x->values.least, x->values.most) + 2.0 * magnitude(x->offset));
    }
    return reach;
}

/* Add so many times the equation, which comes to 0. */
static void add_equation(Engine *engine, Expansion *cost, int64_t times,
                         const StatedLinear *equation) {
    cost->constant -= times * equation->total;
    for (int i = 0; i < equation->variables.size; i++)
        add_part(engine, cost, times * equation->weights.items[i],
                 variable(engine, equation->variables.items[i]));
}

/* Cancel a part with the first equation that defines it. The objective itself may have been given
 * a narrower domain than its terms have. */
static void expand(Engine *engine, Expansion *cost, int index, bool *is_used) {
    const Constraints *all = constraints_of(engine->problem, &LINEAR);
    Weighted part = cost->parts.items[index];
    double widest = index ? width_of(part.x) : INFINITY;
    for (int number = 0; number < all->size; number++) {
        const StatedLinear *equation = (const StatedLinear *)all->bytes + number;
        int64_t sign = defining_weight(engine, equation, part.x, widest);
        if (!sign || is_used[number]) continue;
        cost->reach += (double)magnitude(part.weight) * reach_of(engine, equation);
        if (cost->reach > LARGEST_NUMBER / 4) return;
        is_used[number] = true;
        int first = cost->parts.size;
        add_equation(engine, cost, -sign * part.weight, equation);
        while (cost->parts.items[first].x != part.x) first++;
        cost->parts.items[index].weight = cost->parts.items[first].weight = 0;
        return;
    }
}

static void add_penalty(Engine *engine, Penalties *penalties, Weighted part) {
    Domain values = part.x->values;
    bool is_reward = part.weight < 0;
    Addend addend = {magnitude(part.weight), .side = UNMADE, .literal = UNMADE};
    if (is_a_literal(part.x)) {
        addend.weight *= values.most - values.least;
        addend.literal = part.x->equals[!is_reward];
        penalties->base -= part.weight * (is_reward ? values.most : values.least);
    } else {
        addend.side = part.x->side ^ is_reward;
        penalties->base -= part.weight * values.least;
    }
    addend.span = addend.weight; /* That of one step, so that they are sorted by weight. */
    push(engine->arena, penalties->addends, addend);
}

Penalties find_penalties(Engine *engine) {
    const Problem *problem = engine->problem;
    bool *is_used = new_zeros(engine->scratch, bool, constraints_of(problem, &LINEAR)->size);
    Expansion cost = {0};
    add_part(engine, &cost, problem->maximise ? -1 : 1, variable(engine, problem->objective));
    for (int i = 0; i < cost.parts.size && cost.parts.size <= FEW_PARTS; i++)
        if (cost.parts.items[i].weight && (!i || !is_a_literal(cost.parts.items[i].x)))
            expand(engine, &cost, i, is_used);

    Penalties penalties = {.base = -cost.constant};
    for_each(part, cost.parts)
        if (part->weight) add_penalty(engine, &penalties, *part);
    sort_addends(penalties.addends.items, penalties.addends.size);
    arena_reset(engine->scratch);
    return penalties;
}

bool decide_greedily(Engine *engine, void *context) {
    Penalties *penalties = context;
    const Addend *addends = penalties->addends.items;
    int64_t first = penalties->fixed;
    while (first < penalties->addends.size && !room_of(engine, &addends[first])) first++;
    set_until_backtrack(engine, &penalties->fixed, first);
    if (first == penalties->addends.size) return false;
    View view = {addends[first].side, 0};
    int64_t room = room_of(engine, &addends[first]);
    int64_t left = room > MOST_ROOM_TO_CLOSE ? room / 2 : 0;
    if (view.side == UNMADE)
        decide(engine, negation(addends[first].literal));
    else
        decide_at_least(engine, negated(view), -lowest(engine, view) - left);
    return true;
}
