/* The supply of Booleans. The search takes one for each raise, and for each rung that it learns. */
#include "engine.h"

enum { MOST_BOOLEANS = 1 << 26 };

/* Make room for more Booleans in an array that has so many items for each, and one to spare. */
#define enlarge(array, each)                                                             \
    ((array) = enlarged(engine->arena, array,                                            \
                        (array) ? sizeof *(array) * ((each) * engine->capacity + 1) : 0, \
                        sizeof *(array) * ((each) * (size_t)capacity + 1)))

static void make_room(Engine *engine, int capacity) {
    if (capacity > MOST_BOOLEANS) give_up(engine->arena);
    /* The spare assignment is at the place -1, where `imply` in groups.c writes to it. */
    Assignment *with_spare = engine->assignments ? engine->assignments - 1 : NULL;
    engine->assignments = enlarge(with_spare, 1) + 1;
    enlarge(engine->values, 2);
    enlarge(engine->roles, 1);
    enlarge(engine->trail, 1);
    enlarge(engine->levels, 1);
    enlarge(engine->watches, 2);
    enlarge(engine->marks, 1);
    enlarge(engine->level_stamps, 1);
    enlarge(engine->order.activity, 1);
    enlarge(engine->order.heap, 1);
    enlarge(engine->order.place, 1);
    enlarge(engine->order.phase, 1);
    enlarge(engine->order.best_phase, 1);
    if (engine->formula.propagators.size || engine->problem->objective >= 0)
        enlarge(engine->subscriptions, 2);
    if (engine->formula.bounded.size > 1) enlarge(engine->bounds, 1);

    /* The new literals are in no group, so their lists start and end where the last list ends. */
    int end = enlarge(engine->groups.spans, 2)[2 * engine->capacity].start;
    for (int literal = 2 * engine->capacity; end && literal <= 2 * capacity; literal++)
        engine->groups.spans[literal] = (Span){end, end};
    engine->capacity = capacity;
}

void start_booleans(Engine *engine) {
    make_room(engine, engine->formula.booleans + 4 * (engine->formula.bounded.size - 1));
    memset(engine->order.place, NOT_IN_HEAP, engine->capacity * sizeof *engine->order.place);
}

/* This may move every array that has an item for each Boolean. */
int new_boolean(Engine *engine, Role role) {
    if (!engine->spare.size && engine->formula.booleans == engine->capacity)
        make_room(engine, 2 * engine->capacity);
    int boolean =
        engine->spare.size ? engine->spare.items[--engine->spare.size] : engine->formula.booleans++;
    engine->roles[boolean] = (unsigned char)role;
    engine->order.place[boolean] = role == RAISE ? NEVER_DECIDED : NOT_IN_HEAP;
    return boolean;
}

bool has_open_booleans(const Engine *engine) {
    return engine->assigned + engine->latecomers + engine->spare.size < engine->formula.booleans;
}
