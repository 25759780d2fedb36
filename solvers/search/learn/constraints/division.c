/* Division that rounds toward 0. Without their signs, the dividend is the quotient times the
 * divisor, plus a remainder that is less than the divisor. */
#include "../encoding/arithmetic.h"

typedef struct {
    int result, dividend, divisor;
} Division;

static int64_t quotient_of(int64_t a, int64_t b) { return b ? a / b : NO_VALUE; }
static int64_t remainder_of(int64_t a, int64_t b) { return b ? a % b : NO_VALUE; }

static void post(Encoder *encoder, const Division *division, bool is_quotient) {
    Integer *result = integer(encoder, division->result);
    Integer *dividend = integer(encoder, division->dividend),
            *divisor = integer(encoder, division->divisor);
    if (add_function_table(encoder, result, dividend, divisor,
                           is_quotient ? quotient_of : remainder_of))
        return;
    require_sign_of_product(encoder, result, dividend,
                            is_quotient ? divisor : new_integer(encoder, range_of(1, 1)));

    Integer *whole = size_of(encoder, dividend), *part = size_of(encoder, divisor);
    int64_t most = whole->values.most;
    Integer *quotient = is_quotient
                            ? size_of(encoder, result)
                            : new_integer(encoder, range_of(0, most / max(part->values.least, 1)));
    Integer *remainder =
        is_quotient ? new_integer(encoder, range_of(0, min(most, max(part->values.most - 1, 0))))
                    : size_of(encoder, result);
    require_order(encoder, shifted(view_for(encoder, remainder), 1), view_for(encoder, part),
                  ALWAYS);
    Integer *product = new_integer(encoder, range_of(0, most));
    require_product(encoder, product, quotient, part);
    Sum sum = {0};
    add_term(encoder, &sum, 1, product);
    add_term(encoder, &sum, 1, remainder);
    add_term(encoder, &sum, -1, whole);
    require_equal(encoder, sum, 0, ALWAYS);
}

static void post_quotient(Encoder *encoder, const void *division) { post(encoder, division, true); }
static void post_remainder(Encoder *encoder, const void *division) {
    post(encoder, division, false);
}

#define FIELDS                                                                   \
    {FIELD(Division, result, A_VARIABLE), FIELD(Division, dividend, A_VARIABLE), \
     FIELD(Division, divisor, A_VARIABLE)}

const Kind QUOTIENT = {
    .layout = {"Quotient", sizeof(Division), FIELDS},
    .post = post_quotient,
};
const Kind REMAINDER = {
    .layout = {"Remainder", sizeof(Division), FIELDS},
    .post = post_remainder,
};
