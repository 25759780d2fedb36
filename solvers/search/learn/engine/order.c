/* Which Boolean to decide next: of those that were most active in recent conflicts (VSIDS), one
 * with few alternatives. It gets the value that it last had. */
#include "engine.h"

static const float HIGHEST_ACTIVITY = 1e30f, DECAY = 0.95f, WEIGHT_OF_A_PROPAGATOR = 5;

enum { CANDIDATES = 31, CHOICES_WITHOUT_A_GROUP = 3 };

static void put(Order *order, int place, int boolean) {
    order->heap[place] = boolean;
    order->place[boolean] = place;
}

static float activity_at(const Order *order, int place) {
    return order->activity[order->heap[place]];
}

static void sift_up(Order *order, int place) {
    int boolean = order->heap[place];
    float activity = order->activity[boolean];
    for (; place && activity_at(order, (place - 1) / 2) < activity; place = (place - 1) / 2)
        put(order, place, order->heap[(place - 1) / 2]);
    put(order, place, boolean);
}

static void sift_down(Order *order, int place) {
    int boolean = order->heap[place];
    for (int child; (child = 2 * place + 1) < order->size; place = child) {
        if (child + 1 < order->size)
            child += activity_at(order, child + 1) > activity_at(order, child);
        if (activity_at(order, child) <= order->activity[boolean]) break;
        put(order, place, order->heap[child]);
    }
    put(order, place, boolean);
}

void make_available(Order *order, int boolean) {
    order->heap[order->size] = boolean;
    sift_up(order, order->size++);
}

void withdraw(Order *order, int boolean) {
    int place = order->place[boolean], last = order->heap[--order->size];
    order->place[boolean] = NOT_IN_HEAP;
    if (last == boolean) return;
    put(order, place, last);
    sift_down(order, place);
    sift_up(order, order->place[last]);
}

/* SplitMix64. */
uint64_t next_random(Engine *engine) {
    uint64_t bits = engine->random += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

/* Until there are conflicts to go by, prefer the literals of small groups, and those that many
 * propagators depend on. The seed breaks ties. */
void start_order(Engine *engine) {
    Order *order = &engine->order;
    int booleans = engine->formula.booleans;
    order->increment = 1;
    for (int index = 0; index < engine->formula.groups.size; index++) {
        const Group *group = &engine->formula.groups.items[index];
        float share = 1.0f / (float)__builtin_popcountll(engine->groups.open[index]);
        for (int i = 0; group->needs_one && i < group->size; i++)
            order->activity[boolean_of(group->literals[i])] += share * share;
    }
    for (int boolean = 0; boolean < booleans; boolean++) {
        if (engine->values[literal_of(boolean)]) continue;
        if (engine->subscriptions) {
            const Subscriptions *both = &engine->subscriptions[literal_of(boolean)];
            order->activity[boolean] *=
                1 + WEIGHT_OF_A_PROPAGATOR * (float)(both[0].size + both[1].size);
        }
        order->activity[boolean] += 1e-3f * (float)(next_random(engine) >> 40) / (1 << 24);
        make_available(order, boolean);
    }
}

void bump(Order *order, int boolean, float weight) {
    order->activity[boolean] += weight * order->increment;
    if (order->place[boolean] >= 0) sift_up(order, order->place[boolean]);
}

/* Older conflicts count for less, which is the same as later ones counting for more. */
void decay(Engine *engine) {
    Order *order = &engine->order;
    if ((order->increment /= DECAY) < HIGHEST_ACTIVITY) return;
    order->increment /= HIGHEST_ACTIVITY;
    for (int boolean = 0; boolean < engine->formula.booleans; boolean++) {
        float scaled = order->activity[boolean];
        /* Arithmetic on the tiniest floats is very slow, so they become 0. */
        order->activity[boolean] = scaled < 1 ? 0 : scaled / HIGHEST_ACTIVITY;
    }
}

/* Its activity, shared among the choices of its smallest group. */
static float merit(const Engine *engine, int boolean) {
    int fewest = LARGEST_GROUP;
    Memberships groups = needy_groups_of(&engine->groups, literal_of(boolean));
    for_each(in, groups) {
        int choices = __builtin_popcountll(engine->groups.open[group_of(*in)]);
        if (choices < fewest) fewest = choices;
    }
    return engine->order.activity[boolean] /
           (float)(groups.size ? fewest : CHOICES_WITHOUT_A_GROUP);
}

/* Some Boolean must still be without a value. */
Literal next_decision(Engine *engine, bool follows_best) {
    Order *order = &engine->order;
    while (engine->values[literal_of(order->heap[0])]) withdraw(order, order->heap[0]);
    int best = order->heap[0];
    float highest = merit(engine, best);
    for (int place = 1; place < CANDIDATES && place < order->size; place++) {
        int boolean = order->heap[place];
        /* It cannot win unless it would with the fewest choices that there can be. */
        if ((engine->values[literal_of(boolean)] != 0) | (order->activity[boolean] <= 2 * highest))
            continue;
        float its = merit(engine, boolean);
        if (its > highest) highest = its, best = boolean;
    }
    return follows_best ? best_of(engine, best) : literal_of(best) + order->phase[best];
}

/* The engine must hold a solution. */
void remember_best(Engine *engine) {
    for (int boolean = 0; boolean < engine->formula.booleans; boolean++)
        engine->order.best_phase[boolean] = is_false(engine, literal_of(boolean));
    for (int side = 0; side < 2 * engine->formula.bounded.size; side++)
        engine->sides[side].best = engine->lowest[side];
}

/* The literal of this Boolean that is true in the best solution. A rung may be younger than that.
 */
Literal best_of(const Engine *engine, int boolean) {
    if (engine->roles[boolean] == PLAIN)
        return literal_of(boolean) + engine->order.best_phase[boolean];
    const Bound *rung = &engine->bounds[boolean];
    return literal_of(boolean) + (engine->sides[rung->side].best < rung->value);
}
