/* A product of few values is a table. Any other is propagated on the bounds of the sizes of its
 * variables, and its sign is left to clauses. */
#include "../encoding/arithmetic.h"

typedef struct {
    int result, left, right;
} Product;

/* None of the three is negative. */
typedef struct {
    Propagator propagator;
    View result, factors[2];
} Multiplying;

enum { RAISE_RESULT, LOWER_RESULT, RAISE_FACTOR, LOWER_FACTOR };

/* A product that no variable can reach is cut down to another such number. */
static int64_t times(int64_t a, int64_t b) {
    __int128 product = (__int128)a * b, limit = LARGEST_NUMBER + 1;
    return (int64_t)(product > limit ? limit : product < -limit ? -limit : product);
}

static bool propagate_product(Engine *engine, void *self) {
    const Multiplying *product = self;
    View result = product->result, a = product->factors[0], b = product->factors[1];
    if (!infer_at_least(engine, result, times(lowest(engine, a), lowest(engine, b)),
                        (Note){.rule = RAISE_RESULT}) ||
        !infer_at_most(engine, result, times(highest(engine, a), highest(engine, b)),
                       (Note){.rule = LOWER_RESULT}))
        return false;
    for (int i = 0; i < 2; i++) {
        View factor = product->factors[i], other = product->factors[1 - i];
        int64_t low = lowest(engine, other), high = highest(engine, other);
        if (high && !infer_at_least(engine, factor, (lowest(engine, result) + high - 1) / high,
                                    (Note){RAISE_FACTOR, i, high}))
            return false;
        if (low && !infer_at_most(engine, factor, highest(engine, result) / low,
                                  (Note){LOWER_FACTOR, i, low}))
            return false;
    }
    return true;
}

/* Each rule blames one bound as it was, and asks no more of the other than it must. */
static void explain(Engine *engine, void *self, Note note, int64_t bound) {
    const Multiplying *product = self;
    View factor = product->factors[note.item], other = product->factors[1 - note.item];
    switch (note.rule) {
    case RAISE_RESULT: {
        int64_t low = lowest_then(engine, other);
        blame_at_least(engine, other, low);
        return blame_at_least(engine, factor, (bound + low - 1) / low);
    }
    case LOWER_RESULT: {
        int64_t high = highest_then(engine, other);
        if (!highest_then(engine, factor)) return blame_at_most(engine, factor, 0);
        if (high) blame_at_most(engine, factor, -bound / high);
        return blame_at_most(engine, other, high);
    }
    case RAISE_FACTOR:
        blame_at_most(engine, other, note.number);
        return blame_at_least(engine, product->result, times(bound - 1, note.number) + 1);
    case LOWER_FACTOR:
        blame_at_least(engine, other, note.number);
        return blame_at_most(engine, product->result, times(1 - bound, note.number) - 1);
    }
}

void require_sign_of_product(Encoder *encoder, Integer *result, Integer *left, Integer *right) {
    Literal not_below = at_least(encoder, result, 0), not_above = at_most(encoder, result, 0);
    if (not_below == ALWAYS && left->values.least >= 0 && right->values.least >= 0) return;
    Literal lefts[] = {at_least(encoder, left, 0), at_most(encoder, left, 0)};
    Literal rights[] = {at_least(encoder, right, 0), at_most(encoder, right, 0)};
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            clause_of(encoder, negation(lefts[i]), negation(rights[j]),
                      i == j ? not_below : not_above);
}

void require_product(Encoder *encoder, Integer *result, Integer *left, Integer *right) {
    if (is_fixed(left) || is_fixed(right)) {
        Sum sum = {0};
        add_term(encoder, &sum, (is_fixed(left) ? left : right)->values.least,
                 is_fixed(left) ? right : left);
        add_term(encoder, &sum, -1, result);
        return require_equal(encoder, sum, 0, ALWAYS);
    }
    if (add_function_table(encoder, result, left, right, times)) return;
    require_sign_of_product(encoder, result, left, right);
    View views[] = {view_for(encoder, size_of(encoder, result)),
                    view_for(encoder, size_of(encoder, left)),
                    view_for(encoder, size_of(encoder, right))};
    Multiplying *product =
        new_propagator(encoder, Multiplying, NULL, propagate_product, explain, .cost = CHEAP);
    product->result = views[0], product->factors[0] = views[1], product->factors[1] = views[2];
    for (int i = 0; i < 3; i++) wake_when_narrowed(encoder, product, views[i], 0);
}

static void narrow(Encoder *encoder, const void *constraint) {
    const Product *product = constraint;
    Domain a = integer(encoder, product->left)->values,
           b = integer(encoder, product->right)->values;
    int64_t corners[] = {times(a.least, b.least), times(a.least, b.most), times(a.most, b.least),
                         times(a.most, b.most)};
    int64_t least = min(min(corners[0], corners[1]), min(corners[2], corners[3]));
    int64_t most = max(max(corners[0], corners[1]), max(corners[2], corners[3]));
    if (product->left == product->right) least = max(least, 0);
    keep_between(encoder, integer(encoder, product->result), least, most);
}

static void post(Encoder *encoder, const void *constraint) {
    const Product *product = constraint;
    require_product(encoder, integer(encoder, product->result), integer(encoder, product->left),
                    integer(encoder, product->right));
}

const Kind PRODUCT = {
    .layout = {"Product",
               sizeof(Product),
               {FIELD(Product, result, A_VARIABLE), FIELD(Product, left, A_VARIABLE),
                FIELD(Product, right, A_VARIABLE)}},
    .narrow = narrow,
    .post = post,
};
