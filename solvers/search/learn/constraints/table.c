/* Tables of allowed rows go to the table propagator. So do forbidden rows, turned into allowed
 * ones, if they forbid much and leave few. Otherwise each becomes a clause. */
#include "../encoding/encoding.h"

enum { MOST_ROWS_TO_INVERT = 1024 };

void start_table(Encoder *encoder, int row_count) {
    Formula *formula = encoder->formula;
    Table table = {.first = formula->entries.size, .words = (row_count + 63) / 64};
    push(encoder->arena, formula->tables, table);
}

/* Add entries, without rows so far, to the latest table. */
Entry *new_entries(Encoder *encoder, const Literal *literals, int count) {
    Formula *formula = encoder->formula;
    int index = formula->tables.size - 1, words = formula->tables.items[index].words;
    spend(encoder, (int64_t)count * words);
    uint64_t *rows = new_zeros(encoder->arena, uint64_t, (size_t)count * words);
    for (int i = 0; i < count; i++)
        push(encoder->arena, formula->entries, (Entry){literals[i], index, rows + i * words});
    formula->tables.items[index].size += count;
    return formula->entries.items + formula->entries.size - count;
}

/* Add an entry for each value of a variable. */
Entry *new_column(Encoder *encoder, Integer *x) {
    for (int position = 0; position < x->size; position++) equals_at(encoder, x, position);
    return new_entries(encoder, x->equals, x->size);
}

/* Allow only these rows, which hold positions in the domains, end to end. */
void add_rows(Encoder *encoder, const int *variables, int width, const int *positions, int count) {
    if (!count) return clause_of(encoder, NEVER);
    start_table(encoder, count);
    for (int i = 0; i < width; i++) {
        Entry *column = new_column(encoder, integer(encoder, variables[i]));
        for (int row = 0; row < count; row++)
            set_row(&column[positions[(size_t)row * width + i]], row);
    }
}

/* Turn the values of the rows into positions, and drop each row that a domain rules out. */
static int possible_rows(Encoder *encoder, const Constraint *table, int *positions) {
    int count = 0;
    for (int row = 0; row < table->row_count; row++) {
        const int64_t *values = table->numbers + (size_t)row * table->size;
        int *found = positions + (size_t)count * table->size, i = 0;
        while (i < table->size &&
               (found[i] = position_of(integer(encoder, table->variables[i]), values[i])) >= 0)
            i++;
        count += i == table->size;
    }
    return count;
}

static void add_other_rows(Encoder *encoder, const Constraint *table, const int *positions,
                           int count, int all_rows) {
    int width = table->size, *sizes = new_array(encoder->scratch, int, width);
    for (int i = 0; i < width; i++) sizes[i] = integer(encoder, table->variables[i])->size;
    bool *forbidden = new_zeros(encoder->scratch, bool, all_rows);
    for (int row = 0; row < count; row++) {
        int number = 0;
        for (int i = width - 1; i >= 0; i--)
            number = number * sizes[i] + positions[(size_t)row * width + i];
        forbidden[number] = true;
    }
    int *others = new_array(encoder->scratch, int, (size_t)all_rows *width), other_count = 0;
    int *current = new_zeros(encoder->scratch, int, width);
    for (int number = 0; number < all_rows; number++) {
        int *row = others + (size_t)other_count * width;
        for (int i = 0; i < width; i++) row[i] = current[i];
        other_count += !forbidden[number];
        for (int i = 0; i < width && ++current[i] == sizes[i]; i++) current[i] = 0;
    }
    add_rows(encoder, table->variables, width, others, other_count);
}

static void forbid_each(Encoder *encoder, const Constraint *table, const int *positions,
                        int count) {
    Literal *clause = new_array(encoder->scratch, Literal, table->size);
    for (int row = 0; row < count; row++) {
        for (int i = 0; i < table->size; i++)
            clause[i] = negation(equals_at(encoder, integer(encoder, table->variables[i]),
                                           positions[(size_t)row * table->size + i]));
        add_clause(encoder, clause, table->size);
    }
}

void add_table(Encoder *encoder, const Constraint *table) {
    int *positions = new_array(encoder->scratch, int, (size_t)table->row_count * table->size);
    int count = possible_rows(encoder, table, positions);
    if (table->allowed) return add_rows(encoder, table->variables, table->size, positions, count);

    int64_t all_rows = 1;
    for (int i = 0; i < table->size && all_rows <= MOST_ROWS_TO_INVERT; i++)
        all_rows *= integer(encoder, table->variables[i])->size;
    if (count > 1 && all_rows <= MOST_ROWS_TO_INVERT && count > all_rows / 4)
        add_other_rows(encoder, table, positions, count, (int)all_rows);
    else
        forbid_each(encoder, table, positions, count);
}
