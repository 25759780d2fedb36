/* One list comes before another. A Boolean for each place says that the lists are still tied there.
 * While they are, the first is at most the second, and it is less unless they stay tied. */
#include "../encoding/encoding.h"

typedef struct {
    Ints first, second;
    bool or_equal;
} LexLess;

static void post(Encoder *encoder, const void *constraint) {
    const LexLess *order = constraint;
    Literal tied = ALWAYS;
    for (int i = 0; i < order->first.size; i++) {
        Sum difference = {0};
        add_term(encoder, &difference, 1, integer(encoder, order->first.items[i]));
        add_term(encoder, &difference, -1, integer(encoder, order->second.items[i]));
        Literal still_tied = new_booleans(encoder, 1);
        clause_of(encoder, negation(still_tied), tied);
        require_at_most(encoder, difference, 0, tied);
        require_at_least(encoder, difference, 0, still_tied);
        require_at_most(encoder, difference, -1,
                        all_of(encoder, LITERALS(tied, negation(still_tied))));
        tied = still_tied;
    }
    if (!order->or_equal) clause_of(encoder, negation(tied));
}

const Kind LEX_LESS = {
    .layout = {"LexLess",
               sizeof(LexLess),
               {FIELD(LexLess, first, VARIABLES), FIELD(LexLess, second, VARIABLES),
                FIELD(LexLess, or_equal, A_TRUTH)}},
    .post = post,
};
