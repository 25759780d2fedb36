/* An index into an array of several dimensions, such as `10 * row + column`. Each of its values
 * stands for one value of each *digit*. So a digit has a value just when the index has one of those
 * that go with it, which is a group. Bounds would say almost nothing of the later digits. */
#include "linear.h"

enum { MOST_WAYS_FOR_EACH_VALUE = 4, WIDEST_INDEX = 100000 };

static Integer *term_at(const Encoder *encoder, const Linear *linear, int term) {
    return integer(encoder, linear->variables[term]);
}

/* A *way* gives each digit a value. For each position of the index, return the number of its way,
 * or UNMADE. Return NULL if some position has two, or if most ways lead to none. */
static int *list_ways(Encoder *encoder, const Linear *linear, int index) {
    Domain places = term_at(encoder, linear, index)->values;
    int64_t count = 1;
    for (int i = 0; i < linear->size; i++) {
        if (i != index) count *= term_at(encoder, linear, i)->values.size;
        if (count > MOST_WAYS_FOR_EACH_VALUE * places.size) return NULL;
    }
    spend(encoder, count);
    int *ways = new_array(encoder->scratch, int, places.size);
    memset(ways, UNMADE, places.size * sizeof *ways);
    for (int way = 0; way < count; way++) {
        int64_t rest = linear->total, digits = way;
        for (int i = 0; i < linear->size; i++) {
            if (i == index) continue;
            Domain values = term_at(encoder, linear, i)->values;
            rest -= linear->weights[i] * value_at(values, digits % values.size);
            digits /= values.size;
        }
        int64_t position = position_of(places, rest * linear->weights[index]);
        if (position < 0) continue;
        if (ways[position] != UNMADE) return NULL;
        ways[position] = way;
    }
    return ways;
}

/* The digit counts in steps of `stride` in the number of a way. */
static void tie_digit(Encoder *encoder, Integer *digit, int stride, Integer *index,
                      const int *ways) {
    Literals *groups = new_zeros(encoder->scratch, Literals, digit->values.size);
    for (int position = 0; position < index->values.size; position++)
        if (ways[position] != UNMADE)
            push(encoder->scratch, groups[ways[position] / stride % digit->values.size],
                 equals_at(encoder, index, position));
    for (int position = 0; position < digit->values.size; position++) {
        push(encoder->scratch, groups[position], negation(equals_at(encoder, digit, position)));
        add_group(encoder, groups[position].items, groups[position].size, true);
    }
}

/* Return false, and add nothing, unless the equation's widest variable is such an index. */
bool add_as_digits(Encoder *encoder, const Linear *linear) {
    int widest = 0;
    for (int i = 1; i < linear->size; i++)
        if (term_at(encoder, linear, i)->values.size >
            term_at(encoder, linear, widest)->values.size)
            widest = i;
    Integer *index = term_at(encoder, linear, widest);
    if (!(index->original ?: index)->is_index || magnitude(linear->weights[widest]) != 1 ||
        index->values.size > WIDEST_INDEX)
        return false;
    const int *ways = list_ways(encoder, linear, widest);
    if (!ways) return false;
    for (int position = 0; position < index->values.size; position++)
        if (ways[position] == UNMADE)
            clause_of(encoder, negation(equals_at(encoder, index, position)));
    for (int i = 0, stride = 1; i < linear->size; i++) {
        if (i == widest) continue;
        tie_digit(encoder, term_at(encoder, linear, i), stride, index, ways);
        stride *= (int)term_at(encoder, linear, i)->values.size;
    }
    return true;
}
