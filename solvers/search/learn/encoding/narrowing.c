/* Shrinking domains, and finding the variables that are aliases of others, before any Boolean is
 * made. A domain is never emptied: the encoder is marked as impossible instead. */
#include "encoding.h"

enum { MOST_VALUES_TO_LIST = 1000000 };

void keep_between(Encoder *encoder, Integer *x, int64_t least, int64_t most) {
    Domain *values = &x->values;
    int64_t first = position_at_most(*values, least - 1) + 1,
            last = position_at_most(*values, most);
    if (first > last) {
        encoder->is_impossible = true;
        return;
    }
    *values = (Domain){value_at(*values, first), value_at(*values, last), last - first + 1,
                       values->listed ? values->listed + first : NULL, values->step};
}

/* If both domains have gaps, the smaller one is gone through. */
void keep_only(Encoder *encoder, Integer *x, Domain allowed) {
    if (!has_gaps(allowed)) return keep_between(encoder, x, allowed.least, allowed.most);
    if (!has_gaps(x->values)) {
        Domain range = x->values;
        x->values = allowed;
        return keep_between(encoder, x, range.least, range.most);
    }
    bool is_smaller = x->values.size < allowed.size;
    Domain few = is_smaller ? x->values : allowed, many = is_smaller ? allowed : x->values;
    spend(encoder, few.size);
    int64_t *common = new_array(encoder->arena, int64_t, few.size), count = 0;
    for (int64_t position = 0; position < few.size; position++)
        count += has_value(many, common[count] = value_at(few, position));
    if (count)
        x->values = list_of(common, count);
    else
        encoder->is_impossible = true;
}

static int ascending(const void *a, const void *b) {
    return order_of(*(const int64_t *)a, *(const int64_t *)b);
}

/* Narrow each of these variables. The values may come in any order, and more than once. They are
 * sorted in place. */
void keep_listed(Encoder *encoder, const int *variables, int variable_count, Numbers values) {
    spend(encoder, values.size + variable_count);
    sort(values, ascending);
    int count = 0;
    for_each(value, values)
        if (!count || *value != values.items[count - 1]) values.items[count++] = *value;
    if (!count) {
        encoder->is_impossible |= variable_count > 0;
        return;
    }
    Domain allowed = list_of(new_copy(encoder->arena, values.items, count), count);
    for (int i = 0; i < variable_count; i++)
        keep_only(encoder, integer(encoder, variables[i]), allowed);
}

/* The values of `sign` times a variable, plus `offset`. */
static Domain mapped(Encoder *encoder, Domain values, int sign, int64_t offset) {
    if (sign > 0 && !offset) return values;
    Domain image = {offset + (sign > 0 ? values.least : -values.most),
                    offset + (sign > 0 ? values.most : -values.least), values.size, NULL,
                    has_gaps(values) ? values.step : 1};
    if (!values.listed || !has_gaps(values)) return image;
    spend(encoder, values.size);
    int64_t *listed = new_array(encoder->arena, int64_t, values.size);
    for (int64_t i = 0; i < values.size; i++)
        listed[i] = offset + sign * values.listed[sign > 0 ? i : values.size - 1 - i];
    return list_of(listed, values.size);
}

/* Make an integer point straight at the last original of its chain. */
static void shorten_chain(Integer *x) {
    while (x->original && x->original->original) {
        const Integer *next = x->original;
        x->offset += x->sign * next->offset;
        x->sign *= next->sign;
        x->original = next->original;
    }
}

/* The same link between the originals of its two integers. */
static Link between_originals(Link link) {
    const Integer *x = link.x, *y = link.y;
    shorten_chain(link.x), shorten_chain(link.y);
    if (y->original)
        link =
            (Link){link.x, link.sign * y->sign, y->original, link.offset + link.sign * y->offset};
    if (x->original)
        link =
            (Link){x->original, link.sign * x->sign, link.y, x->sign * (link.offset - x->offset)};
    return link;
}

bool is_united(Link link) {
    link = between_originals(link);
    return link.x == link.y && link.sign > 0 && !link.offset;
}

/* Make one original an alias of the other, unless they are one already or that would cost much. */
void unite(Encoder *encoder, Link link) {
    link = between_originals(link);
    Link reverse = {link.y, link.sign, link.x, -link.sign * link.offset};
    Integer *x = link.x, *y = link.y;
    if (x == y || magnitude(link.offset) > INT32_MAX ||
        (has_gaps(x->values) && has_gaps(y->values) &&
         min(x->values.size, y->values.size) > MOST_VALUES_TO_LIST))
        return;
    if (x->aliases > y->aliases) return unite(encoder, reverse);
    keep_only(encoder, y, mapped(encoder, x->values, reverse.sign, reverse.offset));
    x->original = y, x->sign = link.sign, x->offset = link.offset;
    y->aliases += x->aliases + 1;
}

/* Give each alias the values that its original is left with. */
void settle_aliases(Encoder *encoder) {
    for_each(each, encoder->formula->integers) {
        Integer *x = *each;
        shorten_chain(x);
        if (x->original) x->original->is_index |= x->is_index;
        if (x->original) x->values = mapped(encoder, x->original->values, x->sign, x->offset);
    }
}

Integer *new_negation(Encoder *encoder, Integer *x) {
    Integer *alias = new_integer(encoder, mapped(encoder, x->values, -1, 0));
    alias->original = x, alias->sign = -1;
    shorten_chain(alias);
    return alias;
}
