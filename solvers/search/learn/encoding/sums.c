/* A weighted sum with a limit gets the cheapest form that says the same: a clause, a group, a
 * difference, or else the propagator of slack. */
#include "encoding.h"

static void count_in(Encoder *encoder, Sum *sum, int64_t weight, int64_t furthest) {
    int64_t product;
    if (__builtin_mul_overflow(magnitude(weight), furthest, &product) ||
        product > LARGEST_NUMBER - sum->reach)
        too_large(encoder->arena, NUMBER_TOO_LARGE);
    sum->reach += product;
}

/* Each term has a literal that is not negated, so that those of one Boolean can be added up. */
static void push_literal(Encoder *encoder, Sum *sum, int64_t weight, Literal literal) {
    if (literal == ALWAYS || (literal != NEVER && literal & 1)) sum->constant += weight;
    if (literal != ALWAYS && literal != NEVER)
        push(encoder->scratch, sum->terms,
             (Term){literal & 1 ? -weight : weight, NULL, literal & ~1});
}

void add_literal_term(Encoder *encoder, Sum *sum, int64_t weight, Literal literal) {
    count_in(encoder, sum, weight, 1);
    push_literal(encoder, sum, weight, literal);
}

void add_term(Encoder *encoder, Sum *sum, int64_t weight, Integer *x) {
    Domain values = x->values;
    count_in(encoder, sum, weight, max(-values.least, values.most));
    bool is_reversed = x->original && x->sign < 0 && values.size > 2;
    sum->constant += weight * (is_reversed ? values.most : values.least);
    if (values.size == 2) {
        push_literal(encoder, sum, weight * (values.most - values.least), equals_at(encoder, x, 1));
    } else if (values.size > 2) {
        view_for(encoder, x);
        push(encoder->scratch, sum->terms,
             (Term){is_reversed ? -weight : weight, x->original ? x->original : x, UNMADE});
    }
}

static int64_t key_of(const Term *term) { return term->x ? -term->x->side : term->literal; }
static int by_variable(const void *a, const void *b) { return order_of(key_of(a), key_of(b)); }

static int64_t width_of(const Term *term) {
    return term->x ? term->x->values.most - term->x->values.least : 1;
}

/* A copy of `sign` times the sum, in which each variable stands once and each literal has a
 * positive weight. Its constant is the least that it can be. The integers come first. */
static Sum tidied(Encoder *encoder, Sum sum, int sign) {
    Sum tidy = {.constant = sign * sum.constant};
    spend(encoder, sum.terms.size);
    sort(sum.terms, by_variable);
    for (int i = 0; i < sum.terms.size;) {
        Term term = sum.terms.items[i];
        for (term.weight = 0; i < sum.terms.size && key_of(&sum.terms.items[i]) == key_of(&term);
             i++)
            term.weight += sign * sum.terms.items[i].weight;
        if (term.weight < 0) tidy.constant += term.weight * width_of(&term);
        if (term.weight < 0 && !term.x) term = (Term){-term.weight, NULL, negation(term.literal)};
        tidy.reach += magnitude(term.weight) * width_of(&term);
        if (term.weight) push(encoder->scratch, tidy.terms, term);
    }
    return tidy;
}

/* "The term is at most so far above the least that it can be." */
static Literal within(Encoder *encoder, Term term, int64_t slack) {
    if (slack < 0) return NEVER;
    int64_t steps = min(slack / magnitude(term.weight), width_of(&term));
    if (!term.x) return steps ? ALWAYS : negation(term.literal);
    return term.weight > 0 ? at_most(encoder, term.x, term.x->values.least + steps)
                           : at_least(encoder, term.x, term.x->values.most - steps);
}

/* A view of how many steps the term is above the least that it can be. */
static View steps_of(Term term) {
    return term.weight > 0 ? (View){term.x->side, 0} : (View){term.x->side ^ 1, width_of(&term)};
}

static int64_t lightest(Sum sum) {
    int64_t weight = INT64_MAX;
    for_each(term, sum.terms) weight = min(weight, term->weight);
    return weight;
}

static Literals literals_of(Encoder *encoder, Sum sum, bool are_negated) {
    Literals literals = {0};
    for_each(term, sum.terms) push(encoder->scratch, literals, term->literal ^ are_negated);
    return literals;
}

static bool allows_just_any_one(Sum tidy, int64_t slack) {
    for_each(term, tidy.terms)
        if (term->x || term->weight > slack || term->weight <= slack - term->weight) return false;
    return tidy.terms.size > 2;
}

static void require_slack(Encoder *encoder, Sum tidy, int64_t slack, Literal condition) {
    const Term *terms = tidy.terms.items;
    int size = tidy.terms.size;
    Literal excused = negation(condition);
    if (slack >= tidy.reach || condition == NEVER) return;
    if (slack < 0) return clause_of(encoder, excused);
    if (size == 1) return clause_of(encoder, excused, within(encoder, terms[0], slack));
    if (size == 2 && !terms[1].x) {
        clause_of(encoder, excused, within(encoder, terms[0], slack));
        clause_of(encoder, excused, negation(terms[1].literal),
                  within(encoder, terms[0], slack - terms[1].weight));
    } else if (size == 2 && magnitude(terms[0].weight) == magnitude(terms[1].weight)) {
        View rest = shifted(negated(steps_of(terms[1])), slack / magnitude(terms[0].weight));
        require_order(encoder, steps_of(terms[0]), rest, condition);
    } else if (!terms[0].x && slack >= tidy.reach - lightest(tidy)) {
        Literals clause = literals_of(encoder, tidy, true);
        push(encoder->scratch, clause, excused);
        add_clause(encoder, clause.items, clause.size);
    } else if (condition == ALWAYS && allows_just_any_one(tidy, slack)) {
        add_group(encoder, literals_of(encoder, tidy, false).items, size, false);
    } else {
        add_slack(encoder, terms, size, slack, condition);
    }
}

void require_at_most(Encoder *encoder, Sum sum, int64_t total, Literal condition) {
    Sum tidy = tidied(encoder, sum, 1);
    require_slack(encoder, tidy, total - tidy.constant, condition);
}

void require_at_least(Encoder *encoder, Sum sum, int64_t total, Literal condition) {
    Sum tidy = tidied(encoder, sum, -1);
    require_slack(encoder, tidy, -total - tidy.constant, condition);
}

static bool needs_exactly_one(Sum tidy, int64_t slack) {
    return allows_just_any_one(tidy, slack) && lightest(tidy) == slack;
}

void require_equal(Encoder *encoder, Sum sum, int64_t total, Literal condition) {
    Sum ways[] = {tidied(encoder, sum, 1), tidied(encoder, sum, -1)};
    int64_t slacks[] = {total - ways[0].constant, -total - ways[1].constant};
    for (int way = 0; way < 2; way++)
        if (condition == ALWAYS && needs_exactly_one(ways[way], slacks[way]))
            return add_group(encoder, literals_of(encoder, ways[way], false).items,
                             ways[way].terms.size, true);
    for (int way = 0; way < 2; way++) require_slack(encoder, ways[way], slacks[way], condition);
}

static Sum less(Encoder *encoder, Sum sum, Integer *x) {
    sum.terms.capacity = sum.terms.size; /* So the terms are copied, and not added to. */
    add_term(encoder, &sum, -1, x);
    return sum;
}

void require_between(Encoder *encoder, Sum sum, Integer *least, Integer *most) {
    if (least == most ||
        (is_fixed(least) && is_fixed(most) && least->values.least == most->values.least))
        return require_equal(encoder, less(encoder, sum, most), 0, ALWAYS);
    require_at_least(encoder, less(encoder, sum, least), 0, ALWAYS);
    require_at_most(encoder, less(encoder, sum, most), 0, ALWAYS);
}
