/* Tables of allowed rows go to the propagator in `rows.c`. So do forbidden rows, turned into
 * allowed ones, if they forbid much and leave few. Otherwise each becomes a clause. */
#include "../encoding/arithmetic.h"
#include "../relaxation/program.h"

typedef struct {
    Ints variables;
    Rows rows;
    bool allowed;
} StatedTable;

enum { MOST_ROWS_TO_INVERT = 1024, MOST_ROWS_OF_A_FUNCTION = 256 };

/* The rows that the domains allow, as positions in them. */
typedef struct {
    Integer **columns;
    int *positions;
    int width, count;
} Possible;

static bool is_possible(const Encoder *encoder, const StatedTable *table, const int64_t *row) {
    for (int i = 0; i < table->variables.size; i++)
        if (!has_value(integer(encoder, table->variables.items[i])->values, row[i])) return false;
    return true;
}

/* A wide column, and the partner of a Boolean or of a constant, keeps only the values in its rows.
 */
static void narrow(Encoder *encoder, const void *constraint) {
    const StatedTable *table = constraint;
    int width = table->variables.size;
    bool has_tiny = false;
    for_each(variable, table->variables) has_tiny |= integer(encoder, *variable)->values.size <= 2;
    for (int i = 0; table->allowed && i < width; i++) {
        Integer *x = integer(encoder, table->variables.items[i]);
        x->is_index |= width == 2 && !i;
        if (is_narrow(x) && !(width <= 2 && has_tiny && !is_fixed(x))) continue;
        Numbers values = {0};
        spend(encoder, table->rows.count);
        for (int row = 0; row < table->rows.count; row++) {
            const int64_t *numbers = table->rows.items + (size_t)row * width;
            if (width > 2 || is_possible(encoder, table, numbers))
                push(encoder->scratch, values, numbers[i]);
        }
        keep_listed(encoder, &table->variables.items[i], 1, values);
    }
}

static Possible possible_rows(Encoder *encoder, const StatedTable *table) {
    int width = table->variables.size;
    Possible rows = {new_array(encoder->scratch, Integer *, width),
                     new_array(encoder->scratch, int, (size_t)table->rows.count *width), width, 0};
    for (int i = 0; i < width; i++) rows.columns[i] = integer(encoder, table->variables.items[i]);
    spend(encoder, table->rows.count / 8);
    for (int row = 0; row < table->rows.count; row++) {
        const int64_t *values = table->rows.items + (size_t)row * width;
        int *found = rows.positions + (size_t)rows.count * width, i = 0;
        while (i < width && (found[i] = (int)position_of(rows.columns[i]->values, values[i])) >= 0)
            i++;
        rows.count += i == width;
    }
    return rows;
}

/* Each value of one of two columns needs a partner in the other. */
static void add_supports(Encoder *encoder, Possible rows, int column) {
    Integer *x = rows.columns[column], *other = rows.columns[1 - column];
    Literals *clauses = new_zeros(encoder->scratch, Literals, x->values.size);
    for (const int *row = rows.positions; row < rows.positions + 2 * (size_t)rows.count; row += 2)
        push(encoder->scratch, clauses[row[column]], equals_at(encoder, other, row[1 - column]));
    for (int64_t position = 0; position < x->values.size; position++) {
        push(encoder->scratch, clauses[position], negation(equals_at(encoder, x, position)));
        add_clause(encoder, clauses[position].items, clauses[position].size);
    }
}

static void add_other_rows(Encoder *encoder, Possible rows, int all_rows) {
    int width = rows.width;
    bool *forbidden = new_zeros(encoder->scratch, bool, all_rows);
    for (int row = 0; row < rows.count; row++) {
        int64_t number = 0;
        for (int i = width - 1; i >= 0; i--)
            number =
                number * rows.columns[i]->values.size + rows.positions[(size_t)row * width + i];
        forbidden[number] = true;
    }
    int *others = new_array(encoder->scratch, int, (size_t)all_rows *width), other_count = 0;
    int *current = new_zeros(encoder->scratch, int, width);
    for (int number = 0; number < all_rows; number++) {
        int *row = others + (size_t)other_count * width;
        for (int i = 0; i < width; i++) row[i] = current[i];
        other_count += !forbidden[number];
        for (int i = 0; i < width && ++current[i] == rows.columns[i]->values.size; i++)
            current[i] = 0;
    }
    add_rows(encoder, rows.columns, width, others, other_count);
}

static void forbid_each(Encoder *encoder, const StatedTable *table) {
    int width = table->variables.size;
    Literal *clause = new_array(encoder->scratch, Literal, width);
    for (int row = 0; row < table->rows.count; row++) {
        const int64_t *values = table->rows.items + (size_t)row * width;
        if (!is_possible(encoder, table, values)) continue;
        for (int i = 0; i < width; i++)
            clause[i] =
                negation(equals(encoder, integer(encoder, table->variables.items[i]), values[i]));
        add_clause(encoder, clause, width);
    }
}

/* A table of two columns is stated by clauses if one has at most two values. */
static bool is_plain(const Encoder *encoder, const void *constraint) {
    const StatedTable *table = constraint;
    if (!table->allowed || table->variables.size != 2) return false;
    return integer(encoder, table->variables.items[0])->values.size <= 2 ||
           integer(encoder, table->variables.items[1])->values.size <= 2;
}

/* So is one with few rows for each value, such as an array of numbers. */
static bool is_a_sparse_pair(Possible rows) {
    return rows.width == 2 &&
           rows.count <= 2 * max(rows.columns[0]->values.size, rows.columns[1]->values.size);
}

static void post(Encoder *encoder, const void *constraint) {
    const StatedTable *table = constraint;
    int64_t all_rows = 1;
    for_each(variable, table->variables)
        all_rows = min(all_rows, MOST_ROWS_TO_INVERT + 1) *
                   min(integer(encoder, *variable)->values.size, MOST_ROWS_TO_INVERT + 1);
    if (!table->allowed && all_rows > MOST_ROWS_TO_INVERT) return forbid_each(encoder, table);

    Possible rows = possible_rows(encoder, table);
    if (is_plain(encoder, table) || (table->allowed && is_a_sparse_pair(rows))) {
        add_supports(encoder, rows, 0);
        add_supports(encoder, rows, 1);
    } else if (table->allowed) {
        add_rows(encoder, rows.columns, rows.width, rows.positions, rows.count);
    } else if (rows.count > 1 && rows.count > all_rows / 4) {
        add_other_rows(encoder, rows, (int)all_rows);
    } else {
        forbid_each(encoder, table);
    }
}

bool add_function_table(Encoder *encoder, Integer *result, Integer *a, Integer *b,
                        int64_t (*function)(int64_t, int64_t)) {
    if (!is_narrow(result) ||
        a->values.size > MOST_ROWS_OF_A_FUNCTION / (a == b ? 1 : b->values.size))
        return false;
    int rows[3 * MOST_ROWS_OF_A_FUNCTION], count = 0;
    for (int i = 0; i < a->values.size; i++) {
        for (int j = a == b ? i : 0; j < (a == b ? i + 1 : b->values.size); j++) {
            int64_t value = function(value_at(a->values, i), value_at(b->values, j));
            int *row = rows + 3 * count;
            row[0] = i, row[1] = j, row[2] = (int)position_of(result->values, value);
            count += row[2] >= 0;
        }
    }
    add_rows(encoder, (Integer *[]){a, b, result}, 3, rows, count);
    return true;
}

/* Where one of two columns is a function of the other, it is a sum over the values of that. */
static void relax(Relaxer *relaxer, const void *constraint) {
    const StatedTable *table = constraint;
    const int64_t *rows = table->rows.items;
    for (int from = 0; table->allowed && table->variables.size == 2 && from < 2; from++) {
        int argument = table->variables.items[from], result = table->variables.items[1 - from],
            ascending = 1;
        while (ascending < table->rows.count &&
               rows[2 * ascending + from - 2] < rows[2 * ascending + from])
            ascending++;
        if (ascending < table->rows.count) continue;
        relax_variable(relaxer, -1, result);
        for (int row = 0; row < table->rows.count; row++)
            relax_value(relaxer, rows[2 * row + 1 - from], argument, rows[2 * row + from]);
        return end_row(relaxer, 0, 0);
    }
}

const Kind TABLE = {
    .layout = {"Table",
               sizeof(StatedTable),
               {FIELD(StatedTable, variables, VARIABLES), FIELD(StatedTable, rows, NUMBER_ROWS),
                FIELD(StatedTable, allowed, A_TRUTH)}},
    .narrow = narrow,
    .is_plain = is_plain,
    .post = post,
    .relax = relax,
};
