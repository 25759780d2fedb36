/* No two boxes overlap. Each pair gets Booleans for the ways in which it can be apart, since those
 * are good things to decide and to learn about. Stronger reasoning is added on top: edge finding
 * for tasks on a machine, and for rectangles the load that they put on each axis. */
#include "../encoding/intervals.h"

typedef struct {
    Rows origins, lengths;
    bool ignores_empty;
    Ints present;
} NoOverlap;

enum { MOST_WAYS = 40000 };

typedef struct {
    View end, start;
} Way;

static void separate_pair(Encoder *encoder, const Interval *a, const Interval *b, int dimensions,
                          Way *ways, Literal *clause) {
    int count = 0;
    for (int i = 0; i < 2 * dimensions; i++) {
        Way way = {(i & 1 ? b : a)[i / 2].end, (i & 1 ? a : b)[i / 2].start};
        if (most_of(encoder, way.end) <= least_of(encoder, way.start)) return;
        if (least_of(encoder, way.end) <= most_of(encoder, way.start)) ways[count++] = way;
    }
    bool are_present = a->present == ALWAYS && b->present == ALWAYS;
    for (int i = 0; i < count; i++) {
        clause[i] = are_present && count == 1             ? ALWAYS
                    : are_present && count == 2 && i == 1 ? negation(clause[0])
                                                          : new_booleans(encoder, 1);
        require_order(encoder, ways[i].end, ways[i].start, clause[i]);
    }
    clause[count] = negation(a->present), clause[count + 1] = negation(b->present);
    if (!are_present || count != 2) add_clause(encoder, clause, count + 2);
}

/* The tasks that are sure to take some time. */
static Intervals lasting_tasks(Encoder *encoder, const Interval *tasks, int count) {
    Intervals lasting = {0};
    for (const Interval *task = tasks; task < tasks + count; task++)
        if (least_of(encoder, task->length) > 0) push(encoder->scratch, lasting, *task);
    return lasting;
}

/* That keeps lasting tasks apart without comparing each pair. */
static void add_resource_of_one(Encoder *encoder, Intervals tasks) {
    View *heights = new_array(encoder->scratch, View, tasks.size);
    for (int i = 0; i < tasks.size; i++) heights[i] = constant(1);
    add_time_table(encoder, tasks, heights, constant(1));
}

/* The rectangles that cross a line at right angles to an axis must fit side by side along it. */
static void reason_on_axis(Encoder *encoder, const Interval *boxes, int count, int axis) {
    Intervals tasks = {0};
    Views heights = {0};
    int64_t first = LARGEST_NUMBER, last = -LARGEST_NUMBER, total = 0;
    for (const Interval *box = boxes; box < boxes + 2 * count; box += 2) {
        Interval across = box[1 - axis];
        if (least_of(encoder, across.length) < 0) continue;
        if ((total += most_of(encoder, across.length)) > LARGEST_NUMBER) return;
        first = min(first, least_of(encoder, across.start)),
        last = max(last, most_of(encoder, across.end));
        push(encoder->scratch, tasks, box[axis]);
        push(encoder->scratch, heights, across.length);
    }
    if (tasks.size > 2) add_time_table(encoder, tasks, heights.items, constant(last - first));
}

void keep_apart(Encoder *encoder, const Interval *boxes, int count, int dimensions) {
    Intervals lasting = lasting_tasks(encoder, boxes, dimensions == 1 ? count : 0);
    if ((int64_t)count * (count - 1) * dimensions > MOST_WAYS) {
        add_resource_of_one(encoder, lasting);
        if (lasting.size < count) add_boxes(encoder, boxes, count, dimensions);
    } else {
        Way *ways = new_array(encoder->scratch, Way, 2 * dimensions);
        Literal *clause = new_array(encoder->scratch, Literal, 2 * dimensions + 2);
        for (int a = 0; a < count; a++)
            for (int b = 0; b < a; b++)
                separate_pair(encoder, boxes + b * dimensions, boxes + a * dimensions, dimensions,
                              ways, clause);
    }
    if (lasting.size > 2) add_edge_finding(encoder, lasting);
    for (int axis = 0; dimensions == 2 && axis < 2; axis++)
        reason_on_axis(encoder, boxes, count, axis);
}

/* Whether a box is there, and takes up room. */
static Literal counts(Encoder *encoder, const NoOverlap *apart, int box) {
    Literals needs = {0};
    push(encoder->scratch, needs, presence_of(encoder, apart->present, box));
    for (int i = 0; apart->ignores_empty && i < apart->lengths.width; i++) {
        Integer *length = integer(encoder, apart->lengths.items[box * apart->lengths.width + i]);
        push(encoder->scratch, needs,
             length->values.least >= 0 ? at_least(encoder, length, 1)
                                       : negation(equals(encoder, length, 0)));
    }
    return all_of(encoder, needs.items, needs.size);
}

static void post(Encoder *encoder, const void *constraint) {
    const NoOverlap *apart = constraint;
    int dimensions = apart->origins.width;
    Intervals boxes = {0};
    Literals points = {0}; /* Boxes without dimensions are all in one place. */
    for (int box = 0; box < apart->origins.count; box++) {
        Literal present = counts(encoder, apart, box);
        if (!dimensions) push(encoder->scratch, points, present);
        for (int at = box * dimensions; present != NEVER && at < (box + 1) * dimensions; at++)
            push(
                encoder->scratch, boxes,
                interval_for(encoder, apart->origins.items[at], apart->lengths.items[at], present));
    }
    if (!dimensions) return add_group(encoder, points.items, points.size, false);
    keep_apart(encoder, boxes.items, boxes.size / dimensions, dimensions);
}

const Kind NO_OVERLAP = {
    .layout = {"NoOverlap",
               sizeof(NoOverlap),
               {FIELD(NoOverlap, origins, VARIABLE_ROWS), FIELD(NoOverlap, lengths, VARIABLE_ROWS),
                FIELD(NoOverlap, ignores_empty, A_TRUTH), FIELD(NoOverlap, present, VARIABLES)}},
    .post = post,
};
