/* No value but the free ones occurs twice. Each other value gets a group, or, if there are very
 * many, the variables are kept apart as tasks of length 1 that are left out when their value is
 * free. */
#include "../encoding/intervals.h"

typedef struct {
    Ints variables;
    Numbers free;
} AllDifferentExcept;

enum { MOST_PAIRS = 1000000 };

static void add_groups(Encoder *encoder, const AllDifferentExcept *distinct) {
    enum { FREE = -2 };
    Lookup group_of_value = {0};
    Vector(Literals) groups = {0};
    for_each(value, distinct->free) *look_up(encoder->scratch, &group_of_value, *value, 0) = FREE;
    for_each(variable, distinct->variables) {
        Integer *x = integer(encoder, *variable);
        for (int64_t position = 0; position < x->values.size; position++) {
            int *group =
                look_up(encoder->scratch, &group_of_value, value_at(x->values, position), 0);
            if (*group == UNMADE) {
                *group = groups.size;
                push(encoder->scratch, groups, (Literals){0});
            }
            if (*group != FREE)
                push(encoder->scratch, groups.items[*group], equals_at(encoder, x, position));
        }
    }
    for_each(group, groups) add_group(encoder, group->items, group->size, false);
}

static void post(Encoder *encoder, const void *constraint) {
    const AllDifferentExcept *distinct = constraint;
    int64_t pairs = 0;
    for_each(variable, distinct->variables)
        pairs += min(integer(encoder, *variable)->values.size, INT32_MAX);
    if (pairs <= MOST_PAIRS) return add_groups(encoder, distinct);
    Intervals slots = {0};
    for_each(variable, distinct->variables) {
        Integer *x = integer(encoder, *variable);
        Literals others = {0};
        for_each(value, distinct->free)
            push(encoder->scratch, others, negation(equals(encoder, x, *value)));
        Literal counts = all_of(encoder, others.items, others.size);
        push(encoder->scratch, slots,
             interval_of(encoder, view_for(encoder, x), constant(1), counts));
    }
    keep_apart(encoder, slots.items, slots.size, 1);
}

const Kind ALL_DIFFERENT_EXCEPT = {
    .layout = {"AllDifferentExcept",
               sizeof(AllDifferentExcept),
               {FIELD(AllDifferentExcept, variables, VARIABLES),
                FIELD(AllDifferentExcept, free, NUMBERS)}},
    .post = post,
};
