/* What the constraints on tasks and boxes share. */
#pragma once

#include "encoding.h"

/* It runs from its start until just before its end, if it is present. */
typedef struct {
    View start, length, end;
    Literal present;
} Interval;

typedef Vector(Interval) Intervals;

/* The same interval with time running backwards. */
static inline Interval mirrored(Interval interval) {
    return (Interval){negated(interval.end), interval.length, negated(interval.start),
                      interval.present};
}

/* An item of a list that is kept in the order of time. */
typedef struct {
    int64_t time;
    int task;
} Moment;

/* intervals.c */
Interval interval_of(Encoder *encoder, View start, View length, Literal present);
Interval interval_for(Encoder *encoder, int64_t start, int64_t length, Literal present);
Literal presence_of(Encoder *encoder, Ints present, int task);
void wake_when_changed(Encoder *encoder, void *propagator, Interval interval, int64_t tag);
Moment *new_moments(Encoder *encoder, int count);
void sort_moments(Moment *moments, int count);

/* constraints/no_overlap.c: each box is `dimensions` intervals in a row, with the same presence. */
void keep_apart(Encoder *encoder, const Interval *boxes, int count, int dimensions);

/* propagators/boxes.c, edge_finding.c and time_table.c */
void add_boxes(Encoder *encoder, const Interval *boxes, int count, int dimensions);
void add_edge_finding(Encoder *encoder, Intervals tasks);
void add_time_table(Encoder *encoder, Intervals tasks, const View *heights, View limit);
