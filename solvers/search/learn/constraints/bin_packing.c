/* The load of each bin is a sum, and the loads add up to the weights. */
#include "../encoding/encoding.h"
#include "../relaxation/program.h"

typedef struct {
    Ints bins;
    Numbers weights;
    Ints least, most;
    int64_t first;
} BinPacking;

static void narrow(Encoder *encoder, const void *constraint) {
    const BinPacking *packing = constraint;
    for_each(variable, packing->bins)
        keep_between(encoder, integer(encoder, *variable), packing->first,
                     packing->first + packing->most.size - 1);
}

static void post(Encoder *encoder, const void *constraint) {
    const BinPacking *packing = constraint;
    Sum all_least = {0}, all_most = {0};
    for_each(weight, packing->weights) {
        add_literal_term(encoder, &all_least, -*weight, ALWAYS);
        add_literal_term(encoder, &all_most, -*weight, ALWAYS);
    }
    for (int bin = 0; bin < packing->most.size; bin++) {
        Integer *least = integer(encoder, packing->least.items[bin]),
                *most = integer(encoder, packing->most.items[bin]);
        Sum load = {0};
        spend(encoder, packing->bins.size);
        for (int i = 0; i < packing->bins.size; i++)
            add_literal_term(
                encoder, &load, packing->weights.items[i],
                equals(encoder, integer(encoder, packing->bins.items[i]), packing->first + bin));
        require_between(encoder, load, least, most);
        add_term(encoder, &all_least, 1, least);
        add_term(encoder, &all_most, 1, most);
    }
    require_at_most(encoder, all_least, 0, ALWAYS);
    require_at_least(encoder, all_most, 0, ALWAYS);
}

static void relax(Relaxer *relaxer, const void *constraint) {
    const BinPacking *packing = constraint;
    for (int bin = 0; bin < packing->most.size; bin++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            for (int i = 0; i < packing->bins.size; i++)
                relax_value(relaxer, sign * packing->weights.items[i], packing->bins.items[i],
                            packing->first + bin);
            relax_variable(relaxer, -sign, (sign > 0 ? packing->least : packing->most).items[bin]);
            end_row(relaxer, 0, NO_LIMIT);
        }
    }
}

const Kind BIN_PACKING = {
    .layout = {"BinPacking",
               sizeof(BinPacking),
               {FIELD(BinPacking, bins, VARIABLES), FIELD(BinPacking, weights, NUMBERS),
                FIELD(BinPacking, least, VARIABLES), FIELD(BinPacking, most, VARIABLES),
                FIELD(BinPacking, first, A_NUMBER)}},
    .narrow = narrow,
    .post = post,
    .relax = relax,
};
