/* No variable is above the result, and some variable reaches it. */
#include "../encoding/encoding.h"
#include "../relaxation/program.h"

typedef struct {
    int result;
    Ints variables;
} Max;

static void narrow(Encoder *encoder, const void *constraint) {
    const Max *greatest = constraint;
    Integer *result = integer(encoder, greatest->result);
    int64_t least = -LARGEST_NUMBER, most = -LARGEST_NUMBER;
    for_each(variable, greatest->variables) {
        Integer *x = integer(encoder, *variable);
        keep_between(encoder, x, -LARGEST_NUMBER, result->values.most);
        least = max(least, x->values.least), most = max(most, x->values.most);
    }
    keep_between(encoder, result, least, most);
}

static bool is_plain(const Encoder *encoder, const void *constraint) {
    return integer(encoder, ((const Max *)constraint)->result)->values.size <= 2;
}

static void post_as_clauses(Encoder *encoder, Integer *result, Ints variables) {
    Literal *clause = new_array(encoder->scratch, Literal, variables.size + 1);
    for (int position = 0; position < result->values.size; position++) {
        int64_t value = value_at(result->values, position);
        for (int i = 0; i < variables.size; i++) {
            Integer *x = integer(encoder, variables.items[i]);
            clause_of(encoder, at_least(encoder, result, value + 1), at_most(encoder, x, value));
            clause[i] = at_least(encoder, x, value);
        }
        clause[variables.size] = at_most(encoder, result, value - 1);
        add_clause(encoder, clause, variables.size + 1);
    }
}

static void post(Encoder *encoder, const void *constraint) {
    const Max *greatest = constraint;
    Integer *result = integer(encoder, greatest->result);
    if (is_plain(encoder, greatest)) return post_as_clauses(encoder, result, greatest->variables);
    Views rivals = {0};
    for_each(variable, greatest->variables) {
        Integer *x = integer(encoder, *variable);
        if (x->values.most < result->values.least) continue;
        push(encoder->scratch, rivals, view_for(encoder, x));
        require_order(encoder, view_of(x), view_for(encoder, result), ALWAYS);
    }
    require_one_to_reach(encoder, view_for(encoder, result), rivals, NULL);
}

static void relax(Relaxer *relaxer, const void *constraint) {
    const Max *greatest = constraint;
    for_each(variable, greatest->variables) {
        relax_variable(relaxer, 1, greatest->result);
        relax_variable(relaxer, -1, *variable);
        end_row(relaxer, 0, NO_LIMIT);
    }
}

const Kind MAX = {
    .layout = {"Max",
               sizeof(Max),
               {FIELD(Max, result, A_VARIABLE), FIELD(Max, variables, VARIABLES)}},
    .narrow = narrow,
    .is_plain = is_plain,
    .post = post,
    .relax = relax,
};
