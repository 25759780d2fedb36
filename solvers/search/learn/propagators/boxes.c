/* Boxes that must not overlap, where there are too many pairs to give each its own Booleans.
 *
 * Two boxes are apart if, in some dimension, one ends by the time the other starts. Each of those
 * is a *way*. If only one way is left, it is enforced. If none is, one of the boxes is left out. */
#include "../encoding/intervals.h"

typedef struct {
    Propagator propagator;
    const Interval *sides; /* `dimensions` of them for each box */
    int count, dimensions;
    Ints moved; /* the boxes that have changed since they were last compared with the others */
    bool *has_moved;
} Boxes;

/* A note's rule is one of these, plus 3 times the way that it enforces. Its other fields are boxes.
 */
enum { DELAY_THE_SECOND, ADVANCE_THE_FIRST, LEAVE_OUT, RULES };

typedef struct {
    View end, start;
} Way;

static inline Way way_of(const Boxes *boxes, int a, int b, int way) {
    const Interval *sides = boxes->sides + way / 2;
    return (Way){sides[(way & 1 ? b : a) * boxes->dimensions].end,
                 sides[(way & 1 ? a : b) * boxes->dimensions].start};
}

static inline Literal presence(const Boxes *boxes, int box) {
    return boxes->sides[box * boxes->dimensions].present;
}

static bool wake(Engine *engine, void *self, int64_t box, int64_t rise) {
    Boxes *boxes = self;
    if (!boxes->has_moved[box]) boxes->moved.items[boxes->moved.size++] = (int)box;
    return boxes->has_moved[box] = true;
}

/* The box `a` must be present. */
static bool separate(Engine *engine, const Boxes *boxes, int a, int b) {
    int last = -1;
    for (int way = 0; way < 2 * boxes->dimensions; way++) {
        Way each = way_of(boxes, a, b, way);
        if (lowest(engine, each.end) > highest(engine, each.start)) continue;
        if (last >= 0) return true;
        last = way;
    }
    if (last < 0) return infer(engine, negation(presence(boxes, b)), (Note){LEAVE_OUT, a, b});
    if (!is_true(engine, presence(boxes, b))) return true;
    Way way = way_of(boxes, a, b, last);
    return infer_at_least(engine, way.start, lowest(engine, way.end),
                          (Note){RULES * last + DELAY_THE_SECOND, a, b}) &&
           infer_at_most(engine, way.end, highest(engine, way.start),
                         (Note){RULES * last + ADVANCE_THE_FIRST, a, b});
}

/* It takes one box at a time, so that cheaper constraints have their say in between. */
static bool propagate_boxes(Engine *engine, void *self) {
    Boxes *boxes = self;
    if (!boxes->moved.size) return true;
    int box = boxes->moved.items[--boxes->moved.size];
    boxes->has_moved[box] = false;
    if (boxes->moved.size) make_due(engine, self);
    if (is_false(engine, presence(boxes, box))) return true;
    engine->work += boxes->count;
    for (int other = 0; other < boxes->count; other++) {
        if (other == box || is_false(engine, presence(boxes, other))) continue;
        if (is_true(engine, presence(boxes, box))
                ? !separate(engine, boxes, box, other)
                : is_true(engine, presence(boxes, other)) && !separate(engine, boxes, other, box))
            return false;
    }
    return true;
}

static void explain(Engine *engine, void *self, Note note, int64_t bound) {
    const Boxes *boxes = self;
    int a = note.item, b = (int)note.number, rule = note.rule % RULES;
    blame(engine, presence(boxes, a));
    if (rule != LEAVE_OUT) blame(engine, presence(boxes, b));
    for (int way = 0; way < 2 * boxes->dimensions; way++) {
        Way each = way_of(boxes, a, b, way);
        if (rule == LEAVE_OUT || way != note.rule / RULES) {
            int64_t end =
                min(lowest_then(engine, each.end), highest_at_root(engine, each.start) + 1);
            blame_at_least(engine, each.end, end);
            blame_at_most(engine, each.start, end - 1);
        } else {
            blame_at_least(engine, rule == DELAY_THE_SECOND ? each.end : negated(each.start),
                           bound);
        }
    }
}

void add_boxes(Encoder *encoder, const Interval *sides, int count, int dimensions) {
    Boxes *boxes = new_propagator(encoder, Boxes, wake, propagate_boxes, explain, .cost = CHEAP);
    boxes->sides = new_copy(encoder->arena, sides, (size_t)count * dimensions);
    boxes->count = count, boxes->dimensions = dimensions;
    boxes->moved.items = new_array(encoder->arena, int, count);
    boxes->has_moved = new_zeros(encoder->arena, bool, count);
    for (int box = 0; box < count; box++) {
        wake(NULL, boxes, box, 0);
        for (int i = 0; i < dimensions; i++)
            wake_when_changed(encoder, boxes, sides[box * dimensions + i], box);
    }
}
