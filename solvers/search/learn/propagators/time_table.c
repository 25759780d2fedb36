/* Tasks that share a resource, by time-tabling.
 *
 * A task surely runs from its latest start to its earliest end. Those *compulsory parts* add up to
 * a profile of the load, and a task is pushed past each segment of the profile that it does not fit
 * on top of. An explanation speaks of one point in time where it can, since that holds most widely.
 */
#include "../encoding/intervals.h"

typedef struct {
    int64_t start, end, load;
} Segment;

typedef struct {
    Propagator propagator;
    Intervals tasks;
    const View *heights; /* none is negative */
    View limit;
    Moment *starts, *ends; /* of the compulsory parts */
    Segment *parts;        /* for each task, its share of the profile */
    Segment *profile;
    int segments;
    Moment *running; /* room for the tasks that run at some time, each with its height */
} TimeTable;

/* The first is for time that runs forwards, and the second for time that runs backwards. */
enum { DELAY, ADVANCE, RAISE_LIMIT, LOWER_HEIGHT, LEAVE_OUT };
enum { NO_TASK = -1, MOST_STEPS_OVER_A_SEGMENT = 4 };

static Segment mirrored_segment(Segment segment) {
    return (Segment){-segment.end, -segment.start, segment.load};
}

static Segment segment_at(const TimeTable *table, int index, bool is_mirrored) {
    return is_mirrored ? mirrored_segment(table->profile[table->segments - 1 - index])
                       : table->profile[index];
}

static void find_parts(const Engine *engine, TimeTable *table) {
    for (int i = 0; i < table->tasks.size; i++) {
        const Interval *task = &table->tasks.items[i];
        Segment part = {highest(engine, task->start), lowest(engine, task->end), 0};
        if (part.start < part.end && is_true(engine, task->present))
            part.load = lowest(engine, table->heights[i]);
        table->parts[i] = part;
    }
    for (int i = 0; i < table->tasks.size; i++) {
        table->starts[i].time = table->parts[table->starts[i].task].start;
        table->ends[i].time = table->parts[table->ends[i].task].end;
    }
    sort_moments(table->starts, table->tasks.size);
    sort_moments(table->ends, table->tasks.size);
}

/* Return its highest segment. */
static Segment build_profile(TimeTable *table) {
    const Moment *start = table->starts, *end = table->ends;
    const Moment *no_start = start + table->tasks.size, *no_end = end + table->tasks.size;
    Segment peak = {0}, current = {0};
    table->segments = 0;
    while (end < no_end) {
        bool is_start = start < no_start && start->time < end->time;
        const Moment *moment = is_start ? start++ : end++;
        int64_t load = table->parts[moment->task].load;
        if (!load) continue;
        current.end = moment->time;
        if (current.load && current.start < current.end) {
            table->profile[table->segments++] = current;
            if (current.load > peak.load) peak = current;
        }
        current = (Segment){moment->time, 0, current.load + (is_start ? load : -load)};
    }
    return peak;
}

static int first_segment_after(const TimeTable *table, int64_t time, bool is_mirrored) {
    int low = 0;
    for (int high = table->segments, middle; low < high;) {
        if (segment_at(table, middle = (low + high) / 2, is_mirrored).end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Push a task over a segment: in steps of its own length if that takes few, and else at once. */
static bool push_over(Engine *engine, Interval task, Segment segment, Note note) {
    for (int step = 0; step <= MOST_STEPS_OVER_A_SEGMENT; step++) {
        int64_t length = lowest(engine, task.length);
        note.number = min(lowest(engine, task.end), segment.end) - 1;
        if (note.number < max(segment.start, lowest(engine, task.start))) break;
        bool is_far =
            length > 0 && (segment.end - note.number) / MOST_STEPS_OVER_A_SEGMENT > length;
        if (!infer_at_least(engine, task.start, is_far ? segment.end : note.number + 1, note))
            return false;
    }
    return true;
}

static bool sweep(Engine *engine, const TimeTable *table, int index, int64_t room,
                  bool is_mirrored) {
    Interval task = is_mirrored ? mirrored(table->tasks.items[index]) : table->tasks.items[index];
    Segment own = is_mirrored ? mirrored_segment(table->parts[index]) : table->parts[index];
    for (int i = first_segment_after(table, lowest(engine, task.start), is_mirrored);
         i < table->segments; i++) {
        Segment segment = segment_at(table, i, is_mirrored);
        if (segment.start >= lowest(engine, task.end)) break;
        engine->work++;
        bool is_own = own.load && own.start <= segment.start && segment.end <= own.end;
        if (segment.load > room && !is_own &&
            !push_over(engine, task, segment, (Note){DELAY + is_mirrored, index, 0}))
            return false;
    }
    return true;
}

/* A task must fit on top of the others all through its compulsory part, or be left out. */
static bool fit_height(Engine *engine, const TimeTable *table, int index) {
    Segment own = table->parts[index], others = {own.start, own.end, own.load};
    for (int i = first_segment_after(table, own.start, false);
         i < table->segments && table->profile[i].start < own.end; i++, engine->work++)
        if (table->profile[i].load > others.load) others = table->profile[i];
    int64_t room = highest(engine, table->limit) - (others.load - own.load),
            time = max(others.start, own.start);
    Literal present = table->tasks.items[index].present;
    if (is_true(engine, present))
        return infer_at_most(engine, table->heights[index], room,
                             (Note){LOWER_HEIGHT, index, time});
    return lowest(engine, table->heights[index]) <= room ||
           infer(engine, negation(present), (Note){LEAVE_OUT, index, time});
}

static bool propagate_time_table(Engine *engine, void *self) {
    TimeTable *table = self;
    find_parts(engine, table);
    Segment peak = build_profile(table);
    engine->work += 4 * table->tasks.size;
    if (!infer_at_least(engine, table->limit, peak.load,
                        (Note){RAISE_LIMIT, NO_TASK, peak.start + (peak.end - peak.start) / 2}))
        return false;
    for (int i = 0; i < table->tasks.size; i++) {
        const Interval *task = &table->tasks.items[i];
        int64_t limit = highest(engine, table->limit), height = lowest(engine, table->heights[i]);
        int64_t greatest_height = highest(engine, table->heights[i]);
        if (peak.load + greatest_height <= limit || is_false(engine, task->present)) continue;
        bool is_present = is_true(engine, task->present);
        if ((!is_present || height < greatest_height) &&
            table->parts[i].start < table->parts[i].end && !fit_height(engine, table, i))
            return false;
        if (!is_present || !height) continue;
        if (lowest(engine, task->start) < table->parts[i].start &&
            !sweep(engine, table, i, limit - height, false))
            return false;
        if (highest(engine, task->end) > table->parts[i].end &&
            !sweep(engine, table, i, limit - height, true))
            return false;
    }
    return true;
}

/* Blame tasks other than one for adding up to `load` from the time `first` to the time `last`. */
static void blame_load(Engine *engine, TimeTable *table, int but, int64_t first, int64_t last,
                       int64_t load) {
    int count = 0;
    int64_t excess = -load;
    for (int i = 0; load > 0 && i < table->tasks.size; i++) {
        const Interval *task = &table->tasks.items[i];
        if (i == but || highest(engine, task->start) > first || lowest(engine, task->end) <= last ||
            !was_true(engine, task->present) || highest_then(engine, task->start) > first ||
            lowest_then(engine, task->end) <= last)
            continue;
        table->running[count] = (Moment){lowest_then(engine, table->heights[i]), i};
        excess += table->running[count++].time;
    }
    sort_moments(table->running, count);
    for (const Moment *each = table->running; each < table->running + count; each++) {
        const Interval *task = &table->tasks.items[each->task];
        if (each->time <= excess) {
            excess -= each->time;
            continue;
        }
        blame(engine, task->present);
        blame_at_most(engine, task->start, first);
        blame_at_least(engine, task->end, last + 1);
        blame_at_least(engine, table->heights[each->task], each->time);
    }
    engine->work += table->tasks.size;
}

static void explain(Engine *engine, void *self, Note note, int64_t bound) {
    TimeTable *table = self;
    int64_t first = note.number, last = first;
    if (note.rule == RAISE_LIMIT) return blame_load(engine, table, NO_TASK, first, last, bound);
    Interval task = table->tasks.items[note.item];
    View height = table->heights[note.item];
    int64_t limit = highest_then(engine, table->limit);
    int64_t too_high = note.rule == LOWER_HEIGHT ? 1 - bound : lowest_then(engine, height);
    blame_at_most(engine, table->limit, limit);
    if (note.rule != LEAVE_OUT) blame(engine, task.present);
    if (note.rule != LOWER_HEIGHT) blame_at_least(engine, height, too_high);
    if (note.rule == ADVANCE) task = mirrored(task);
    blame_at_least(engine, task.end, first + 1);
    if (note.rule != DELAY && note.rule != ADVANCE) {
        blame_at_most(engine, task.start, first);
    } else if (bound - 1 > first) {
        blame_at_least(engine, task.length, 1);
        last = bound - 1;
    }
    if (note.rule == ADVANCE)
        blame_load(engine, table, note.item, -last - 1, -first - 1, limit - too_high + 1);
    else
        blame_load(engine, table, note.item, first, last, limit - too_high + 1);
}

/* Neither the limit nor any height may be negative. */
void add_time_table(Encoder *encoder, Intervals tasks, const View *heights, View limit) {
    int64_t total = 0;
    for (int i = 0; i < tasks.size; i++)
        if ((total += most_of(encoder, heights[i])) > LARGEST_NUMBER)
            too_large(encoder->arena, NUMBER_TOO_LARGE);
    if (total <= least_of(encoder, limit)) return;
    TimeTable *table =
        new_propagator(encoder, TimeTable, NULL, propagate_time_table, explain, .cost = COSTLY);
    table->tasks =
        (Intervals){new_copy(encoder->arena, tasks.items, tasks.size), tasks.size, tasks.size};
    table->heights = new_copy(encoder->arena, heights, tasks.size);
    table->limit = limit;
    table->starts = new_moments(encoder, tasks.size);
    table->ends = new_moments(encoder, tasks.size);
    table->running = new_moments(encoder, tasks.size);
    table->parts = new_array(encoder->arena, Segment, tasks.size);
    table->profile = new_array(encoder->arena, Segment, 2 * (size_t)tasks.size);
    wake_when_raised(encoder, table, negated(limit), 0);
    for (int i = 0; i < tasks.size; i++) {
        wake_when_changed(encoder, table, tasks.items[i], 0);
        wake_when_raised(encoder, table, heights[i], 0);
    }
}
