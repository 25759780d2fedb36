/* A sum must be at most its total. Its *slack* is what is left when each term has its least value,
 * and no term may rise by more than that. Without slack, the sum's condition must be false. */
#include "../encoding/encoding.h"
#include "inequality.h"

typedef struct {
    Propagator propagator;
    int64_t slack, widest_span;
    Literal condition;
    Inequality inequality;
    int64_t first_open; /* the addends before this one are fixed */
} Slack;

enum { CONDITION = -1 };

/* The tag is the weight of what has risen, or 0 for the condition. */
static bool wake(Engine *engine, void *self, int64_t weight, int64_t rise) {
    Slack *sum = self;
    if (is_false(engine, sum->condition)) return false; /* It stays so for as long as the rise. */
    set_until_backtrack(engine, &sum->slack, sum->slack - weight * rise);
    return sum->slack < (is_true(engine, sum->condition) ? sum->widest_span : 0);
}

static bool propagate_slack(Engine *engine, void *self) {
    Slack *sum = self;
    int64_t slack = sum->slack;
    if (slack < 0) return infer(engine, negation(sum->condition), (Note){.item = CONDITION});
    if (!is_true(engine, sum->condition)) return true;
    const Addend *addends = sum->inequality.addends;
    int i = (int)sum->first_open, count = sum->inequality.count;
    while (i < count && addends[i].span > slack && !room_of(engine, &addends[i])) i++;
    if (i > sum->first_open) set_until_backtrack(engine, &sum->first_open, i);
    for (; i < count && addends[i].span > slack; i++)
        if (!limit_addend(engine, &addends[i], slack, (Note){.item = i})) return false;
    engine->work += i - sum->first_open;
    return true;
}

/* Had the inference been false, the sum would have been too high. Whatever it would have been too
 * high by is spent on leaving addends out, the narrowest first, and then on weakening bounds. */
void explain_inequality(Engine *engine, Inequality sum, int limited, int64_t bound) {
    int64_t excess = -sum.total - 1;
    Rise *end = sum.rises;
    for (int i = 0; i < sum.count; i++) {
        const Addend *addend = &sum.addends[i];
        int64_t value, least;
        if (i == limited) {
            value = least = addend->side == UNMADE ? 1 : 1 - bound;
        } else if (addend->side == UNMADE) {
            const Assignment *assignment = assignment_of(engine, addend->literal);
            value = is_true(engine, addend->literal) & (assignment->time < engine->explained_time);
            least = value & !assignment->level;
        } else {
            value = lowest_then(engine, (View){addend->side, 0});
            least = engine->sides[addend->side].at_root;
        }
        excess += addend->weight * value;
        *end = (Rise){addend, value - least};
        end += value > least;
    }
    Rise *kept = end;
    for (Rise *rise = end; rise > sum.rises;) {
        rise--;
        int64_t share = rise->addend->weight * rise->steps;
        if (share <= excess)
            excess -= share;
        else if (rise->addend->side == UNMADE)
            blame(engine, rise->addend->literal);
        else
            *--kept = *rise;
    }
    for (; kept < end; kept++) {
        View view = {kept->addend->side, 0};
        int64_t spared = excess < kept->addend->weight ? 0 : excess / kept->addend->weight;
        excess -= spared * kept->addend->weight;
        blame_at_least(engine, view, lowest_at_root(engine, view) + kept->steps - spared);
    }
    engine->work += sum.count;
}

static void explain(Engine *engine, void *self, Note note, int64_t bound) {
    const Slack *sum = self;
    if (note.item != CONDITION) blame(engine, sum->condition);
    explain_inequality(engine, sum->inequality, note.item, bound);
}

static int widest_first(const void *first, const void *second) {
    const Addend *a = first, *b = second;
    return order_of(b->span, a->span) ?: order_of(a->side, b->side)
                                      ?: order_of(a->literal, b->literal);
}

void sort_addends(Addend *addends, int count) {
    if (count) qsort(addends, count, sizeof *addends, widest_first);
}

void add_slack(Encoder *encoder, const Term *terms, int count, int64_t slack, Literal condition) {
    Slack *sum = new_propagator(encoder, Slack, wake, propagate_slack, explain, .cost = CHEAP);
    Addend *addends = new_array(encoder->arena, Addend, count);
    sum->slack = slack, sum->condition = condition;
    sum->inequality =
        (Inequality){addends, count, slack, new_array(encoder->arena, Rise, count)};
    if (condition != ALWAYS) wake_when_true(encoder, sum, condition, 0);
    for (int i = 0; i < count; i++) {
        int64_t weight = magnitude(terms[i].weight);
        if (!terms[i].x) {
            addends[i] = (Addend){weight, weight, UNMADE, terms[i].literal};
            wake_when_true(encoder, sum, terms[i].literal, weight);
            continue;
        }
        View view = {terms[i].x->side ^ (terms[i].weight < 0), 0};
        int64_t width = most_of(encoder, view) - least_of(encoder, view);
        addends[i] = (Addend){weight, weight * width, view.side, UNMADE};
        sum->inequality.total += weight * least_of(encoder, view);
        wake_when_raised(encoder, sum, view, weight);
    }
    sort_addends(addends, count);
    sum->widest_span = addends[0].span;
}

/* The same during the search, which must be at the root with everything propagated. */
void require_inequality(Engine *engine, Addend *addends, int count, int64_t total) {
    Slack *sum = new_array(engine->arena, Slack, 1);
    *sum = (Slack){.propagator = {wake, propagate_slack, explain, .cost = CHEAP},
                   .slack = total,
                   .condition = ALWAYS,
                   .inequality = {addends, count, total, new_array(engine->arena, Rise, count)}};
    for (Addend *addend = addends; addend < addends + count; addend++) {
        addend->span = addend->weight * room_of(engine, addend);
        sum->slack -= addend->weight * value_now(engine, addend);
        Subscriptions *its = addend->side == UNMADE ? &engine->subscriptions[addend->literal]
                                                    : &engine->sides[addend->side].subscriptions;
        push(engine->arena, *its, (Subscription){&sum->propagator, addend->weight});
    }
    sort_addends(addends, count);
    sum->widest_span = addends[0].span;
    make_due(engine, &sum->propagator);
}
