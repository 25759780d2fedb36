/* Drawing all that follows from the trail. The cheapest constraints go first: groups, then clauses,
 * then tables and sums, which wait in a queue, and overlaps last. */
#include "engine.h"

static void enqueue(Engine *engine, int propagator) {
    if (engine->is_queued[propagator]) return;
    engine->is_queued[propagator] = true;
    push(engine->arena, engine->queue, propagator);
}

static void enqueue_sum(Engine *engine, int index) {
    enqueue(engine, engine->formula.tables.size + index);
}

void clear_queue(Engine *engine) {
    for (int i = engine->queue_done; i < engine->queue.size; i++)
        engine->is_queued[engine->queue.items[i]] = false;
    engine->queue.size = engine->queue_done = 0;
}

static int dequeue(Engine *engine) {
    int propagator = engine->queue.items[engine->queue_done++];
    if (engine->queue_done == engine->queue.size) engine->queue.size = engine->queue_done = 0;
    engine->is_queued[propagator] = false;
    return propagator;
}

/* Tables may run one after another. A sum must first know of every bound that has moved. */
static bool run_queue(Engine *engine) {
    int tables = engine->formula.tables.size;
    if (engine->queue.items[engine->queue_done] >= tables)
        return propagate_sum(engine, dequeue(engine) - tables);
    while (engine->queue.size && engine->queue.items[engine->queue_done] < tables)
        if (!propagate_table(engine, dequeue(engine))) return false;
    return true;
}

static inline void run_hook(Engine *engine, Hook hook) {
    Integer *x;
    switch (hook.action) {
    case LOSE_ROWS:
        if (lose_rows(engine, hook.index))
            enqueue(engine, engine->formula.entries.items[hook.index].table);
        break;
    case WAKE_SUM:
        enqueue_sum(engine, hook.index);
        break;
    case RAISE_LOW:
        x = engine->formula.integers.items[hook.index];
        if (hook.position <= x->low) break;
        set_until_backtrack(engine, &x->low, hook.position);
        for_each(sum, x->sums_on_low) enqueue_sum(engine, *sum);
        break;
    case LOWER_HIGH:
        x = engine->formula.integers.items[hook.index];
        if (hook.position >= x->high) break;
        set_until_backtrack(engine, &x->high, hook.position);
        for_each(sum, x->sums_on_high) enqueue_sum(engine, *sum);
        break;
    }
}

static bool run_clauses_and_hooks(Engine *engine) {
    while (engine->clauses_done < engine->assigned) {
        Literal literal = engine->trail[engine->clauses_done++];
        for (int i = engine->hook_starts[literal]; i < engine->hook_starts[literal + 1]; i++)
            run_hook(engine, engine->hooks[i]);
        if (engine->watches[negation(literal)].size &&
            !propagate_clauses(engine, negation(literal)))
            return false;
    }
    return true;
}

/* Return false at a conflict, which is left in the engine. Sums can take turns for a very long time
 * to move a bound, so this pauses, with the queue not yet empty, when the clock is due. */
bool propagate(Engine *engine) {
    for (bool is_sound = true; is_sound;) {
        if (engine->groups_done < engine->assigned)
            is_sound = propagate_groups(engine);
        else if (engine->clauses_done < engine->assigned)
            is_sound = run_clauses_and_hooks(engine);
        else if (engine->queue.size && engine->work >= engine->next_check)
            return true;
        else if (engine->queue.size)
            is_sound = run_queue(engine);
        else if (engine->overlaps.all.size && engine->overlaps_done < engine->assigned)
            propagate_overlaps(engine);
        else
            return true;
    }
    return false;
}

/* The hooks are laid out in two passes. The first only counts those of each literal, and the second
 * fills each literal's list backwards from its end. */
static inline void note_hook(Engine *engine, Literal when_true, Hook hook) {
    if (engine->hooks)
        engine->hooks[--engine->hook_starts[when_true]] = hook;
    else
        engine->hook_starts[when_true]++;
}

static void note_hooks(Engine *engine) {
    const Formula *formula = &engine->formula;
    for (int index = 0; index < formula->entries.size; index++)
        note_hook(engine, negation(formula->entries.items[index].literal),
                  (Hook){LOSE_ROWS, index, 0});
    for (int index = 0; index < formula->sums.size; index++)
        for (int i = 0; i < formula->sums.items[index].condition_count; i++)
            note_hook(engine, formula->sums.items[index].conditions[i], (Hook){WAKE_SUM, index, 0});
    for (int index = 0; index < formula->integers.size; index++) {
        const Integer *x = formula->integers.items[index];
        if (!x->sums_on_low.size && !x->sums_on_high.size) continue;
        for (int position = 0; position < x->size - 1; position++) {
            Literal at_most = order_literal(x, position);
            note_hook(engine, at_most, (Hook){LOWER_HIGH, index, position});
            note_hook(engine, negation(at_most), (Hook){RAISE_LOW, index, position + 1});
        }
    }
}

void start_hooks(Engine *engine) {
    const Formula *formula = &engine->formula;
    int literals = 2 * formula->booleans, count = 0;
    int *starts = engine->hook_starts = new_zeros(engine->arena, int, literals + 1);
    note_hooks(engine);
    for (Literal literal = 0; literal <= literals; literal++)
        starts[literal] = count += starts[literal];
    engine->hooks = new_array(engine->arena, Hook, count);
    note_hooks(engine);

    for_each(x, formula->integers) (*x)->high = (*x)->size - 1;
    int propagators = formula->tables.size + formula->sums.size;
    engine->is_queued = new_zeros(engine->arena, bool, propagators);
    for (int propagator = 0; propagator < propagators; propagator++) enqueue(engine, propagator);
}
