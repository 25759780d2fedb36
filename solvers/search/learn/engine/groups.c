/* Groups, which is where a search on a puzzle spends most of its time. A true literal strikes out
 * its rivals, and a group that needs a true literal gets the last one that is left.
 *
 * Whether a literal is news, or a group is down to its last one, cannot be predicted. So the code
 * does not branch on such things. It always writes, and counts what it wrote only if it holds. And
 * it works in waves, so that the literals that strike come together, as do those that are struck.
 */
#include "engine.h"

/* Each literal's list is filled backwards, from where `start` is. */
static void list_memberships(Engine *engine, bool needs_one) {
    Groups *groups = &engine->groups;
    for (int index = engine->formula.groups.size - 1; index >= 0; index--) {
        Group group = engine->formula.groups.items[index];
        for (int place = 0; group.needs_one == needs_one && place < group.size; place++)
            groups->memberships[--groups->spans[group.literals[place]].start] =
                membership(index, place);
    }
}

void start_groups(Engine *engine) {
    Groups *groups = &engine->groups;
    int literals = 2 * engine->capacity, count = 0, longest = 0;
    Span *spans = groups->spans;
    uint64_t *open = groups->open = new_array(engine->arena, uint64_t, engine->formula.groups.size);
    for_each(group, engine->formula.groups) {
        *open++ = UINT64_MAX >> (64 - group->size);
        for (int place = 0; place < group->size; place++) spans[group->literals[place]].start++;
    }
    for (Literal literal = 0; literal <= literals; literal++) {
        if (spans[literal].start > longest) longest = spans[literal].start;
        spans[literal].start = count += spans[literal].start;
    }
    groups->memberships = new_array(engine->arena, Membership, count);
    groups->due = new_array(engine->arena, int, count + 1);
    groups->rivals = new_array(engine->arena, Literal, (size_t)LARGEST_GROUP * longest);
    list_memberships(engine, false);
    for (Literal literal = 0; literal < literals; literal++)
        spans[literal].needy_end = spans[literal].start;
    list_memberships(engine, true);
}

/* The parts of the engine that a wave uses, copied so that they can stay in registers. */
typedef struct {
    signed char *values;
    Assignment *assignments;
    Literal *trail;
    int assigned, done, level;
    const Group *stated;
    Groups groups;
} Wave;

/* Make the literal true, if it is not so already. Return false if it is false. */
static inline bool imply(Wave *wave, Literal literal, Reason why) {
    int value = wave->values[literal];
    if (__builtin_expect(value < 0, 0)) return false;
    /* If the value is 1, this goes to the spare place -1, and the trail does not grow. */
    wave->assignments[boolean_of(literal) | -value] =
        (Assignment){wave->level, wave->assigned, why};
    wave->trail[wave->assigned] = literal;
    wave->assigned += 1 - value;
    wave->values[literal] = 1;
    wave->values[negation(literal)] = -1;
    __builtin_prefetch(groups_of(&wave->groups, literal & ~1).items);
    return true;
}

static inline bool strike_out_rivals(Engine *engine, Wave *wave, Literal literal) {
    Literal *end = wave->groups.rivals;
    for_each(in, groups_of(&wave->groups, literal)) {
        const Literal *members = wave->stated[group_of(*in)].literals;
        uint64_t rest = wave->groups.open[group_of(*in)] & ~bit_of(*in);
        do { /* Most groups have at most two rivals left, so this seldom goes round again. */
            for (int i = 0; i < 2; i++, rest &= rest - 1) {
                *end = members[__builtin_ctzll(rest | !rest)];
                end += rest != 0;
            }
        } while (rest);
    }
    for (const Literal *rival = wave->groups.rivals; rival < end; rival++)
        if (!imply(wave, negation(*rival), reason(BY_STRIKE, negation(literal))))
            return conflict_of_two(engine, negation(literal), negation(*rival));
    return true;
}

/* A false literal leaves its groups. Those with one literal left, or none, are added to `due`. */
static inline int *leave_groups(Wave *wave, Literal literal, int *due) {
    for_each(in, needy_groups_of(&wave->groups, literal)) {
        uint64_t open = wave->groups.open[group_of(*in)] &= ~bit_of(*in);
        *due = group_of(*in);
        due += !(open & (open - 1));
    }
    return due;
}

static inline bool take_last(Engine *engine, Wave *wave, int index) {
    const Group *group = &wave->stated[index];
    uint64_t open = wave->groups.open[index];
    return (open && imply(wave, group->literals[__builtin_ctzll(open)], reason(BY_GROUP, index))) ||
           conflict_of(engine, group->literals, group->size);
}

static inline bool run_wave(Engine *engine, Wave *wave) {
    int *due = wave->groups.due;
    for (int end = wave->assigned; wave->done < end;) {
        Literal literal = wave->trail[wave->done++];
        due = leave_groups(wave, negation(literal), due);
        if (!strike_out_rivals(engine, wave, literal)) return false;
    }
    for (const int *group = wave->groups.due; group < due; group++)
        if (!take_last(engine, wave, *group)) return false;
    return true;
}

bool propagate_groups(Engine *engine) {
    Wave wave = {.values = engine->values,
                 .assignments = engine->assignments,
                 .trail = engine->trail,
                 .assigned = engine->assigned,
                 .done = engine->groups_done,
                 .level = engine->level,
                 .stated = engine->formula.groups.items,
                 .groups = engine->groups};
    bool is_sound = true;
    while (is_sound && wave.done < wave.assigned) is_sound = run_wave(engine, &wave);
    engine->groups_done = wave.done, engine->assigned = wave.assigned;
    return is_sound;
}
