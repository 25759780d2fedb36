/* A table keeps its possible rows as a bit set, and strikes out each literal that has none left.
 *
 * It loses rows in steps, one for each false literal that some possible row needed, and keeps the
 * set of every earlier step too. So backtracking only has to lower a number, and an explanation can
 * read off which literal each row was lost to. */
#include "../encoding/encoding.h"

typedef struct {
    int cause;      /* the entry of the false literal */
    int live_count; /* how many entries still have a row */
} Step;

struct Table {
    Propagator propagator;
    int words;    /* the length of a bit set of its rows */
    int count;    /* of its entries */
    int64_t step; /* the current one; what is lost at the root counts as step 0 */
    Step *steps;
    uint64_t *alive;   /* for each step, the rows that are possible after it; and one spare set */
    uint64_t *needing; /* for each entry, the rows that need its literal */
    Literal *literals; /* for each entry */
    int *live;         /* the entries, with those that still have a row first */
};

static inline uint64_t *alive_after(const Table *table, int64_t step) {
    return table->alive + step * table->words;
}

static inline uint64_t *rows_of(const Table *table, int64_t entry) {
    return table->needing + entry * table->words;
}

static inline bool intersect(const uint64_t *a, const uint64_t *b, int words) {
    if (words <= 2)
        return (a[0] & b[0]) | (a[words - 1] & b[words - 1]); /* Most tables are small. */
    for (int word = 0; word < words; word++)
        if (a[word] & b[word]) return true;
    return false;
}

/* The literal of this entry has become false. Return whether that costs the table any rows. */
static bool lose_rows(Engine *engine, void *self, int64_t entry, int64_t rise) {
    Table *table = self;
    int words = table->words;
    uint64_t *before = alive_after(table, table->step), *after = before;
    const uint64_t *lost = rows_of(table, entry);
    if (!intersect(lost, before, words)) return false;
    if (engine->level) {
        table->steps[table->step + 1] = (Step){(int)entry, table->steps[table->step].live_count};
        set_until_backtrack(engine, &table->step, table->step + 1);
        after += words;
    }
    for (int word = 0; word < words; word++) after[word] = before[word] & ~lost[word];
    return true;
}

static bool propagate_table(Engine *engine, void *self) {
    Table *table = self;
    const uint64_t *alive = alive_after(table, table->step), *needing = table->needing;
    int *live = table->live, before = table->steps[table->step].live_count, kept = 0;
    int words = table->words;
    for (int i = 0; i < before; i++) {
        int entry = live[i];
        live[i] = live[kept], live[kept] = entry;
        kept += intersect(needing + (size_t)entry * words, alive, words);
    }
    table->steps[table->step].live_count = kept;
    engine->work += before + words;
    for (int i = kept; i < before; i++)
        if (!infer(engine, negation(table->literals[live[i]]), (Note){.item = live[i]}))
            return false;
    return true;
}

/* Blame the literals that the rows of an entry were lost to. This goes from the last step back, so
 * that a literal which must be blamed anyway also answers for the rows that others took first. */
static void explain(Engine *engine, void *self, Note note, int64_t bound) {
    const Table *table = self;
    int words = table->words;
    uint64_t *left = alive_after(table, table->count + 1);
    for (int word = 0; word < words; word++) left[word] = rows_of(table, note.item)[word];
    for (int64_t step = table->step; step > 0; step--) {
        if (!intersect(left, alive_after(table, step - 1), words)) continue;
        int cause = table->steps[step].cause;
        blame(engine, negation(table->literals[cause]));
        for (int word = 0; word < words; word++) left[word] &= ~rows_of(table, cause)[word];
    }
}

/* There must be a row at least, and just so many entries must be added. */
Table *new_table(Encoder *encoder, int row_count, int64_t entry_count) {
    Arena *arena = encoder->arena;
    int words = (row_count + 63) / 64;
    spend(encoder, entry_count);
    spend(encoder, entry_count * words);
    Table *table =
        new_propagator(encoder, Table, lose_rows, propagate_table, explain, .cost = CHEAP);
    table->words = words;
    table->steps = new_array(arena, Step, entry_count + 1);
    table->steps[0].live_count = (int)entry_count;
    table->alive = new_array(arena, uint64_t, (entry_count + 2) * words);
    memset(table->alive, 0xff, words * sizeof *table->alive);
    table->needing = new_zeros(arena, uint64_t, entry_count *words);
    table->literals = new_array(arena, Literal, entry_count);
    table->live = new_array(arena, int, entry_count);
    return table;
}

/* Add an entry, without rows so far, and return its number. */
int add_entry(Encoder *encoder, Table *table, Literal literal) {
    int entry = table->count++;
    table->literals[entry] = literal;
    table->live[entry] = entry;
    wake_when_true(encoder, table, negation(literal), entry);
    return entry;
}

/* Add an entry for each value of a variable, and return the number of the first. */
int add_column(Encoder *encoder, Table *table, Integer *x) {
    for (int64_t position = 0; position < x->values.size; position++)
        add_entry(encoder, table, equals_at(encoder, x, position));
    return table->count - (int)x->values.size;
}

void set_row(Table *table, int entry, int row) {
    rows_of(table, entry)[row / 64] |= (uint64_t)1 << row % 64;
}

/* Allow only these rows, which hold positions in the domains, end to end. */
void add_rows(Encoder *encoder, Integer *const *columns, int width, const int *positions,
              int count) {
    if (!count) return clause_of(encoder, NEVER);
    int64_t entries = 0;
    for (int i = 0; i < width; i++) entries += is_fixed(columns[i]) ? 0 : columns[i]->values.size;
    Table *table = new_table(encoder, count, entries);
    for (int i = 0; i < width; i++) {
        if (is_fixed(columns[i])) continue;
        int first = add_column(encoder, table, columns[i]);
        for (int row = 0; row < count; row++)
            set_row(table, first + positions[(size_t)row * width + i], row);
    }
}
