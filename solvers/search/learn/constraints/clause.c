/* Clauses, and the Booleans that stand for a part of one.
 *
 * "One of these variables has this value" gets a Boolean if the variables all differ. It is then in
 * groups, which draw more from it than a clause does, and all who need it can share it. */
#include "../encoding/encoding.h"

typedef struct {
    Conditions literals;
} StatedClause;

enum { MOST_TO_SHARE = 200 }; /* for each variable, which keeps the time to encode linear */

static bool holds_all(const Encoder *encoder, int set, const Ints *variables) {
    for_each(variable, *variables)
        if (!contains(&encoder->sets_of[*variable], set)) return false;
    return true;
}

static bool all_differ(const Encoder *encoder, const Ints *variables) {
    for_each(set, encoder->sets_of[variables->items[0]])
        if (holds_all(encoder, *set, variables)) return true;
    return false;
}

/* A permutation that holds all the variables must have the value either there, or in exactly one of
 * its other variables. */
static Literal new_one_has(Encoder *encoder, const Ints *variables, int64_t value) {
    Literal has = new_booleans(encoder, 1);
    Literals group = {0};
    push(encoder->scratch, group, negation(has));
    for_each(variable, *variables)
        push(encoder->scratch, group, equals(encoder, integer(encoder, *variable), value));
    add_group(encoder, group.items, group.size, true);

    for_each(index, encoder->sets_of[variables->items[0]]) {
        const DistinctSet *set = &encoder->sets.items[*index];
        if (set->size == variables->size || !holds_all(encoder, *index, variables)) continue;
        group.size = 0;
        push(encoder->scratch, group, has);
        for (int i = 0; i < set->size; i++) {
            Integer *other = integer(encoder, set->variables[i]);
            if (!contains(variables, set->variables[i]))
                push(encoder->scratch, group, equals(encoder, other, value));
        }
        add_group(encoder, group.items, group.size, set->is_permutation);
    }
    return has;
}

/* The variables must be distinct, and share an all-different. */
Literal one_has(Encoder *encoder, const Ints *variables, int64_t value) {
    bool is_possible = false;
    for_each(variable, *variables)
        is_possible |= has_value(integer(encoder, *variable)->values, value);
    if (!is_possible) return NEVER; /* So a permutation is never asked for a value that it lacks. */

    size_t bytes = variables->size * sizeof(int);
    Shared **list = &encoder->shared_by[variables->items[0]];
    int looked_at = 0;
    for (const Shared *known = *list; known && looked_at++ < MOST_TO_SHARE; known = known->next)
        if (known->value == value && known->size == variables->size &&
            !memcmp(known->variables, variables->items, bytes))
            return known->literal;
    Shared *made = allocate(encoder->arena, sizeof *made + bytes);
    *made = (Shared){*list, value, new_one_has(encoder, variables, value), variables->size};
    memcpy(made->variables, variables->items, bytes);
    *list = made;
    return made->literal;
}

/* The variables that the clause asks to have this value, if they can share a Boolean; else none. */
static Ints asked_alike(Encoder *encoder, Conditions clause, int64_t value) {
    Ints alike = {0};
    for (int i = 0; clause.size <= LARGEST_GROUP && i < clause.size; i++) {
        Condition each = clause.items[i];
        if (each.equal && each.value == value && encoder->sets_of[each.variable].size &&
            !contains(&alike, each.variable))
            push(encoder->scratch, alike, each.variable);
    }
    return alike.size > 1 && all_differ(encoder, &alike) ? alike : (Ints){0};
}

static void post(Encoder *encoder, const void *constraint) {
    Conditions clause = ((const StatedClause *)constraint)->literals;
    int count = clause.size;
    int64_t value = count ? clause.items[count - 1].value : 0;
    Ints alike = asked_alike(encoder, clause, value);
    Literals literals = {0};
    if (alike.size) push(encoder->scratch, literals, one_has(encoder, &alike, value));
    for (int i = 0; i < count; i++) {
        Condition each = clause.items[i];
        if (!(each.equal && each.value == value && contains(&alike, each.variable)))
            push(encoder->scratch, literals, literal_for(encoder, each));
    }
    add_clause(encoder, literals.items, literals.size);
}

const Kind CLAUSE = {
    .layout = {"Clause", sizeof(StatedClause), {FIELD(StatedClause, literals, CONDITIONS)}},
    .is_plain = always_plain,
    .post = post,
};
