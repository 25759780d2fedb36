/* The bounds of integers, and the Booleans that stand for them.
 *
 * A *raise* is one move of a side's bound. It borrows a Boolean until it is undone, so that it has
 * a place on the trail and a reason as any literal does. No clause ever holds that Boolean.
 *
 * Clauses hold *rungs*, which are the lasting Booleans for "this side is at least so much". A rung
 * is made only when a clause needs it, and one that was made for a learnt clause goes when the last
 * such clause does. So a domain costs nothing for being wide. A raise makes true the rungs that it
 * passes, and a rung that becomes true in any other way causes a raise. */
#include "propagator.h"

static void start_sides(Engine *engine, Integer *x) {
    for (int side = x->side; side < x->side + 2; side++) {
        int64_t bound = engine->lowest[side] = side & 1 ? x->values.least - x->values.most : 0;
        engine->sides[side] = (Side){.x = x, .at_root = bound, .has_gaps = has_gaps(x->values)};
    }
    for_each(rung, x->ladder) {
        engine->roles[boolean_of(rung->literal)] = RUNG;
        engine->bounds[boolean_of(rung->literal)] = (Bound){.value = rung->value, .side = x->side};
    }
}

static void make_room_for_sides(Engine *engine, int room) {
    size_t used = engine->room_for_sides;
    engine->lowest =
        enlarged(engine->arena, engine->lowest, used * sizeof(int64_t), room * sizeof(int64_t));
    engine->sides =
        enlarged(engine->arena, engine->sides, used * sizeof(Side), room * sizeof(Side));
    engine->room_for_sides = room;
}

void start_bounds(Engine *engine) {
    make_room_for_sides(engine, 2 * engine->formula.bounded.size);
    for_each(x, engine->formula.bounded) start_sides(engine, *x);
}

/* Add an integer from 0 to `most`, and return its even side. The engine must be at the root. */
int new_side(Engine *engine, int64_t most) {
    int side = 2 * engine->formula.bounded.size;
    if (side == engine->room_for_sides) make_room_for_sides(engine, 2 * side);
    Integer *x = new_array(engine->arena, Integer, 1);
    *x = (Integer){.values = range_of(0, most), .group = UNMADE, .side = side};
    push(engine->arena, engine->formula.bounded, x);
    start_sides(engine, x);
    return side;
}

/* The least value that the side can take from `bound` on. There must be one. */
static int64_t next_value(const Engine *engine, int side, int64_t bound) {
    if (!engine->sides[side].has_gaps) return bound;
    Domain values = engine->sides[side].x->values;
    return side & 1 ? values.least - round_down(values, values.least - bound)
                    : round_up(values, values.least + bound) - values.least;
}

/* The rungs in the order in which a side passes them, and as that side reads them. */
static inline Mark rung_at(const Marks *ladder, int side, int index) {
    if (!(side & 1)) return ladder->items[index];
    Mark rung = ladder->items[ladder->size - 1 - index];
    return (Mark){1 - rung.value, negation(rung.literal)};
}

static bool pass_rungs(Engine *engine, int side, Reason why) {
    const Marks *ladder = &engine->sides[side].x->ladder;
    int64_t bound = engine->lowest[side];
    int passed = engine->sides[side].passed;
    for (Mark rung; passed < ladder->size && (rung = rung_at(ladder, side, passed)).value <= bound;
         passed++) {
        if (is_open(engine, rung.literal)) {
            assign(engine, rung.literal, why);
        } else if (is_false(engine, rung.literal)) {
            start_explanation(engine);
            blame_at_least(engine, (View){side, 0}, rung.value);
            blame(engine, negation(rung.literal));
            return conflict_as_explained(engine);
        }
    }
    engine->sides[side].passed = passed;
    return true;
}

/* The value must be above the side's bound, and within its reach. Return false at a conflict. */
bool raise_side(Engine *engine, int number, int64_t value, Reason why) {
    Side *side = &engine->sides[number];
    int64_t before = engine->lowest[number];
    value = engine->lowest[number] = next_value(engine, number, value);
    Reason for_rungs = DECIDED;
    if (engine->level) {
        int raise = new_boolean(engine, RAISE), earlier = side->latest;
        bool is_repeat = earlier && engine->assignments[earlier].level == engine->level;
        engine->bounds[raise] =
            (Bound){.value = value,
                    .side = number,
                    .before = before,
                    .earlier = earlier,
                    .repeats = is_repeat ? engine->bounds[earlier].repeats + 1 : 0,
                    .passed = side->passed};
        side->latest = raise;
        assign(engine, literal_of(raise), why);
        for_rungs = reason(BY_RAISE, negation(literal_of(raise)));
    } else {
        side->at_root = value;
    }
    engine->work += 1 + side->subscriptions.size;
    wake_all(engine, side->subscriptions, value - before);
    return pass_rungs(engine, number, for_rungs);
}

void undo_raise(Engine *engine, int raise) {
    const Bound *bound = &engine->bounds[raise];
    engine->lowest[bound->side] = bound->before;
    engine->sides[bound->side].latest = bound->earlier;
    engine->sides[bound->side].passed = bound->passed;
    for (int rung = bound->latecomer; rung; rung = engine->bounds[rung].latecomer) {
        engine->values[literal_of(rung)] = engine->values[negation(literal_of(rung))] = 0;
        engine->latecomers--;
        if (engine->order.place[rung] == NOT_IN_HEAP) make_available(&engine->order, rung);
    }
    push(engine->arena, engine->spare, raise);
}

/* Add a bound that holds now to the explanation. It is put down to the first raise that gave it. */
void blame_at_least(Engine *engine, View view, int64_t value) {
    const Side *side = &engine->sides[view.side];
    if (value <= side->at_root + view.offset) return;
    int64_t bound = value - view.offset;
    int raise = side->latest;
    while (engine->bounds[raise].before >= bound) raise = engine->bounds[raise].earlier;
    push(engine->arena, engine->explanations, ~engine->blamed_bounds.size);
    push(engine->arena, engine->blamed_bounds, (Cause){negation(literal_of(raise)), bound});
}

/* Find or make the rung for a bound that the side's domain does not settle. */
static Literal place_rung(Engine *engine, int side, int64_t bound, Role role) {
    int64_t value = next_value(engine, side & ~1, side & 1 ? 1 - bound : bound);
    Marks *ladder = &engine->sides[side].x->ladder;
    int place = place_among(ladder, value);
    if (place == ladder->size || ladder->items[place].value != value) {
        int rung = new_boolean(engine, role);
        engine->bounds[rung] = (Bound){.value = value, .side = side & ~1};
        engine->order.activity[rung] = 0;
        engine->order.phase[rung] = side & 1;
        engine->learnt_rungs += role == LEARNT_RUNG;
        push(engine->arena, *ladder, (Mark){0});
        Mark *at = &ladder->items[place];
        memmove(at + 1, at, (size_t)(ladder->size - 1 - place) * sizeof *at);
        *at = (Mark){value, literal_of(rung)};
    }
    return ladder->items[place].literal ^ (side & 1);
}

/* A literal for "the view is at least this", which is kept for good. Only for use at the root. */
Literal rung_for(Engine *engine, View view, int64_t value) {
    if (value <= lowest(engine, view)) return ALWAYS;
    if (value > highest(engine, view)) return NEVER;
    Literal rung = place_rung(engine, view.side, value - view.offset, RUNG);
    engine->learnt_rungs -= engine->roles[boolean_of(rung)] == LEARNT_RUNG;
    engine->roles[boolean_of(rung)] = RUNG;
    if (engine->order.place[boolean_of(rung)] == NOT_IN_HEAP)
        make_available(&engine->order, boolean_of(rung));
    return rung;
}

/* A true rung for as much of a raise as is needed. If it is new, it has missed its place on the
 * trail. Such a *latecomer* is true until the raise is undone. */
Literal rung_for_raise(Engine *engine, int raise) {
    Literal rung =
        place_rung(engine, engine->bounds[raise].side, engine->bounds[raise].needed, LEARNT_RUNG);
    if (is_true(engine, rung)) return rung;
    engine->values[rung] = 1;
    engine->values[negation(rung)] = -1;
    *assignment_of(engine, rung) = engine->assignments[raise];
    assignment_of(engine, rung)->reason = reason(BY_RAISE, negation(literal_of(raise)));
    engine->bounds[boolean_of(rung)].latecomer = engine->bounds[raise].latecomer;
    engine->bounds[raise].latecomer = boolean_of(rung);
    engine->latecomers++;
    return rung;
}

/* Drop each open rung that was made for learnt clauses, unless it is marked as still in one. The
 * engine must be at the root. */
void drop_unmarked_rungs(Engine *engine) {
    for_each(x, engine->formula.bounded) {
        int kept = 0;
        for_each(rung, (*x)->ladder) {
            int boolean = boolean_of(rung->literal);
            if (engine->roles[boolean] != LEARNT_RUNG || engine->marks[boolean] ||
                !is_open(engine, rung->literal)) {
                (*x)->ladder.items[kept++] = *rung;
                continue;
            }
            withdraw(&engine->order, boolean);
            engine->roles[boolean] = PLAIN;
            engine->learnt_rungs--;
            push(engine->arena, engine->spare, boolean);
        }
        (*x)->ladder.size = kept;
    }
}
