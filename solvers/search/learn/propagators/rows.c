/* A table keeps its possible rows as a bit set, and strikes out each literal that has none left.
 *
 * It keeps the set of every earlier step too. So backtracking only has to lower a number, and an
 * explanation can read off which literal each row was lost to. */
#include "../engine/engine.h"

static inline uint64_t *alive_after(const TableState *state, int step, int words) {
    return state->alive + (size_t)step * words;
}

static inline bool intersect(const uint64_t *a, const uint64_t *b, int words) {
    if (words <= 2)
        return (a[0] & b[0]) | (a[words - 1] & b[words - 1]); /* Most tables are small. */
    for (int word = 0; word < words; word++)
        if (a[word] & b[word]) return true;
    return false;
}

void start_tables(Engine *engine) {
    Arena *arena = engine->arena;
    TableState *state = engine->tables = new_array(arena, TableState, engine->formula.tables.size);
    int most_words = 0;
    for_each(table, engine->formula.tables) {
        *state = (TableState){
            .steps = new_array(arena, Step, table->size + 1),
            .alive = new_array(arena, uint64_t, (size_t)(table->size + 1) * table->words),
            .live = new_array(arena, int, table->size)};
        state->steps[0].live_count = table->size;
        memset(state->alive, 0xff, table->words * sizeof *state->alive);
        for (int i = 0; i < table->size; i++) state->live[i] = table->first + i;
        if (table->words > most_words) most_words = table->words;
        state++;
    }
    engine->rows = new_array(arena, uint64_t, most_words);
}

/* The literal of this entry has become false. Return whether that costs its table any rows. */
bool lose_rows(Engine *engine, int index) {
    const Entry *entry = &engine->formula.entries.items[index];
    TableState *state = &engine->tables[entry->table];
    int words = engine->formula.tables.items[entry->table].words;
    uint64_t *before = alive_after(state, state->step, words), *after = before;
    if (!intersect(entry->rows, before, words)) return false;
    if (engine->level) {
        state->steps[state->step + 1] = (Step){index, state->steps[state->step].live_count};
        set_until_backtrack(engine, &state->step, state->step + 1);
        after += words;
    }
    for (int word = 0; word < words; word++) after[word] = before[word] & ~entry->rows[word];
    return true;
}

static bool fail(Engine *engine, int entry) {
    engine->explanations.size = 0;
    blame(engine, negation(engine->formula.entries.items[entry].literal));
    explain_table(engine, entry);
    return conflict_of(engine, engine->explanations.items, engine->explanations.size);
}

bool propagate_table(Engine *engine, int index) {
    const Entry *entries = engine->formula.entries.items;
    TableState *state = &engine->tables[index];
    int words = engine->formula.tables.items[index].words;
    const uint64_t *alive = alive_after(state, state->step, words);
    int *live = state->live, before = state->steps[state->step].live_count, kept = 0;
    for (int i = 0; i < before; i++) {
        int entry = live[i];
        live[i] = live[kept], live[kept] = entry;
        kept += intersect(entries[entry].rows, alive, words);
    }
    state->steps[state->step].live_count = kept;
    engine->work += before + words;
    for (int i = kept; i < before; i++) {
        Literal literal = entries[live[i]].literal;
        if (is_false(engine, literal)) continue;
        if (is_true(engine, literal)) return fail(engine, live[i]);
        assign(engine, negation(literal), reason(BY_TABLE, live[i]));
    }
    return true;
}

/* Blame the literals that the rows of an entry were lost to. This goes from the last step back, so
 * that a literal which must be blamed anyway also answers for the rows that others took first. */
void explain_table(Engine *engine, int index) {
    const Entry *entries = engine->formula.entries.items;
    const TableState *state = &engine->tables[entries[index].table];
    int words = engine->formula.tables.items[entries[index].table].words;
    uint64_t *left = engine->rows;
    for (int word = 0; word < words; word++) left[word] = entries[index].rows[word];
    for (int step = state->step; step > 0; step--) {
        if (!intersect(left, alive_after(state, step - 1, words), words)) continue;
        const Entry *cause = &entries[state->steps[step].cause];
        blame(engine, cause->literal);
        for (int word = 0; word < words; word++) left[word] &= ~cause->rows[word];
    }
}
