/* Element, max and product: the primitives whose result is a function of other variables. */
#include "../encoding/encoding.h"

enum { MOST_PRODUCTS = 1000000 };

void add_element(Encoder *encoder, const Constraint *element) {
    Integer *index = integer(encoder, element->index), *result = integer(encoder, element->result);
    /* For each value of the result, a clause says that some item which can have it is picked. */
    Literals *supports = new_zeros(encoder->scratch, Literals, result->size);
    bool is_narrow = result->size <= LARGEST_GROUP;
    for (int position = 0; position < index->size; position++) {
        Literal picked = equals_at(encoder, index, position);
        int64_t place = index->values[position] - element->first;
        if (place < 0 || place >= element->size) {
            clause_of(encoder, negation(picked));
            continue;
        }
        int item = element->variables[place];
        if (item != element->result)
            add_linear(encoder, (Linear){.variables = (int[]){item, element->result},
                                         .weights = (int64_t[]){1, -1},
                                         .size = 2,
                                         .relation = EQUAL,
                                         .conditions = {&picked, 1, 1}});
        const Integer *x = integer(encoder, item);
        is_narrow &= x->size <= LARGEST_GROUP;
        for (int i = 0; x->size <= LARGEST_GROUP && i < x->size; i++) {
            int found = position_of(result, x->values[i]);
            if (found >= 0) push(encoder->scratch, supports[found], picked);
        }
    }
    bool all_fixed = true;
    for (int i = 0; i < element->size; i++)
        all_fixed &= integer(encoder, element->variables[i])->size == 1;
    for (int position = 0; (is_narrow || all_fixed) && position < result->size; position++) {
        push(encoder->scratch, supports[position], negation(equals_at(encoder, result, position)));
        add_clause(encoder, supports[position].items, supports[position].size);
    }
}

void add_max(Encoder *encoder, const Constraint *max) {
    Integer *result = integer(encoder, max->result);
    Literal *clause = new_array(encoder->scratch, Literal, max->size + 1);
    for (int position = 0; position < result->size; position++) {
        int64_t value = result->values[position];
        /* No variable is above the result, and some variable reaches it. */
        for (int i = 0; i < max->size; i++) {
            Integer *x = integer(encoder, max->variables[i]);
            clause_of(encoder, negation(at_most(encoder, result, value)),
                      at_most(encoder, x, value));
            clause[i] = negation(at_most(encoder, x, value - 1));
        }
        clause[max->size] = at_most(encoder, result, value - 1);
        add_clause(encoder, clause, max->size + 1);
    }
}

/* A clause for each pair of factors would do, but a table also reasons back from the result. */
void add_product(Encoder *encoder, const Constraint *product) {
    int variables[] = {product->variables[0], product->variables[1], product->result};
    const Integer *a = integer(encoder, variables[0]), *b = integer(encoder, variables[1]);
    if ((int64_t)a->size * b->size > MOST_PRODUCTS)
        too_large(encoder->arena, "a product has more than 1,000,000 pairs of factors");
    int *rows = new_array(encoder->scratch, int, 3 * (size_t)a->size * b->size), count = 0;
    for (int i = 0; i < a->size; i++) {
        for (int j = 0; j < b->size; j++) {
            int64_t value;
            if (a == b && i != j) continue;
            if (__builtin_mul_overflow(a->values[i], b->values[j], &value)) continue;
            if (value > LARGEST_NUMBER || value < -LARGEST_NUMBER) continue;
            int *row = rows + 3 * count;
            row[0] = i, row[1] = j, row[2] = position_of(integer(encoder, product->result), value);
            count += row[2] >= 0;
        }
    }
    add_rows(encoder, variables, 3, rows, count);
}
