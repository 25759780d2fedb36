/* What an integer variable gets as constraints ask for it: Booleans for its values, and bounds.
 *
 * A narrow variable gets the Booleans of all its values together, as a group. A wide one is held
 * together by its bounds, and a value gets a Boolean only if some constraint names it. */
#include "encoding.h"

Integer *new_integer(Encoder *encoder, Domain values) {
    Integer *x = new_array(encoder->arena, Integer, 1);
    *x = (Integer){.values = values, .group = UNMADE, .side = UNMADE};
    push(encoder->arena, encoder->formula->integers, x);
    return x;
}

static void make_equals(Encoder *encoder, Integer *x) {
    int size = (int)x->values.size;
    x->equals = new_array(encoder->arena, Literal, size);
    if (x->original) {
        for (int position = 0; position < size; position++)
            x->equals[position] =
                equals_at(encoder, x->original, x->sign > 0 ? position : size - 1 - position);
    } else if (size == 1) {
        x->equals[0] = ALWAYS;
    } else if (size == 2) { /* One Boolean says everything. */
        x->equals[0] = new_booleans(encoder, 1);
        x->equals[1] = negation(x->equals[0]);
        push(encoder->arena, encoder->tiny, boolean_of(x->equals[0]));
    } else {
        Literal first = new_booleans(encoder, size);
        for (int position = 0; position < size; position++)
            x->equals[position] = first + 2 * position;
        x->group = encoder->formula->groups.size;
        push(encoder->arena, encoder->formula->groups, (Group){x->equals, size, true});
    }
}

/* Find or make the Boolean for one value of a list of marks. `key` tells the lists apart. */
static Literal mark_for(Encoder *encoder, Marks *marks, int key, int64_t value) {
    Literal *literal = look_up(encoder->arena, &encoder->marks, key, value);
    if (*literal == UNMADE) {
        *literal = new_booleans(encoder, 1);
        push(encoder->arena, *marks, (Mark){value, *literal});
    }
    return *literal;
}

View view_for(Encoder *encoder, Integer *x) {
    Integer *original = x->original ? x->original : x;
    if (original->side == UNMADE && is_fixed(original)) {
        original->side = 0;
    } else if (original->side == UNMADE) {
        original->side = 2 * encoder->formula->bounded.size;
        push(encoder->arena, encoder->formula->bounded, original);
    }
    return view_of(x);
}

Literal equals_at(Encoder *encoder, Integer *x, int64_t position) {
    if (!x->equals && is_narrow(x)) make_equals(encoder, x);
    if (x->equals) return x->equals[position];
    if (x->original)
        return equals_at(encoder, x->original,
                         x->sign > 0 ? position : x->values.size - 1 - position);
    return mark_for(encoder, &x->named, view_for(encoder, x).side + 1,
                    value_at(x->values, position));
}

Literal equals(Encoder *encoder, Integer *x, int64_t value) {
    int64_t position = position_of(x->values, value);
    return position < 0 ? NEVER : equals_at(encoder, x, position);
}

static Literal rung_at(Encoder *encoder, Integer *x, int64_t position) {
    int side = view_for(encoder, x).side;
    return mark_for(encoder, &x->ladder, side, value_at(x->values, position) - x->values.least);
}

Literal at_least(Encoder *encoder, Integer *x, int64_t value) {
    int64_t position = position_at_most(x->values, value - 1) + 1, size = x->values.size;
    if (position == 0 || position == size) return position ? NEVER : ALWAYS;
    bool is_reversed = x->original && x->sign < 0;
    if (is_reversed) position = size - position;
    if (x->original) x = x->original;
    bool has_values = x->equals || size == 2;
    Literal literal = has_values && position == 1          ? negation(equals_at(encoder, x, 0))
                      : has_values && position == size - 1 ? equals_at(encoder, x, position)
                                                           : rung_at(encoder, x, position);
    return is_reversed ? negation(literal) : literal;
}

Literal literal_for(Encoder *encoder, Condition condition) {
    Literal equal = equals(encoder, integer(encoder, condition.variable), condition.value);
    return condition.equal ? equal : negation(equal);
}

/* Let the search fix a variable, and read it, even if no constraint has asked about it. */
void make_readable(Encoder *encoder, Integer *x) {
    if (x->values.size <= 2 || (x->original ? x->original : x)->equals)
        equals_at(encoder, x, 0);
    else
        view_for(encoder, x);
}

static int by_value(const void *a, const void *b) {
    return order_of(((const Mark *)a)->value, ((const Mark *)b)->value);
}

void finish_integers(Encoder *encoder) {
    for_each(each, encoder->formula->bounded) {
        Integer *x = *each;
        sort(x->named, by_value);
        if (x->equals && x->values.size == 2) {
            Literal rung = rung_at(encoder, x, 1);
            clause_of(encoder, rung, x->equals[0]);
            clause_of(encoder, negation(rung), x->equals[1]);
        } else if (x->equals || x->named.size) {
            tie_values_to_bounds(encoder, x);
        }
        sort(x->ladder, by_value);
    }
}
