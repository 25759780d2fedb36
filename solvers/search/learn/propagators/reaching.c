/* Some item is at least a goal. Where the items have picks, it is one whose pick is not false.
 *
 * This is the half of a maximum, or of an element, that differences cannot state. */
#include "../encoding/encoding.h"

typedef struct {
    Propagator propagator;
    View goal;
    Views items;
    const Literal *picks;
    int tallest, second; /* the two that could be highest, when it last looked */
} Reaching;

enum { CAP_THE_GOAL, RAISE_THE_LAST };

static inline int64_t reach_of(const Engine *engine, const Reaching *reaching, int item) {
    if (item < 0 || (reaching->picks && is_false(engine, reaching->picks[item]))) return INT64_MIN;
    return highest(engine, reaching->items.items[item]);
}

/* With picks, differences raise the last item that is left, once its pick has become true. */
static bool wake(Engine *engine, void *self, int64_t tag, int64_t rise) {
    const Reaching *reaching = self;
    return reach_of(engine, reaching, reaching->tallest) < highest(engine, reaching->goal) ||
           (!reaching->picks &&
            reach_of(engine, reaching, reaching->second) < lowest(engine, reaching->goal));
}

static bool propagate_reaching(Engine *engine, void *self) {
    Reaching *reaching = self;
    int64_t highest_reach = INT64_MIN, second_reach = INT64_MIN;
    int tallest = -1, second = -1;
    for (int item = 0; item < reaching->items.size; item++) {
        int64_t reach = reach_of(engine, reaching, item);
        if (reach > highest_reach)
            second = tallest, second_reach = highest_reach, tallest = item, highest_reach = reach;
        else if (reach > second_reach)
            second = item, second_reach = reach;
    }
    reaching->tallest = tallest, reaching->second = second;
    engine->work += reaching->items.size;
    int64_t goal = lowest(engine, reaching->goal);
    return infer_at_most(engine, reaching->goal, max(highest_reach, goal - 1),
                         (Note){.rule = CAP_THE_GOAL}) &&
           (reaching->picks || second_reach >= goal ||
            infer_at_least(engine, reaching->items.items[tallest], goal,
                           (Note){RAISE_THE_LAST, tallest, second_reach}));
}

static void explain(Engine *engine, void *self, Note note, int64_t bound) {
    const Reaching *reaching = self;
    int64_t cap = -bound;
    if (note.rule == RAISE_THE_LAST) {
        cap = max(note.number, max(bound, lowest_at_root(engine, reaching->goal)) - 1);
        blame_at_least(engine, reaching->goal, cap + 1);
    }
    for (int i = 0; i < reaching->items.size; i++) {
        View item = reaching->items.items[i];
        if ((note.rule == RAISE_THE_LAST && i == note.item) || highest_at_root(engine, item) <= cap)
            continue;
        if (reaching->picks && was_true(engine, negation(reaching->picks[i])))
            blame(engine, negation(reaching->picks[i]));
        else
            blame_at_most(engine, item, cap);
    }
}

void require_one_to_reach(Encoder *encoder, View goal, Views items, const Literal *picks) {
    if (!items.size) return clause_of(encoder, NEVER);
    if (items.size == 1 && !picks) return require_order(encoder, goal, items.items[0], ALWAYS);
    Reaching *reaching =
        new_propagator(encoder, Reaching, wake, propagate_reaching, explain, .cost = CHEAP);
    reaching->goal = goal;
    reaching->items =
        (Views){new_copy(encoder->arena, items.items, items.size), items.size, items.size};
    reaching->picks = picks ? new_copy(encoder->arena, picks, items.size) : NULL;
    if (!picks) wake_when_raised(encoder, reaching, goal, 0);
    for (int i = 0; i < items.size; i++) {
        wake_when_raised(encoder, reaching, negated(items.items[i]), 0);
        if (picks) wake_when_true(encoder, reaching, negation(picks[i]), 0);
    }
}
