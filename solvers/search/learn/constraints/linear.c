/* A linear constraint gets the strongest form that its size allows: clauses for one or two
 * variables, a table for an equation with few solutions, and else the propagator of bounds. */
#include "../encoding/encoding.h"

enum { MOST_ROWS = 256, MOST_STEPS = 4096, WIDEST_TABLE = 8 };

static int64_t least_of(const Integer *x, int64_t weight) {
    return weight * x->values[weight > 0 ? 0 : x->size - 1];
}

static int64_t most_of(const Integer *x, int64_t weight) {
    return weight * x->values[weight > 0 ? x->size - 1 : 0];
}

static int64_t magnitude(int64_t number) { return number < 0 ? -number : number; }

static void check_for_overflow(Encoder *encoder, const Linear *linear) {
    int64_t reach = magnitude(linear->total), term;
    for (int i = 0; i < linear->size; i++) {
        const Integer *x = integer(encoder, linear->variables[i]);
        int64_t low = magnitude(x->values[0]), high = magnitude(x->values[x->size - 1]);
        if (__builtin_mul_overflow(magnitude(linear->weights[i]), low > high ? low : high, &term) ||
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
        if (x->size == 1) {
            open.total -= linear->weights[i] * x->values[0];
        } else if (linear->weights[i]) {
            open.variables[open.size] = linear->variables[i];
            open.weights[open.size++] = linear->weights[i];
        }
    }
    return open;
}

/* If the conditions hold, so does one of two literals. */
static void require(Encoder *encoder, const Linear *linear, Literal either, Literal other) {
    if (either == ALWAYS || other == ALWAYS) return;
    int size = linear->conditions.size;
    Literal *clause = new_array(encoder->scratch, Literal, size + 2);
    for (int i = 0; i < size; i++) clause[i] = negation(linear->conditions.items[i]);
    clause[size] = either, clause[size + 1] = other;
    add_clause(encoder, clause, size + 2);
}

static int64_t floor_divide(int64_t a, int64_t positive) {
    return a / positive - (a % positive < 0);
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
    for (int position = 0; position < x->size; position++) {
        int64_t value = x->values[position];
        Literal follows = term_literal(encoder, linear, 1 - known, linear->total - weight * value);
        if (follows == ALWAYS) continue;
        Literal escapes = linear->relation != AT_MOST ? negation(equals_at(encoder, x, position))
                          : weight > 0                ? at_most(encoder, x, value - 1)
                                                      : negation(at_most(encoder, x, value));
        require(encoder, linear, escapes, follows);
    }
}

/* Lists the solutions of an equation, leaving out those that an all-different forbids. */
typedef struct {
    const Linear *linear;
    const Integer *integers[WIDEST_TABLE];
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
    if ((listing->steps += x->size) > MOST_STEPS) return false;
    for (int position = 0; position < x->size; position++) {
        int64_t value = x->values[position], left = rest - listing->linear->weights[term] * value;
        bool fits = left >= listing->least[term + 1] && left <= listing->most[term + 1];
        for (unsigned rivals = listing->rivals[term]; fits && rivals; rivals &= rivals - 1) {
            int rival = __builtin_ctz(rivals);
            fits = listing->integers[rival]->values[listing->row[rival]] != value;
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
        if (x->size > LARGEST_GROUP) return false;
        listing.least[i] = listing.least[i + 1] + least_of(x, linear->weights[i]);
        listing.most[i] = listing.most[i + 1] + most_of(x, linear->weights[i]);
        listing.rivals[i] = 0;
        for (int j = 0; j < i; j++)
            listing.rivals[i] |= must_differ(encoder, linear->variables[i], linear->variables[j])
                                 << j;
    }
    if (!list_from(&listing, 0, linear->total)) return false;
    add_rows(encoder, linear->variables, linear->size, listing.rows, listing.count);
    return true;
}

/* Add "`sign` times the sum is at most `total`", under the conditions and one more. */
static void add_bound(Encoder *encoder, const Linear *linear, int sign, int64_t total,
                      Literal also) {
    Formula *formula = encoder->formula;
    Sum sum = {.size = linear->size, .total = total};
    sum.terms = new_array(encoder->arena, Term, linear->size);
    sum.conditions = new_array(encoder->arena, Literal, linear->conditions.size + 1);
    for_each(condition, linear->conditions) sum.conditions[sum.condition_count++] = *condition;
    if (also != ALWAYS) sum.conditions[sum.condition_count++] = also;
    spend(encoder, sum.size + sum.condition_count);
    for (int i = 0; i < linear->size; i++) {
        Integer *x = integer(encoder, linear->variables[i]);
        make_order(encoder, x);
        sum.terms[i] = (Term){sign * linear->weights[i], x};
        Ints *woken = sum.terms[i].weight > 0 ? &x->sums_on_low : &x->sums_on_high;
        push(encoder->arena, *woken, formula->sums.size);
    }
    push(encoder->arena, formula->sums, sum);
}

static void add_by_bounds(Encoder *encoder, const Linear *linear) {
    if (linear->relation == NOT_EQUAL) {
        Literal is_below = new_booleans(encoder, 1);
        add_bound(encoder, linear, 1, linear->total - 1, is_below);
        add_bound(encoder, linear, -1, -linear->total - 1, negation(is_below));
        return;
    }
    add_bound(encoder, linear, 1, linear->total, ALWAYS);
    if (linear->relation == EQUAL) add_bound(encoder, linear, -1, -linear->total, ALWAYS);
}

static bool is_small_pair(const Encoder *encoder, const Linear *linear) {
    int a = integer(encoder, linear->variables[0])->size;
    int b = integer(encoder, linear->variables[1])->size;
    if (linear->relation == NOT_EQUAL) return a <= 16 * LARGEST_GROUP;
    return a <= LARGEST_GROUP && b <= LARGEST_GROUP;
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
        require(encoder, &linear, holds ? ALWAYS : NEVER, NEVER);
    } else if (linear.size == 1) {
        require(encoder, &linear, term_literal(encoder, &linear, 0, linear.total), NEVER);
    } else if (is_equation && linear.size <= SHORT_EQUATION && add_as_table(encoder, &linear)) {
        return;
    } else if (linear.size == 2 && is_small_pair(encoder, &linear)) {
        add_pair(encoder, &linear, 0);
        if (linear.relation == EQUAL) add_pair(encoder, &linear, 1);
    } else if (gather_distinct_parts(encoder, &linear)) {
        add_linear(encoder, linear);
    } else if (!(is_equation && add_as_table(encoder, &linear))) {
        add_by_bounds(encoder, &linear);
    }
}

void add_linear_constraint(Encoder *encoder, const Constraint *constraint) {
    Linear linear = {.variables = constraint->variables,
                     .weights = (int64_t *)constraint->numbers,
                     .size = constraint->size,
                     .relation = constraint->relation,
                     .total = constraint->total};
    for (int i = 0; i < constraint->condition_count; i++) {
        Literal condition = literal_for(encoder, constraint->conditions[i]);
        if (condition != ALWAYS) push(encoder->scratch, linear.conditions, condition);
    }
    add_linear(encoder, linear);
}
