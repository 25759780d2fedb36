/* Tasks share a resource. No height may be negative: a constraint that allows one is decomposed.
 *
 * Time-tabling enforces it. Tasks that are too tall to run side by side are also kept apart, as
 * they would be on a machine. */
#include "../encoding/intervals.h"

typedef struct {
    Ints starts, lengths, heights;
    int limit;
    Ints present;
} Cumulative;

static void narrow(Encoder *encoder, const void *constraint) {
    keep_between(encoder, integer(encoder, ((const Cumulative *)constraint)->limit), 0,
                 LARGEST_NUMBER);
}

static void post(Encoder *encoder, const void *constraint) {
    const Cumulative *resource = constraint;
    Integer *limit = integer(encoder, resource->limit);
    Intervals tasks = {0}, tall = {0};
    Views heights = {0};
    for (int i = 0; i < resource->starts.size; i++) {
        Integer *height = integer(encoder, resource->heights.items[i]);
        Integer *length = integer(encoder, resource->lengths.items[i]);
        Literal present = presence_of(encoder, resource->present, i);
        if (present == NEVER || height->values.most <= 0 || length->values.most <= 0) continue;
        Interval task =
            interval_for(encoder, resource->starts.items[i], resource->lengths.items[i], present);
        push(encoder->scratch, tasks, task);
        push(encoder->scratch, heights, view_for(encoder, height));
        if (height->values.most > limit->values.most)
            clause_of(encoder, negation(present), at_most(encoder, length, 0),
                      at_most(encoder, height, limit->values.most));
        if (2 * height->values.least > limit->values.most && length->values.least > 0)
            push(encoder->scratch, tall, task);
    }
    keep_apart(encoder, tall.items, tall.size, 1);
    if (tall.size < tasks.size || !is_fixed(limit))
        add_time_table(encoder, tasks, heights.items, view_for(encoder, limit));
}

const Kind CUMULATIVE = {
    .layout = {"Cumulative",
               sizeof(Cumulative),
               {FIELD(Cumulative, starts, VARIABLES), FIELD(Cumulative, lengths, VARIABLES),
                FIELD(Cumulative, heights, VARIABLES), FIELD(Cumulative, limit, A_VARIABLE),
                FIELD(Cumulative, present, VARIABLES)}},
    .narrow = narrow,
    .post = post,
};
