/* If all that is left of a group that needs a true literal lies in another group, then the rest of
 * that other group is false. Sudoku players call this locked candidates. It saves about two
 * conflicts in five, but is tried only when the cheaper constraints have nothing more to say. */
#include "engine.h"

/* The search is right without overlaps. So where there are too many, later groups get none. */
enum { MOST_OVERLAPS = 2000000, MOST_STEPS = 100000000 };

static inline bool has_several(uint64_t bits) { return bits & (bits - 1); }

/* A quick test, which the groups that `strike_beyond` has work for all pass. */
static inline bool may_lie_in_another(const Engine *engine, int group) {
    uint64_t open = engine->groups.open[group];
    return has_several(open) & !(open & ~engine->overlaps.mates[group][__builtin_ctzll(open)]);
}

/* The groups must be fully propagated, so that none of the literals to strike is true. */
static void strike_beyond(Engine *engine, int group) {
    const Overlaps *overlaps = &engine->overlaps;
    const uint64_t *open = engine->groups.open;
    for (int index = overlaps->starts[group]; index < overlaps->starts[group + 1]; index++) {
        const Overlap *overlap = &overlaps->all.items[index];
        uint64_t beyond = open[overlap->to] & ~overlap->in_to;
        beyond &= -(uint64_t) !(open[group] & ~overlap->in_from);
        for (; beyond; beyond &= beyond - 1) {
            Literal literal =
                engine->formula.groups.items[overlap->to].literals[__builtin_ctzll(beyond)];
            if (!engine->values[literal])
                assign(engine, negation(literal), reason(BY_OVERLAP, index));
        }
    }
}

void propagate_overlaps(Engine *engine) {
    int *due = engine->groups.due;
    for (int time = engine->overlaps_done; time < engine->assigned; time++) {
        for_each(in, needy_groups_of(&engine->groups, negation(engine->trail[time]))) {
            *due = group_of(*in);
            due += may_lie_in_another(engine, group_of(*in));
        }
    }
    engine->overlaps_done = engine->assigned;
    for (const int *group = engine->groups.due; group < due; group++) strike_beyond(engine, *group);
}

void explain_overlap(Engine *engine, int index) {
    const Overlap *overlap = &engine->overlaps.all.items[index];
    const Group *group = &engine->formula.groups.items[overlap->from];
    uint64_t outside = UINT64_MAX >> (64 - group->size) & ~overlap->in_from;
    for (; outside; outside &= outside - 1)
        blame(engine, negation(group->literals[__builtin_ctzll(outside)]));
}

/* `shared` has an overlap for each group, which is all zeros before and after. */
static void find_overlaps_from(Engine *engine, int from, Overlap *shared, int64_t *steps) {
    const Group *group = &engine->formula.groups.items[from];
    uint64_t *mates = engine->overlaps.mates[from] =
        new_zeros(engine->arena, uint64_t, group->size);
    uint64_t open = engine->groups.open[from];
    if (!has_several(open) || *steps > MOST_STEPS || engine->overlaps.all.size > MOST_OVERLAPS)
        return;
    int *met = engine->groups.due;
    for (; open; open &= open - 1) {
        for_each(in, groups_of(&engine->groups, group->literals[__builtin_ctzll(open)])) {
            Overlap *overlap = &shared[group_of(*in)];
            *met = group_of(*in);
            met += !overlap->in_from;
            overlap->in_from |= open & -open;
            overlap->in_to |= bit_of(*in);
            ++*steps;
        }
    }
    for (const int *to = engine->groups.due; to < met; to++) {
        Overlap overlap = {from, *to, shared[*to].in_from, shared[*to].in_to};
        shared[*to].in_from = shared[*to].in_to = 0;
        if (!(has_several(overlap.in_from) & (overlap.in_to != engine->groups.open[*to]))) continue;
        push(engine->arena, engine->overlaps.all, overlap);
        for (uint64_t rest = overlap.in_from; rest; rest &= rest - 1)
            mates[__builtin_ctzll(rest)] |= overlap.in_from;
    }
}

/* The engine must be at the root, with everything else propagated. */
void start_overlaps(Engine *engine) {
    Overlaps *overlaps = &engine->overlaps;
    int count = engine->formula.groups.size;
    Overlap *shared = new_zeros(engine->arena, Overlap, count);
    overlaps->starts = new_zeros(engine->arena, int, count + 1);
    overlaps->mates = new_array(engine->arena, uint64_t *, count);
    int64_t steps = 0;
    for (int from = 0; from < count; from++) {
        if (engine->formula.groups.items[from].needs_one)
            find_overlaps_from(engine, from, shared, &steps);
        overlaps->starts[from + 1] = overlaps->all.size;
    }
    engine->overlaps_done = engine->assigned;
    for (int from = 0; from < count; from++) strike_beyond(engine, from);
}
