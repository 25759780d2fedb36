/* The result equals the item that the index picks. Narrow variables are tied value by value, with
 * clauses, and wide ones by their bounds. */
#include "../encoding/linear.h"
#include "../relaxation/program.h"

typedef struct {
    int result;
    Ints items;
    int index;
    int64_t first;
} Element;

static int item_at(const Encoder *encoder, const Element *element, int64_t position) {
    Domain places = integer(encoder, element->index)->values;
    return element->items.items[value_at(places, position) - element->first];
}

static void narrow(Encoder *encoder, const void *constraint) {
    const Element *element = constraint;
    Integer *index = integer(encoder, element->index), *result = integer(encoder, element->result);
    keep_between(encoder, index, element->first, element->first + element->items.size - 1);
    if (encoder->is_impossible) return;
    index->is_index = true;
    Numbers fixed = {0};
    int64_t least = LARGEST_NUMBER, most = -LARGEST_NUMBER;
    for (int64_t position = 0; position < index->values.size; position++) {
        const Integer *item = integer(encoder, item_at(encoder, element, position));
        least = min(least, item->values.least), most = max(most, item->values.most);
        if (is_fixed(item)) push(encoder->scratch, fixed, item->values.least);
    }
    if (fixed.size == index->values.size)
        keep_listed(encoder, &element->result, 1, fixed);
    else
        keep_between(encoder, result, least, most);
}

/* A value of the result needs a pick whose item can have that value. */
static void tie_values(Encoder *encoder, const Element *element, const Literal *picks) {
    Integer *result = integer(encoder, element->result);
    Literals *supports = new_zeros(encoder->scratch, Literals, result->values.size);
    for (int64_t position = 0; position < integer(encoder, element->index)->values.size;
         position++) {
        int item = item_at(encoder, element, position);
        Literal pick = picks[position];
        if (item != element->result)
            add_linear(encoder, (Linear){.variables = (int[]){item, element->result},
                                         .weights = (int64_t[]){1, -1},
                                         .size = 2,
                                         .relation = EQUAL,
                                         .conditions = {&pick, 1, 1}});
        Domain values = integer(encoder, item)->values;
        for (int64_t i = 0; i < values.size; i++) {
            int64_t found = position_of(result->values, value_at(values, i));
            if (found >= 0) push(encoder->scratch, supports[found], pick);
        }
    }
    for (int64_t position = 0; position < result->values.size; position++) {
        push(encoder->scratch, supports[position], negation(equals_at(encoder, result, position)));
        add_clause(encoder, supports[position].items, supports[position].size);
    }
}

static void tie_bounds(Encoder *encoder, const Element *element, const Literal *picks) {
    View result = view_for(encoder, integer(encoder, element->result));
    Views items = {0}, negations = {0};
    for (int64_t position = 0; position < integer(encoder, element->index)->values.size;
         position++) {
        View item = view_for(encoder, integer(encoder, item_at(encoder, element, position)));
        require_order(encoder, item, result, picks[position]);
        require_order(encoder, result, item, picks[position]);
        push(encoder->scratch, items, item);
        push(encoder->scratch, negations, negated(item));
    }
    require_one_to_reach(encoder, result, items, picks);
    require_one_to_reach(encoder, negated(result), negations, picks);
}

static void post(Encoder *encoder, const void *constraint) {
    const Element *element = constraint;
    Integer *index = integer(encoder, element->index), *result = integer(encoder, element->result);
    Literal *picks = new_array(encoder->scratch, Literal, index->values.size);
    bool are_fixed = true, are_narrow = is_narrow(result);
    for (int64_t position = 0; position < index->values.size; position++) {
        const Integer *item = integer(encoder, item_at(encoder, element, position));
        are_fixed &= is_fixed(item), are_narrow &= is_narrow(item);
        picks[position] = equals_at(encoder, index, position);
    }
    are_fixed &= result->values.size <= element->items.size;
    if (are_fixed || are_narrow) tie_values(encoder, element, picks);
    if (!are_fixed && (!are_narrow || (has_bounds(result) && result->values.size > 2)))
        tie_bounds(encoder, element, picks);
}

/* The result lies between the least and the greatest value of the item that is picked. */
static void relax(Relaxer *relaxer, const void *constraint) {
    const Element *element = constraint;
    Domain places = relaxed_integer(relaxer, element->index)->values;
    for (int sign = -1; sign <= 1; sign += 2) {
        relax_variable(relaxer, sign, element->result);
        for (int64_t position = 0; position < places.size; position++) {
            int64_t place = value_at(places, position);
            Domain item =
                relaxed_integer(relaxer, element->items.items[place - element->first])->values;
            relax_value(relaxer, sign > 0 ? -item.least : item.most, element->index, place);
        }
        end_row(relaxer, 0, NO_LIMIT);
    }
}

const Kind ELEMENT = {
    .layout = {"Element",
               sizeof(Element),
               {FIELD(Element, result, A_VARIABLE), FIELD(Element, items, VARIABLES),
                FIELD(Element, index, A_VARIABLE), FIELD(Element, first, A_NUMBER)}},
    .narrow = narrow,
    .post = post,
    .relax = relax,
};
