/* The size of a variable, without its sign, is the greater of the variable and its negation. */
#include "../encoding/arithmetic.h"
#include "../relaxation/program.h"

typedef struct {
    int result, variable;
} Absolute;

static void require_size(Encoder *encoder, Integer *result, Integer *x) {
    View size = view_for(encoder, result);
    View both[] = {view_for(encoder, x), negated(view_for(encoder, x))};
    require_order(encoder, both[0], size, ALWAYS);
    require_order(encoder, both[1], size, ALWAYS);
    require_one_to_reach(encoder, size, (Views){both, 2, 2}, NULL);
}

Integer *size_of(Encoder *encoder, Integer *x) {
    if (x->values.least >= 0) return x;
    if (x->values.most <= 0) return new_negation(encoder, x);
    Integer *size = new_integer(encoder, range_of(0, max(-x->values.least, x->values.most)));
    require_size(encoder, size, x);
    return size;
}

static void narrow(Encoder *encoder, const void *constraint) {
    keep_between(encoder, integer(encoder, ((const Absolute *)constraint)->result), 0,
                 LARGEST_NUMBER);
}

static void post(Encoder *encoder, const void *constraint) {
    const Absolute *absolute = constraint;
    require_size(encoder, integer(encoder, absolute->result), integer(encoder, absolute->variable));
}

static void relax(Relaxer *relaxer, const void *constraint) {
    const Absolute *absolute = constraint;
    for (int sign = -1; sign <= 1; sign += 2) {
        relax_variable(relaxer, 1, absolute->result);
        relax_variable(relaxer, sign, absolute->variable);
        end_row(relaxer, 0, NO_LIMIT);
    }
}

const Kind ABSOLUTE = {
    .layout = {"Absolute",
               sizeof(Absolute),
               {FIELD(Absolute, result, A_VARIABLE), FIELD(Absolute, variable, A_VARIABLE)}},
    .narrow = narrow,
    .post = post,
    .relax = relax,
};
