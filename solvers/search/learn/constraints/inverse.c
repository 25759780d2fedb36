/* Each item of `there` is a place in `back`, whose item points back to it. */
#include "../encoding/encoding.h"

typedef struct {
    Ints there, back;
    int64_t there_first, back_first;
} Inverse;

static void narrow(Encoder *encoder, const void *constraint) {
    const Inverse *inverse = constraint;
    for_each(variable, inverse->there)
        keep_between(encoder, integer(encoder, *variable), inverse->back_first,
                     inverse->back_first + inverse->back.size - 1);
    for (int i = 0; inverse->there.size == inverse->back.size && i < inverse->back.size; i++)
        keep_between(encoder, integer(encoder, inverse->back.items[i]), inverse->there_first,
                     inverse->there_first + inverse->there.size - 1);
}

/* If the lists are equally long, every place in `back` is pointed to, so the link goes both ways.
 */
static void post(Encoder *encoder, const void *constraint) {
    const Inverse *inverse = constraint;
    if (inverse->there.size > inverse->back.size) return clause_of(encoder, NEVER);
    for (int i = 0; i < inverse->there.size; i++) {
        for (int j = 0; j < inverse->back.size; j++) {
            Literal forward =
                equals(encoder, integer(encoder, inverse->there.items[i]), inverse->back_first + j);
            Literal backward =
                equals(encoder, integer(encoder, inverse->back.items[j]), inverse->there_first + i);
            clause_of(encoder, negation(forward), backward);
            if (inverse->there.size == inverse->back.size)
                clause_of(encoder, forward, negation(backward));
        }
    }
}

const Kind INVERSE = {
    .layout = {"Inverse",
               sizeof(Inverse),
               {FIELD(Inverse, there, VARIABLES), FIELD(Inverse, back, VARIABLES),
                FIELD(Inverse, there_first, A_NUMBER), FIELD(Inverse, back_first, A_NUMBER)}},
    .narrow = narrow,
    .is_plain = always_plain,
    .post = post,
};
