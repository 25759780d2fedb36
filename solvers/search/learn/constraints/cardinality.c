/* How often each value is taken, as a sum for each value and two more for the counts together. */
#include "../encoding/encoding.h"
#include "../relaxation/program.h"

typedef struct {
    Ints variables;
    Numbers values;
    Ints least, most;
    bool closed;
} Cardinality;

static void narrow(Encoder *encoder, const void *constraint) {
    const Cardinality *counts = constraint;
    if (!counts->closed) return;
    Numbers values = counts->values;
    values.items = new_copy(encoder->scratch, values.items, values.size);
    keep_listed(encoder, counts->variables.items, counts->variables.size, values);
}

static void post(Encoder *encoder, const void *constraint) {
    const Cardinality *counts = constraint;
    Sum all_least = {0}, all_most = {0};
    Lookup seen = {0};
    int64_t covered = 0, pairs = 0; /* of a variable and a value: those that are counted, and all */
    for_each(variable, counts->variables)
        pairs += min(integer(encoder, *variable)->values.size, INT32_MAX);
    for (int i = 0; i < counts->values.size; i++) {
        Integer *least = integer(encoder, counts->least.items[i]),
                *most = integer(encoder, counts->most.items[i]);
        Sum count = {0};
        spend(encoder, counts->variables.size);
        for_each(variable, counts->variables)
            add_literal_term(encoder, &count, 1,
                             equals(encoder, integer(encoder, *variable), counts->values.items[i]));
        require_between(encoder, count, least, most);
        int *is_seen = look_up(encoder->scratch, &seen, counts->values.items[i], 0);
        if (*is_seen != UNMADE) continue;
        *is_seen = true;
        for_each(variable, counts->variables)
            covered += has_value(integer(encoder, *variable)->values, counts->values.items[i]);
        add_term(encoder, &all_least, 1, least);
        add_term(encoder, &all_most, 1, most);
    }
    require_at_most(encoder, all_least, counts->variables.size, ALWAYS);
    if (covered == pairs) require_at_least(encoder, all_most, counts->variables.size, ALWAYS);
}

static void relax(Relaxer *relaxer, const void *constraint) {
    const Cardinality *counts = constraint;
    for (int i = 0; i < counts->values.size; i++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            for_each(variable, counts->variables)
                relax_value(relaxer, sign, *variable, counts->values.items[i]);
            relax_variable(relaxer, -sign, (sign > 0 ? counts->least : counts->most).items[i]);
            end_row(relaxer, 0, NO_LIMIT);
        }
    }
}

const Kind CARDINALITY = {
    .layout = {"Cardinality",
               sizeof(Cardinality),
               {FIELD(Cardinality, variables, VARIABLES), FIELD(Cardinality, values, NUMBERS),
                FIELD(Cardinality, least, VARIABLES), FIELD(Cardinality, most, VARIABLES),
                FIELD(Cardinality, closed, A_TRUTH)}},
    .narrow = narrow,
    .post = post,
    .relax = relax,
};
