/* Tasks on one machine, by edge finding.
 *
 * Take the tasks that must be done by some deadline. If those that start from some time on do not
 * fit before it, that is a conflict. If they fit, but not with one more task that starts from that
 * time on, then that task comes after all of them. This only adds to what keeps the tasks apart. */
#include "../encoding/intervals.h"

enum { FUTILE_RUNS_FOR_A_REST = 16 };
enum { MOST_STEPS_IN_A_RUN = 100000 }; /* With many tasks, it looks only at the latest deadlines. */

typedef struct {
    int64_t start, end, length; /* the earliest, the latest and the least */
    int task;
} Window;

typedef struct {
    Propagator propagator;
    Intervals tasks; /* each has a length of 1 or more */
    Moment *by_start;
    Window *all;           /* of the tasks that are present, in the order of their starts */
    const Window *windows; /* those of the current cluster */
    int count;
    int *tightest; /* for each window, the one from there on that puts off completion the most */
    int64_t *work; /* for each window, the total length from there on; both within the deadline */
    int futile_runs, rests;
    int64_t steps_left;
} EdgeFinding;

/* Return how many there are. */
static int find_windows(const Engine *engine, EdgeFinding *machine) {
    for (int i = 0; i < machine->tasks.size; i++)
        machine->by_start[i].time =
            lowest(engine, machine->tasks.items[machine->by_start[i].task].start);
    sort_moments(machine->by_start, machine->tasks.size);
    int count = 0;
    for (const Moment *each = machine->by_start; each < machine->by_start + machine->tasks.size;
         each++) {
        const Interval *task = &machine->tasks.items[each->task];
        if (is_true(engine, task->present))
            machine->all[count++] = (Window){each->time, highest(engine, task->end),
                                             lowest(engine, task->length), each->task};
    }
    return count;
}

static void blame_task(Engine *engine, const EdgeFinding *machine, const Window *window,
                       int64_t start) {
    const Interval *task = &machine->tasks.items[window->task];
    blame(engine, task->present);
    blame_at_least(engine, task->length, window->length);
    blame_at_least(engine, task->start, start);
}

/* Blame the tasks within the deadline, from the window `first` on, for lying between two times.
 * From the window `later` on, they are blamed for starting no sooner than that one. */
static void blame_set(Engine *engine, const EdgeFinding *machine, int64_t deadline, int first,
                      int later, int64_t start, int64_t end) {
    for (int i = first; i < machine->count; i++) {
        const Window *window = &machine->windows[i];
        if (window->end > deadline) continue;
        blame_task(engine, machine, window, i >= later ? machine->windows[later].start : start);
        blame_at_most(engine, machine->tasks.items[window->task].end, end);
    }
}

/* The earliest time by which the tasks within the deadline, from this window on, can be done. */
static int64_t completion(const EdgeFinding *machine, int index) {
    return machine->windows[index].start + machine->work[index];
}

static bool put_last(Engine *engine, EdgeFinding *machine, int64_t deadline, int first, int last) {
    int later = machine->tightest[first];
    const Window *window = &machine->windows[last];
    View start = machine->tasks.items[window->task].start;
    if (later < 0 || completion(machine, later) <= lowest(engine, start)) return true;
    if ((machine->steps_left -= machine->count) < 0) return true;
    start_explanation(engine);
    blame_task(engine, machine, window, machine->windows[first].start);
    blame_set(engine, machine, deadline, first, later, machine->windows[first].start,
              completion(machine, first) + window->length - 1);
    return infer_at_least(engine, start, completion(machine, later), keep_explanation(engine));
}

static bool look_before(Engine *engine, EdgeFinding *machine, int64_t deadline) {
    const Window *windows = machine->windows;
    int64_t work = 0, latest = INT64_MIN;
    engine->work += machine->count;
    for (int i = machine->count - 1, tightest = -1; i >= 0; i--) {
        bool is_within = windows[i].end <= deadline;
        machine->work[i] = work += is_within ? windows[i].length : 0;
        if (is_within && completion(machine, i) > latest)
            latest = completion(machine, tightest = i);
        machine->tightest[i] = tightest;
        if (latest <= deadline) continue;
        start_explanation(engine);
        blame_set(engine, machine, deadline, i, machine->count, windows[i].start, latest - 1);
        return fail(engine, keep_explanation(engine));
    }
    for (int i = 0, first = 0; i < machine->count && windows[i].start < latest; i++) {
        if (completion(machine, i) >= completion(machine, first)) first = i;
        if (windows[i].end > deadline &&
            completion(machine, first) + windows[i].length > deadline &&
            !put_last(engine, machine, deadline, first, i))
            return false;
    }
    return true;
}

/* Go through the deadlines from the latest. None is tight if the whole cluster can be `done` by it,
 * or if the tasks of a later one can be, and the longest task after those. */
static bool look_at_cluster(Engine *engine, EdgeFinding *machine, int64_t done) {
    for (int64_t loose = done;;) {
        int64_t deadline = INT64_MIN, longest = 0;
        for (int i = 0; i < machine->count; i++) {
            if (machine->windows[i].end < loose) deadline = max(deadline, machine->windows[i].end);
            longest = max(longest, machine->windows[i].length);
        }
        if (deadline == INT64_MIN) return true;
        if (!look_before(engine, machine, deadline)) return false;
        if ((machine->steps_left -= machine->count) < 0) return true;
        loose = min(deadline, completion(machine, machine->tightest[0]) + longest);
    }
}

/* The tasks fall into *clusters*, each of which can be done before the next one can start. No set
 * of tasks needs more than one cluster. */
static bool find_edges(Engine *engine, EdgeFinding *machine) {
    int count = find_windows(engine, machine);
    engine->work += 2 * machine->tasks.size;
    for (const Window *next = machine->all, *end = next + count; next < end;) {
        machine->windows = next;
        int64_t done = next->start;
        do done += next++->length;
        while (next < end && next->start < done);
        machine->count = (int)(next - machine->windows);
        if (machine->count > 1 && !look_at_cluster(engine, machine, done)) return false;
    }
    return true;
}

/* It is never needed, so it rests for longer the more seldom it finds something. */
static bool run_or_rest(Engine *engine, void *self) {
    EdgeFinding *machine = self;
    if (machine->rests++ < machine->futile_runs / FUTILE_RUNS_FOR_A_REST) return true;
    machine->rests = 0, machine->steps_left = MOST_STEPS_IN_A_RUN;
    int assigned = engine->assigned;
    bool is_sound = find_edges(engine, machine);
    bool was_futile = is_sound && engine->assigned == assigned;
    machine->futile_runs = was_futile ? machine->futile_runs + 1 : machine->futile_runs / 2;
    return is_sound;
}

void add_edge_finding(Encoder *encoder, Intervals tasks) {
    int64_t total = 0;
    for_each(task, tasks)
        if ((total += most_of(encoder, task->length)) > LARGEST_NUMBER) return;
    for (int is_mirrored = 0; is_mirrored < 2; is_mirrored++) {
        EdgeFinding *machine =
            new_propagator(encoder, EdgeFinding, NULL, run_or_rest, recall, .cost = COSTLIEST);
        for_each(task, tasks) {
            push(encoder->arena, machine->tasks, is_mirrored ? mirrored(*task) : *task);
            wake_when_changed(encoder, machine, *task, 0);
        }
        machine->by_start = new_moments(encoder, tasks.size);
        machine->all = new_array(encoder->arena, Window, tasks.size);
        machine->tightest = new_array(encoder->arena, int, tasks.size);
        machine->work = new_array(encoder->arena, int64_t, tasks.size);
    }
}
