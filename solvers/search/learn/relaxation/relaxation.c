/* The simplex method says how much of each row to take. Those amounts are rounded to whole numbers,
 * and the rows are added up exactly. That gives one inequality which surely holds, whatever errors
 * the simplex has made, and which is propagated and explained as any sum is. It bounds the
 * objective, and what it says of the other variables is known as reduced-cost fixing. */
#include "relaxation.h"

#include <math.h>

enum { PIVOTS_BETWEEN_RESETS = 20000, PIVOTS_FOR_EACH_ROW = 20 };
enum { STEPS_IN_A_UNIT_OF_WORK = 6, MOST_STEPS_IN_A_RUN = 5000000 }; /* of the simplex method */
static const double LARGEST_SUM = 1e18, PERTURBATION = 1e-7;

/* The objective keeps its first bounds, or else the program would stop at those that it has given.
 */
static void copy_bounds(const Engine *engine, Relaxation *relaxation, int first) {
    for (int i = first; i < relaxation->program.columns.size; i++) {
        relaxation->simplex.least[i] =
            (double)lowest_in(engine, relaxation->program.columns.items[i]);
        relaxation->simplex.most[i] =
            (double)highest_in(engine, relaxation->program.columns.items[i]);
    }
}

/* Leave the weights of the sum of the rows in `weights`, and return its total. */
static int64_t add_up_rows(Engine *engine, Relaxation *relaxation) {
    const Row *rows = relaxation->program.rows.items;
    double reach = 0, *amounts = relaxation->amounts;
    for (int i = 0; i < relaxation->program.rows.size; i++) {
        amounts[i] = multiplier_of(&relaxation->simplex, i, relaxation->status);
        reach += fabs(amounts[i]) * relaxation->reaches[i];
    }
    memset(relaxation->weights, 0, relaxation->program.columns.size * sizeof(int64_t));
    if (!isnormal(reach)) return 0;
    double scale = ldexp(1, ilogb(LARGEST_SUM / reach));
    int64_t total = 0;
    for (int i = 0; i < relaxation->program.rows.size; i++) {
        int64_t amount = (int64_t)(amounts[i] * scale + copysign(0.5, amounts[i]));
        if (!amount) continue;
        total += amount * (amount > 0 ? rows[i].most : rows[i].least);
        for (const Entry *entry = rows[i].entries; entry < rows[i].entries + rows[i].size; entry++)
            relaxation->weights[entry->column] += amount * entry->weight;
        engine->work += rows[i].size / 2;
    }
    return total;
}

/* Add the sum of the rows to the derived inequalities, and return its slack. */
static int64_t derive(Engine *engine, Relaxation *relaxation) {
    const Derived *last =
        relaxation->in_use ? &relaxation->derived.items[relaxation->in_use - 1] : NULL;
    relaxation->addends.size = last ? last->first + last->count : 0;
    relaxation->derived.size = (int)relaxation->in_use;
    Derived sum = {relaxation->addends.size, 0, add_up_rows(engine, relaxation), false};
    int64_t least = 0;
    for (int i = 0; i < relaxation->program.columns.size; i++) {
        int64_t weight = relaxation->weights[i];
        if (!weight) continue;
        Column column = relaxation->program.columns.items[i];
        Addend addend = {magnitude(weight), 0, column.side, column.literal};
        if (weight < 0 && column.side == UNMADE) addend.literal ^= 1, sum.total -= weight;
        if (weight < 0 && column.side != UNMADE) addend.side ^= 1;
        int64_t value = value_now(engine, &addend);
        least += addend.weight * value;
        addend.span = addend.weight * (value - value_at_root(engine, &addend));
        push(engine->arena, relaxation->addends, addend);
        sum.count++;
    }
    push(engine->arena, relaxation->derived, sum);
    engine->work +=
        (relaxation->program.columns.size + relaxation->program.rows.size) / 4 + sum.count;
    return sum.total - least;
}

enum { CONFLICT = -1 };

static bool propagate_derived(Engine *engine, Relaxation *relaxation) {
    int64_t slack = derive(engine, relaxation);
    int index = relaxation->derived.size - 1, inferences = engine->inferences.size;
    if (slack < 0) return fail(engine, (Note){CONFLICT, CONFLICT, index});
    Derived sum = relaxation->derived.items[index];
    bool is_sound = true;
    for (const Addend *addend = relaxation->addends.items + sum.first; is_sound && sum.count--;
         addend++)
        is_sound =
            limit_addend(engine, addend, slack, (Note){addend->side, addend->literal, index});
    if (engine->inferences.size > inferences)
        set_until_backtrack(engine, &relaxation->in_use, index + 1);
    return is_sound;
}

void note_reach(Relaxation *relaxation, int index) {
    Row row = relaxation->program.rows.items[index];
    relaxation->reaches[index] = 1 + (double)max(magnitude(row.least), magnitude(row.most));
    for (int i = 0; i < row.size; i++)
        relaxation->reaches[index] +=
            fabs((double)row.entries[i].weight) * relaxation->simplex.most[row.entries[i].column];
}

static void solve(Engine *engine, Relaxation *relaxation) {
    Simplex *simplex = &relaxation->simplex;
    simplex->work = 0;
    if (!simplex->rows ||
        simplex->pivots > PIVOTS_BETWEEN_RESETS + PIVOTS_FOR_EACH_ROW * simplex->rows)
        reset_simplex(simplex, relaxation->program.rows.items, relaxation->program.rows.size);
    copy_bounds(engine, relaxation, 1);
    relaxation->status =
        solve_simplex(simplex, too_poor(engine, relaxation), simplex->work + MOST_STEPS_IN_A_RUN);
    engine->work += simplex->work / STEPS_IN_A_UNIT_OF_WORK;
}

static bool propagate_relaxation(Engine *engine, void *self) {
    Relaxation *relaxation = self;
    solve(engine, relaxation);
    learn_from_branch(engine, relaxation);
    if (!propagate_derived(engine, relaxation)) return false;
    if (!engine->level && relaxation->status == OPTIMAL && revise_cuts(engine, relaxation))
        make_due(engine, self);
    return true;
}

/* A note names its addend by its side and its literal, since the addends are sorted only now. */
static void explain(Engine *engine, void *self, Note note, int64_t bound) {
    Relaxation *relaxation = self;
    Derived *sum = &relaxation->derived.items[note.number];
    Addend *addends = relaxation->addends.items + sum->first;
    if (!sum->is_sorted) sort_addends(addends, sum->count);
    sum->is_sorted = true;
    int limited = sum->count - 1;
    while (limited >= 0 &&
           (addends[limited].side != note.rule || addends[limited].literal != note.item))
        limited--;
    explain_inequality(engine, (Inequality){addends, sum->count, sum->total, relaxation->rises},
                       limited, bound);
}

Relaxation *new_relaxation(Engine *engine, Program program) {
    Arena *arena = engine->arena;
    int columns = program.columns.size, rows = program.rows.size,
        room = rows + CUT_ROUNDS * CUTS_IN_A_ROUND;
    Relaxation *relaxation = new_array(arena, Relaxation, 1);
    *relaxation =
        (Relaxation){.propagator = {NULL, propagate_relaxation, explain, .cost = COSTLIEST},
                     .program = program,
                     .reaches = new_array(arena, double, room),
                     .stated_rows = rows,
                     .amounts = new_array(arena, double, room),
                     .weights = new_array(arena, int64_t, columns),
                     .rises = new_array(arena, Rise, columns),
                     .losses = new_zeros(arena, float, 2 * columns)};
    Simplex *simplex = &relaxation->simplex;
    new_simplex(arena, simplex, columns, room);
    copy_bounds(engine, relaxation, 0);
    for (int i = 0; i < rows; i++) note_reach(relaxation, i);
    /* Tiny costs for the other columns keep the method from going round in circles among ties. */
    for (int i = 1; i < columns; i++)
        simplex->cost[i] = -PERTURBATION * (1 + (double)(next_random(engine) % 1024) / 1024);
    simplex->cost[0] = program.sense;
    return relaxation;
}
