/* A linear constraint gets the strongest form that its size allows: clauses for one or two
 * variables, a table for an equation with few solutions, and else a sum of bounds. */
#include "../encoding/linear.h"
#include "../relaxation/program.h"

enum { MOST_ROWS = 256, MOST_STEPS = 4096, WIDEST_TABLE = 8 };

static int64_t least_term(const Integer *x, int64_t weight) {
    return weight * (weight > 0 ? x->values.least : x->values.most);
}

static int64_t most_term(const Integer *x, int64_t weight) {
    return weight * (weight > 0 ? x->values.most : x->values.least);
}

static void check_for_overflow(Encoder *encoder, const Linear *linear) {
    int64_t reach = magnitude(linear->total), term;
    for (int i = 0; i < linear->size; i++) {
        const Integer *x = integer(encoder, linear->variables[i]);
        int64_t furthest = max(-x->values.least, x->values.most);
        if (__builtin_mul_overflow(magnitude(linear->weights[i]), furthest, &term) ||
            __builtin_add_overflow(reach, term, &reach) || reach > LARGEST_NUMBER)
            too_large(encoder->arena, NUMBER_TOO_LARGE);
    }
}

/* A copy in which the fixed variables have gone into the total. */
static Linear without_constants(Encoder *encoder, const Linear *linear) {
    Linear open = *linear;
    open.variables = new_array(encoder->scratch, int, linear->size);
    open.weights = new_array(encoder->scratch, int64_t, linear->size);
    open.size = 0;
    for (int i = 0; i < linear->size; i++) {
        const Integer *x = integer(encoder, linear->variables[i]);
        if (is_fixed(x)) {
            open.total -= linear->weights[i] * x->values.least;
        } else if (linear->weights[i]) {
            open.variables[open.size] = linear->variables[i];
            open.weights[open.size++] = linear->weights[i];
        }
    }
    return open;
}

/* If the conditions hold, so does one of two literals. */
static void require_either(Encoder *encoder, const Linear *linear, Literal either, Literal other) {
    if (either == ALWAYS || other == ALWAYS) return;
    int size = linear->conditions.size;
    Literal *clause = new_array(encoder->scratch, Literal, size + 2);
    for (int i = 0; i < size; i++) clause[i] = negation(linear->conditions.items[i]);
    clause[size] = either, clause[size + 1] = other;
    add_clause(encoder, clause, size + 2);
}

/* The literal that says that one term stands in the constraint's relation to `rest`. */
static Literal term_literal(Encoder *encoder, const Linear *linear, int term, int64_t rest) {
    Integer *x = integer(encoder, linear->variables[term]);
    int64_t weight = linear->weights[term];
    if (linear->relation == AT_MOST)
        return weight > 0 ? at_most(encoder, x, floor_divide(rest, weight))
                          : negation(at_most(encoder, x, -floor_divide(rest, -weight) - 1));
    Literal equal = rest % weight ? NEVER : equals(encoder, x, rest / weight);
    return linear->relation == EQUAL ? equal : negation(equal);
}

/* For each value of one of two variables, say what follows for the other. */
static void add_pair(Encoder *encoder, const Linear *linear, int known) {
    Integer *x = integer(encoder, linear->variables[known]);
    int64_t weight = linear->weights[known];
    for (int position = 0; position < x->values.size; position++) {
        int64_t value = value_at(x->values, position);
        Literal follows = term_literal(encoder, linear, 1 - known, linear->total - weight * value);
        if (follows == ALWAYS) continue;
        Literal escapes = linear->relation != AT_MOST ? negation(equals_at(encoder, x, position))
                          : weight > 0                ? at_most(encoder, x, value - 1)
                                                      : negation(at_most(encoder, x, value));
        require_either(encoder, linear, escapes, follows);
    }
}

/* Lists the solutions of an equation, leaving out those that an all-different forbids. */
typedef struct {
    const Linear *linear;
    Integer *integers[WIDEST_TABLE];
    int64_t least[WIDEST_TABLE + 1], most[WIDEST_TABLE + 1]; /* of the terms from here on */
    unsigned rivals[WIDEST_TABLE]; /* the earlier variables that this one must differ from */
    int row[WIDEST_TABLE], rows[MOST_ROWS * WIDEST_TABLE], count, steps;
} Listing;

/* Return false if there are too many solutions, or if they take too long to find. */
static bool list_from(Listing *listing, int term, int64_t rest) {
    int width = listing->linear->size;
    if (term == width) {
        if (listing->count == MOST_ROWS) return false;
        memcpy(listing->rows + listing->count++ * width, listing->row, width * sizeof(int));
        return true;
    }
    const Integer *x = listing->integers[term];
    if ((listing->steps += x->values.size) > MOST_STEPS) return false;
    for (int position = 0; position < x->values.size; position++) {
        int64_t value = value_at(x->values, position),
                left = rest - listing->linear->weights[term] * value;
        bool fits = left >= listing->least[term + 1] && left <= listing->most[term + 1];
        for (unsigned rivals = listing->rivals[term]; fits && rivals; rivals &= rivals - 1) {
            int rival = __builtin_ctz(rivals);
            fits = value_at(listing->integers[rival]->values, listing->row[rival]) != value;
        }
        listing->row[term] = position;
        if (fits && !list_from(listing, term + 1, left)) return false;
    }
    return true;
}

static bool add_as_table(Encoder *encoder, const Linear *linear) {
    if (linear->size > WIDEST_TABLE) return false;
    Listing listing;
    listing.linear = linear;
    listing.count = listing.steps = 0;
    listing.least[linear->size] = listing.most[linear->size] = 0;
    for (int i = linear->size - 1; i >= 0; i--) {
        const Integer *x = listing.integers[i] = integer(encoder, linear->variables[i]);
        if (!is_narrow(x)) return false;
        listing.least[i] = listing.least[i + 1] + least_term(x, linear->weights[i]);
        listing.most[i] = listing.most[i + 1] + most_term(x, linear->weights[i]);
        listing.rivals[i] = 0;
        for (int j = 0; j < i; j++)
            listing.rivals[i] |= must_differ(encoder, linear->variables[i], linear->variables[j])
                                 << j;
    }
    if (!list_from(&listing, 0, linear->total)) return false;
    add_rows(encoder, listing.integers, linear->size, listing.rows, listing.count);
    return true;
}

static void add_by_bounds(Encoder *encoder, const Linear *linear) {
    Sum sum = {0};
    for (int i = 0; i < linear->size; i++)
        add_term(encoder, &sum, linear->weights[i], integer(encoder, linear->variables[i]));
    if (linear->relation == NOT_EQUAL) {
        Literal is_below = new_booleans(encoder, 1), is_above = negation(is_below);
        if (linear->conditions.size) is_above = new_booleans(encoder, 1);
        require_either(encoder, linear, is_below, is_above);
        require_at_most(encoder, sum, linear->total - 1, is_below);
        require_at_least(encoder, sum, linear->total + 1, is_above);
        return;
    }
    Literal condition = all_of(encoder, linear->conditions.items, linear->conditions.size);
    (linear->relation == EQUAL ? require_equal : require_at_most)(encoder, sum, linear->total,
                                                                  condition);
}

/* Two variables are tied value by value if the one with fewer values has at most this many. */
static int64_t most_values_to_pair(Relation relation, int64_t other_size) {
    if (relation == NOT_EQUAL) return 16 * LARGEST_GROUP;
    return relation == EQUAL && other_size <= LARGEST_GROUP ? LARGEST_GROUP : 2;
}

static bool add_as_pair(Encoder *encoder, const Linear *linear, int64_t most_values) {
    int64_t sizes[] = {integer(encoder, linear->variables[0])->values.size,
                       integer(encoder, linear->variables[1])->values.size};
    int fewer = sizes[1] < sizes[0];
    if (sizes[fewer] > min(most_values, most_values_to_pair(linear->relation, sizes[!fewer])))
        return false;
    add_pair(encoder, linear, fewer);
    if (linear->relation == EQUAL && sizes[!fewer] <= LARGEST_GROUP)
        add_pair(encoder, linear, !fewer);
    return true;
}

/* Each variable must stand in it once. */
void add_linear(Encoder *encoder, Linear stated) {
    check_for_overflow(encoder, &stated);
    for_each(condition, stated.conditions)
        if (*condition == NEVER) return;
    Linear linear = without_constants(encoder, &stated);
    bool is_equation = linear.relation == EQUAL && !linear.conditions.size;
    if (linear.size == 0) {
        bool holds = linear.relation == AT_MOST ? 0 <= linear.total
                                                : (linear.total == 0) == (linear.relation == EQUAL);
        return require_either(encoder, &linear, holds ? ALWAYS : NEVER, NEVER);
    }
    if (linear.size == 1)
        return require_either(encoder, &linear, term_literal(encoder, &linear, 0, linear.total),
                              NEVER);
    if (linear.size == 2 && add_as_pair(encoder, &linear, 2)) return;
    if (is_equation && linear.size > 2 && add_as_digits(encoder, &linear)) return;
    if (is_equation && linear.size <= SHORT_EQUATION && add_as_table(encoder, &linear)) return;
    if (linear.size == 2 && add_as_pair(encoder, &linear, INT64_MAX)) return;
    if (gather_distinct_parts(encoder, &linear)) return add_linear(encoder, linear);
    if (!(is_equation && add_as_table(encoder, &linear))) add_by_bounds(encoder, &linear);
}

/* If the constraint has the form of a link, return that. Otherwise the link's `x` is NULL. */
static Link link_of(const Encoder *encoder, const StatedLinear *stated) {
    if (stated->relation != EQUAL || stated->only_if.size || stated->variables.size != 2)
        return (Link){0};
    const int64_t *weights = stated->weights.items;
    if (magnitude(weights[0]) != magnitude(weights[1]) || stated->total % weights[0])
        return (Link){0};
    return (Link){integer(encoder, stated->variables.items[0]), weights[0] == weights[1] ? -1 : 1,
                  integer(encoder, stated->variables.items[1]), stated->total / weights[0]};
}

void unite_linked_variables(Encoder *encoder) {
    const Constraints *all = constraints_of(encoder->problem, &LINEAR);
    for (int i = 0; i < all->size && !encoder->is_impossible; i++) {
        Link link = link_of(encoder, (const StatedLinear *)all->bytes + i);
        if (link.x) unite(encoder, link);
    }
}

/* It is, if it has one variable that is not fixed, or two of which one has two values. */
static bool is_plain(const Encoder *encoder, const void *constraint) {
    int open = 0, tiny = 0;
    for_each(variable, ((const StatedLinear *)constraint)->variables) {
        int64_t size = integer(encoder, *variable)->values.size;
        if ((open += size > 1) > 2) return false;
        tiny += size == 2;
    }
    return open < 2 || tiny;
}

static void post(Encoder *encoder, const void *constraint) {
    const StatedLinear *stated = constraint;
    Link link = link_of(encoder, stated);
    if (link.x && is_united(link)) return;
    Linear linear = {.variables = stated->variables.items,
                     .weights = stated->weights.items,
                     .size = stated->variables.size,
                     .relation = stated->relation,
                     .total = stated->total};
    for_each(each, stated->only_if) {
        Literal condition = literal_for(encoder, *each);
        if (condition != ALWAYS) push(encoder->scratch, linear.conditions, condition);
    }
    add_linear(encoder, linear);
}

static void relax(Relaxer *relaxer, const void *constraint) {
    const StatedLinear *linear = constraint;
    if (linear->relation == NOT_EQUAL || linear->only_if.size) return;
    for (int i = 0; i < linear->variables.size; i++)
        relax_variable(relaxer, linear->weights.items[i], linear->variables.items[i]);
    end_row(relaxer, linear->relation == EQUAL ? linear->total : -NO_LIMIT, linear->total);
}

const Kind LINEAR = {
    .layout = {"Linear",
               sizeof(StatedLinear),
               {FIELD(StatedLinear, variables, VARIABLES), FIELD(StatedLinear, weights, NUMBERS),
                FIELD(StatedLinear, relation, A_WORD, {"==", "<=", "!="}),
                FIELD(StatedLinear, total, A_NUMBER), FIELD(StatedLinear, only_if, CONDITIONS)}},
    .is_plain = is_plain,
    .post = post,
    .relax = relax,
};
