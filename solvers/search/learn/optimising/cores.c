/* Assume that no penalty rises. If that fails, it blames a *core*: some penalties, of which one at
 * least must rise. A new integer for their sum then takes over the lightest of their weights from
 * each. Its least value is above theirs, and the bound of the objective moves by as much.
 *
 * This is the method known as OLL, on integers, with the heavy penalties first. */
#include "cores.h"

#include "../tasks.h"

static Addend *penalty_at(const Cores *cores, int index) {
    return &cores->penalties.addends.items[index];
}

/* For these two, the engine must be at the root. A literal can rise by one step at most. */
static void require_rise(Engine *engine, const Addend *penalty, int64_t steps) {
    if (penalty->side == UNMADE) return require(engine, penalty->literal);
    require_bound(engine, (View){penalty->side, 0}, value_now(engine, penalty) + steps);
}

static void limit_rise(Engine *engine, const Addend *penalty, int64_t steps) {
    if (penalty->side == UNMADE) return require(engine, negation(penalty->literal));
    require_bound(engine, (View){penalty->side ^ 1, 0}, -value_now(engine, penalty) - steps);
}

/* Leave a conflict that blames whatever has forced this penalty up, and end the round by giving it
 * an assumption that is false. */
static void note_broken(Engine *engine, Cores *cores, int index) {
    const Addend *penalty = penalty_at(cores, index);
    start_explanation(engine);
    if (penalty->side == UNMADE)
        blame(engine, penalty->literal);
    else
        blame_at_least(engine, (View){penalty->side, 0}, value_at_root(engine, penalty) + 1);
    conflict_as_explained(engine);
    cores->broken = index, cores->round.assumption = NEVER;
}

static void assume(Engine *engine, Cores *cores, int index) {
    const Addend *penalty = penalty_at(cores, index);
    int time = engine->assigned;
    if (penalty->side == UNMADE)
        assign(engine, negation(penalty->literal), DECIDED);
    else
        raise_side(engine, penalty->side ^ 1, -value_now(engine, penalty), DECIDED);
    push(engine->arena, cores->assumed, (Assumption){index, engine->trail[time]});
}

/* The first level is opened even if it stays empty, so that it holds nothing but assumptions. */
static bool assume_next(Engine *engine, void *context) {
    Cores *cores = context;
    if (!engine->level) {
        cores->done = cores->assumed.size = 0;
        open_level(engine);
    }
    while (cores->done < cores->released) {
        int index = cores->done++;
        const Addend *penalty = penalty_at(cores, index);
        if (penalty->weight < cores->threshold) continue;
        if (value_now(engine, penalty) > value_at_root(engine, penalty))
            return note_broken(engine, cores, index), true;
        if (room_of(engine, penalty)) return assume(engine, cores, index), true;
    }
    return false;
}

/* One of these penalties must rise by at least so many steps. */
typedef struct {
    Ints members;
    int64_t steps;
} Core;

/* The conflict may need less of an assumption than was assumed. Then it has further to rise. */
static Core core_of_conflict(Engine *engine, const Cores *cores) {
    Core core = {.steps = cores->broken == UNMADE ? INT64_MAX : 1};
    if (cores->broken != UNMADE) push(engine->scratch, core.members, cores->broken);
    find_decisions_to_blame(engine);
    int place = cores->assumed.size - 1;
    for_each(literal, engine->learnt) {
        while (cores->assumed.items[place].decision != negation(*literal)) place--;
        int index = cores->assumed.items[place].penalty;
        const Addend *penalty = penalty_at(cores, index);
        int64_t most = penalty->side == UNMADE ? 0 : -engine->bounds[boolean_of(*literal)].needed;
        core.steps = min(core.steps, most + 1 - value_at_root(engine, penalty));
        push(engine->scratch, core.members, index);
    }
    return core;
}

/* The new integer need only be at least the sum, since nothing gains by its being higher. */
static void add_sum_of(Engine *engine, Cores *cores, Core core) {
    int count = core.members.size;
    int64_t weight = INT64_MAX, least = core.steps, room = -core.steps;
    for_each(member, core.members) weight = min(weight, penalty_at(cores, *member)->weight);
    Addend *addends = new_array(engine->arena, Addend, count + 1);
    for (int i = 0; i < count; i++) {
        Addend *penalty = penalty_at(cores, core.members.items[i]);
        penalty->weight -= weight;
        least += value_now(engine, penalty), room += room_of(engine, penalty);
        addends[i] = (Addend){1, .side = penalty->side, .literal = penalty->literal};
    }
    int side = new_side(engine, room);
    addends[count] = (Addend){1, .side = side ^ 1, .literal = UNMADE};
    require_inequality(engine, addends, count + 1, least);
    cores->penalties.base -= weight * least;
    push(engine->arena, cores->penalties.addends,
         (Addend){weight, .side = side, .literal = UNMADE});
}

static void learn_from_core(Engine *engine, Cores *cores) {
    Core core = core_of_conflict(engine, cores);
    backtrack(engine, 0);
    if (core.members.size > 1)
        add_sum_of(engine, cores, core);
    else if (core.members.size)
        require_rise(engine, penalty_at(cores, core.members.items[0]), core.steps);
    else
        require(engine, NEVER);
    arena_reset(engine->scratch);
}

/* The least that the penalties come to bounds the merit, and what is left bounds each of them. */
static void tighten_bounds(Engine *engine, const Penalties *penalties) {
    View merit = merit_of(engine);
    int64_t most = penalties->base;
    for_each(penalty, penalties->addends) most -= penalty->weight * value_now(engine, penalty);
    require_bound(engine, negated(merit), -most);
    int64_t slack = most - lowest(engine, merit);
    for_each(penalty, penalties->addends)
        if (slack >= 0 && penalty->weight * room_of(engine, penalty) > slack)
            limit_rise(engine, penalty, slack / penalty->weight);
    engine->work += penalties->addends.size;
}

/* Let in the next penalties by weight, down to half of the heaviest of them. */
static void lower_threshold(Cores *cores) {
    int64_t heaviest = 1;
    for_each(penalty, cores->penalties.addends)
        if (penalty->weight < cores->threshold) heaviest = max(heaviest, penalty->weight);
    cores->threshold = heaviest - heaviest / 2;
}

/* When cores no longer come, assume more: the penalties that are waiting, or else lighter ones. */
static void assume_more(Cores *cores) {
    if (cores->released == cores->penalties.addends.size) lower_threshold(cores);
    cores->released = cores->penalties.addends.size;
}

Outcome search_by_cores(Engine *engine, Cores *cores, Round round) {
    if (!cores->released) {
        cores->penalties = find_penalties(engine);
        cores->released = cores->penalties.addends.size, cores->threshold = INT64_MAX;
        lower_threshold(cores);
    }
    round.keeps = assume_next, round.context = cores;
    for (Outcome outcome;; learn_from_core(engine, cores)) {
        if ((outcome = only_propagate(engine)) != PAUSED) return outcome;
        tighten_bounds(engine, &cores->penalties);
        cores->round = round, cores->broken = UNMADE;
        outcome = search_round(engine, &cores->round);
        if (outcome == FOUND || outcome == PAUSED) assume_more(cores);
        if (outcome != NONE_LEFT || engine->is_exhausted) return outcome;
    }
}
