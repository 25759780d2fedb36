/* The Booleans of an integer variable: one for each value, one for each bound, or both.
 *
 * A narrow variable gets the Booleans of all its values together, as a group. A wide one is held
 * together by its bounds, and a value gets a Boolean only if some constraint names it. */
#include "encoding.h"

/* Return the number of the new variable. */
int new_integer(Encoder *encoder, const int64_t *values, int size) {
    Integer *x = new_array(encoder->arena, Integer, 1);
    *x = (Integer){.size = size, .order = UNMADE};
    x->values = memcpy(new_array(encoder->arena, int64_t, size), values, size * sizeof *values);
    push(encoder->arena, encoder->formula->integers, x);
    return encoder->formula->integers.size - 1;
}

/* The position of the highest value that is at most `value`, or -1. */
static int position_at_most(const Integer *x, int64_t value) {
    int low = 0, high = x->size;
    while (low < high) {
        int middle = (low + high) / 2;
        if (x->values[middle] <= value)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}

/* The position of a value, or -1 if the variable lacks it. */
int position_of(const Integer *x, int64_t value) {
    int64_t guess = value - x->values[0]; /* It is right if the domain has no gaps. */
    if (guess < 0) return -1;
    if (guess < x->size && x->values[guess] == value) return (int)guess;
    int position = position_at_most(x, value);
    return x->values[position] == value ? position : -1;
}

/* A variable has a value just if it has at most that value, and not at most the one before. */
static void link_to_order(Encoder *encoder, const Integer *x, int position) {
    Literal equal = x->equals[position];
    Literal up_to = order_literal(x, position), below = order_literal(x, position - 1);
    clause_of(encoder, negation(equal), up_to);
    clause_of(encoder, negation(equal), negation(below));
    clause_of(encoder, equal, negation(up_to), below);
}

/* With two values, one Boolean says everything. */
static void make_tiny(Encoder *encoder, Integer *x) {
    x->order = x->size == 2 ? new_booleans(encoder, 1) : ALWAYS;
    x->equals = new_array(encoder->arena, Literal, 2);
    x->equals[0] = x->order;
    x->equals[1] = negation(x->order);
}

void make_order(Encoder *encoder, Integer *x) {
    if (x->order != UNMADE) return;
    if (x->size <= 2) return make_tiny(encoder, x);
    x->order = new_booleans(encoder, x->size - 1);
    for (int position = 1; position < x->size - 1; position++)
        clause_of(encoder, negation(order_literal(x, position - 1)), order_literal(x, position));
    for (int position = 0; x->equals && position < x->size; position++)
        link_to_order(encoder, x, position);
}

static void make_equals(Encoder *encoder, Integer *x) {
    if (x->size <= 2) return make_tiny(encoder, x);
    if (x->size > LARGEST_GROUP) {
        make_order(encoder, x);
        x->equals = new_array(encoder->arena, Literal, x->size);
        for (int position = 0; position < x->size; position++) x->equals[position] = UNMADE;
        return;
    }
    x->equals = new_array(encoder->arena, Literal, x->size);
    Literal first = new_booleans(encoder, x->size);
    for (int position = 0; position < x->size; position++) {
        x->equals[position] = first + 2 * position;
        if (x->order != UNMADE) link_to_order(encoder, x, position);
    }
    push(encoder->arena, encoder->formula->groups, (Group){x->equals, x->size, true});
}

Literal equals_at(Encoder *encoder, Integer *x, int position) {
    if (!x->equals) make_equals(encoder, x);
    if (x->equals[position] == UNMADE) {
        x->equals[position] = new_booleans(encoder, 1);
        link_to_order(encoder, x, position);
    }
    return x->equals[position];
}

Literal equals(Encoder *encoder, Integer *x, int64_t value) {
    int position = position_of(x, value);
    return position < 0 ? NEVER : equals_at(encoder, x, position);
}

Literal at_most(Encoder *encoder, Integer *x, int64_t value) {
    int position = position_at_most(x, value);
    if (position >= 0 && position < x->size - 1) make_order(encoder, x);
    return order_literal(x, position);
}

Literal literal_for(Encoder *encoder, Condition condition) {
    Literal equal = equals(encoder, integer(encoder, condition.variable), condition.value);
    return condition.equal ? equal : negation(equal);
}

/* Give Booleans to a variable that no constraint has asked about. */
void make_readable(Encoder *encoder, Integer *x) {
    if (!x->equals) make_order(encoder, x);
}
