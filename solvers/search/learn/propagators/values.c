/* Keeps the Booleans of an integer's values in step with its bounds. */
#include "../encoding/encoding.h"

typedef struct {
    Propagator propagator;
    View x;
    Domain domain;
    Marks values;      /* in ascending order */
    int64_t passed[2]; /* so many of them, from the low and from the high end, are out of bounds */
    int placed;        /* the one that last became true */
} Values;

/* Each rule but the last comes twice: from the low end, and, plus 1, from the high end. */
enum { TO_THE_PLACED = 0, OVER_THE_STRUCK = 2, OUT_OF_BOUNDS = 4, LAST_LEFT = 6 };
enum { BOUND = -1 };

/* From the high end, everything is negated. */
static inline Mark value_from(const Values *tie, int end, int64_t index) {
    if (!end) return tie->values.items[index];
    Mark mark = tie->values.items[tie->values.size - 1 - index];
    return (Mark){-mark.value, mark.literal};
}

static inline View view_from(const Values *tie, int end) { return end ? negated(tie->x) : tie->x; }

/* The tag is BOUND, or twice the index of a value, plus 1 if it has become false. */
static bool wake(Engine *engine, void *self, int64_t tag, int64_t rise) {
    Values *tie = self;
    if (tag == BOUND) return true;
    if (!(tag & 1)) return tie->placed = (int)(tag / 2), true;
    int64_t value = tie->values.items[tag / 2].value;
    return value == lowest(engine, tie->x) || value == highest(engine, tie->x);
}

static int64_t value_after(const Values *tie, int end, int64_t value) {
    if (value == (end ? -tie->domain.least : tie->domain.most)) return value + 1;
    return end ? -round_down(tie->domain, -value - 1) : round_up(tie->domain, value + 1);
}

static bool strike(Engine *engine, const Values *tie, int end, int index) {
    Literal literal = value_from(tie, end, index).literal;
    Literal placed = tie->values.items[tie->placed].literal;
    if (!is_open(engine, literal) || !is_true(engine, placed))
        return infer(engine, negation(literal), (Note){OUT_OF_BOUNDS + end, index, 0});
    assign(engine, negation(literal), reason(BY_STRIKE, negation(placed)));
    return true;
}

static bool close_in(Engine *engine, Values *tie, int end) {
    View x = view_from(tie, end);
    int first = (int)tie->passed[end], count = tie->values.size;
    int64_t bound = lowest(engine, x);
    for (; first < count && value_from(tie, end, first).value < bound; first++)
        if (!strike(engine, tie, end, first)) return false;
    if (first > tie->passed[end]) set_until_backtrack(engine, &tie->passed[end], first);
    for (int i = first; i < count && value_from(tie, end, i).value == bound &&
                        is_false(engine, value_from(tie, end, i).literal);
         i++)
        bound = value_after(tie, end, bound);
    return infer_at_least(engine, x, bound,
                          (Note){OVER_THE_STRUCK + end, first, lowest(engine, x)});
}

static bool propagate_values(Engine *engine, void *self) {
    Values *tie = self;
    Mark placed = tie->values.items[tie->placed];
    if (is_true(engine, placed.literal) &&
        !(infer_at_least(engine, tie->x, placed.value, (Note){TO_THE_PLACED, tie->placed, 0}) &&
          infer_at_most(engine, tie->x, placed.value, (Note){TO_THE_PLACED + 1, tie->placed, 0})))
        return false;
    if (!close_in(engine, tie, 0) || !close_in(engine, tie, 1)) return false;
    int first = (int)tie->passed[0];
    if (first == tie->values.size) return true;
    Mark last = tie->values.items[first];
    return lowest(engine, tie->x) != last.value || highest(engine, tie->x) != last.value ||
           infer(engine, last.literal, (Note){LAST_LEFT, first, 0});
}

static void explain(Engine *engine, void *self, Note note, int64_t bound) {
    const Values *tie = self;
    int end = note.rule & 1;
    View x = view_from(tie, end);
    switch (note.rule - end) {
    case TO_THE_PLACED:
        return blame(engine, tie->values.items[note.item].literal);
    case OVER_THE_STRUCK:
        blame_at_least(engine, x, note.number);
        for (int i = note.item; i < tie->values.size && value_from(tie, end, i).value < bound; i++)
            blame(engine, negation(value_from(tie, end, i).literal));
        return;
    case OUT_OF_BOUNDS:
        return blame_at_least(engine, x, value_from(tie, end, note.item).value + 1);
    case LAST_LEFT:
        blame_at_least(engine, x, tie->values.items[note.item].value);
        blame_at_most(engine, x, tie->values.items[note.item].value);
    }
}

void tie_values_to_bounds(Encoder *encoder, Integer *x) {
    Values *tie =
        new_propagator(encoder, Values, wake, propagate_values, explain, .cost = CHEAPEST);
    tie->x = view_of(x), tie->domain = x->values, tie->values = x->named;
    for (int position = 0; x->equals && position < x->values.size; position++)
        push(encoder->arena, tie->values,
             (Mark){value_at(x->values, position), x->equals[position]});
    wake_when_narrowed(encoder, tie, tie->x, BOUND);
    for (int i = 0; i < tie->values.size; i++) {
        wake_when_true(encoder, tie, tie->values.items[i].literal, 2 * (int64_t)i);
        wake_when_true(encoder, tie, negation(tie->values.items[i].literal), 2 * (int64_t)i + 1);
    }
}
