/* A value may occur only after the one before it in the order has. A Boolean for each value and
 * place says that the value has been seen by then. */
#include "../encoding/encoding.h"

typedef struct {
    Ints variables;
    Numbers order;
} Precedence;

static void post(Encoder *encoder, const void *constraint) {
    const Precedence *precedence = constraint;
    for (int i = 1; i < precedence->order.size; i++) {
        Literal unseen = ALWAYS;
        for_each(variable, precedence->variables) {
            Integer *x = integer(encoder, *variable);
            clause_of(encoder, negation(unseen),
                      negation(equals(encoder, x, precedence->order.items[i])));
            unseen = all_of(
                encoder,
                LITERALS(unseen, negation(equals(encoder, x, precedence->order.items[i - 1]))));
        }
    }
}

const Kind PRECEDENCE = {
    .layout = {"Precedence",
               sizeof(Precedence),
               {FIELD(Precedence, variables, VARIABLES), FIELD(Precedence, order, NUMBERS)}},
    .is_plain = always_plain,
    .post = post,
};
