#include "intervals.h"

enum { MOVES_FOR_EACH_MOMENT = 8 };

/* The length must be a constant. */
Interval interval_of(Encoder *encoder, View start, View length, Literal present) {
    Interval interval = {start, length, shifted(start, length.offset), present};
    for (int i = 0; i < 2; i++) {
        View view = i ? interval.end : start;
        if (max(-least_of(encoder, view), most_of(encoder, view)) > LARGEST_NUMBER)
            too_large(encoder->arena, NUMBER_TOO_LARGE);
    }
    return interval;
}

/* If its length can vary, its end is a variable, which all constraints on that interval share. */
Interval interval_for(Encoder *encoder, int64_t start, int64_t length, Literal present) {
    Integer *from = integer(encoder, start), *size = integer(encoder, length);
    Interval interval = {view_for(encoder, from), view_for(encoder, size), .present = present};
    if (!from->is_start) push(encoder->arena, encoder->formula->starts, interval.start);
    from->is_start = true;
    if (is_fixed(size)) return interval_of(encoder, interval.start, interval.length, present);
    int *known = look_up(encoder->arena, &encoder->ends, start, length);
    if (*known == UNMADE) {
        *known = encoder->formula->integers.size;
        Sum sum = {0};
        add_term(encoder, &sum, 1, from);
        add_term(encoder, &sum, 1, size);
        Domain ends = range_of(from->values.least + size->values.least,
                               from->values.most + size->values.most);
        add_term(encoder, &sum, -1, new_integer(encoder, ends));
        require_equal(encoder, sum, 0, ALWAYS);
    }
    interval.end = view_for(encoder, integer(encoder, *known));
    return interval;
}

/* `present` has a variable for each task, or none at all. */
Literal presence_of(Encoder *encoder, Ints present, int task) {
    return present.size ? negation(equals(encoder, integer(encoder, present.items[task]), 0))
                        : ALWAYS;
}

void wake_when_changed(Encoder *encoder, void *propagator, Interval interval, int64_t tag) {
    wake_when_narrowed(encoder, propagator, interval.start, tag);
    if (interval.end.side != interval.start.side)
        wake_when_narrowed(encoder, propagator, interval.end, tag);
    wake_when_raised(encoder, propagator, interval.length, tag);
    if (interval.present != ALWAYS) wake_when_true(encoder, propagator, interval.present, tag);
}

Moment *new_moments(Encoder *encoder, int count) {
    Moment *moments = new_array(encoder->arena, Moment, count);
    for (int task = 0; task < count; task++) moments[task] = (Moment){0, task};
    return moments;
}

static int by_time(const void *first, const void *second) {
    const Moment *a = first, *b = second;
    return order_of(a->time, b->time) ?: order_of(a->task, b->task);
}

/* Times move little from one call to the next, so insertion is nearly always the quickest way. */
void sort_moments(Moment *moments, int count) {
    int64_t moves_left = (int64_t)MOVES_FOR_EACH_MOMENT * count;
    for (int i = 1; i < count; i++) {
        if (moves_left < 0) return qsort(moments, count, sizeof *moments, by_time);
        Moment moved = moments[i];
        int place = i;
        for (; place && moments[place - 1].time > moved.time; place--)
            moments[place] = moments[place - 1];
        moments[place] = moved;
        moves_left -= i - place;
    }
}
