/* Gomory's mixed-integer cuts, in exact arithmetic.
 *
 * The tableau says how to add the rows up to an equation in which the column is the only basic
 * variable. Those amounts are rounded, so that the equation is exact, with UNIT in the place of 1.
 * Each variable is counted from its nearer bound, and mixed-integer rounding gives the cut. */
#include <math.h>

#include "relaxation.h"

static const int64_t UNIT = (int64_t)1 << 44, ROUNDING_ERROR = (int64_t)1 << 16;
static const double LARGEST_AMOUNT = 1e4, LARGEST_TERM = 1e12, SMALLEST_FRACTION = 0.02;
static const double LEAST_DEPTH = 1e-3;
enum { BITS_OF_A_WEIGHT = 20, COLUMNS_TO_TRY = 50 };

/* A column or a row's value, which is `bound` plus `sign` times some whole number from 0 to
 * `range`. */
typedef struct {
    Wide weight;
    int64_t bound, range;
    int sign;
} Shifted;

static Shifted shifted_variable(double value, int64_t least, int64_t most) {
    bool is_low = value - (double)least <= (double)most - value;
    return (Shifted){0, is_low ? least : most, most - least, is_low ? 1 : -1};
}

static Wide divided_down(Wide a, Wide positive) { return a / positive - (a % positive < 0); }

static Wide rounded(Wide weight, Wide fraction) {
    Wide whole = divided_down(weight, UNIT), beyond = weight - whole * UNIT - fraction;
    return whole * (UNIT - fraction) + (beyond > 0 ? beyond : 0);
}

/* Replace the weights of an equation whose terms add up to 0 by those of the cut, which says that
 * they add up to at most `total`. */
static bool round_equation(Shifted *terms, int count, Wide *total) {
    Wide limit = 0;
    for (Shifted *term = terms; term < terms + count; term++) {
        if (fabs((double)term->weight) * (1 + fabs((double)term->bound) + (double)term->range) >
            LARGEST_TERM * UNIT)
            return false;
        limit -= term->weight * term->bound;
        term->weight *= term->sign;
        Wide short_by = -term->weight & (UNIT - 1); /* of a whole number of units */
        if (short_by < ROUNDING_ERROR) term->weight += short_by, limit += short_by * term->range;
    }
    Wide fraction = limit & (UNIT - 1);
    if (fraction < SMALLEST_FRACTION * UNIT || fraction > (1 - SMALLEST_FRACTION) * UNIT)
        return false;
    *total = rounded(limit, fraction);
    for (Shifted *term = terms; term < terms + count; term++) {
        term->weight = term->range ? term->sign * rounded(term->weight, fraction) : 0;
        *total += term->weight * term->bound;
    }
    return true;
}

/* Make the weights small, by a division that rounds each in the safe direction. */
static double shrink_to_row(Arena *arena, const Simplex *simplex, const Shifted *terms, Wide total,
                            Row *cut) {
    double heaviest = 0, length = 0, value = 0;
    for (int i = 0; i < simplex->columns; i++) {
        total -= terms[i].weight * terms[i].bound;
        if (terms[i].range) heaviest = fmax(heaviest, fabs((double)terms[i].weight));
    }
    Wide divisor = (Wide)ldexp(heaviest, -BITS_OF_A_WEIGHT) + 1,
         most = divided_down(total, divisor), least = 0;
    *cut = (Row){.entries = new_array(arena, Entry, simplex->columns)};
    double reach = 0;
    for (int i = 0; i < simplex->columns; i++) {
        Shifted term = terms[i];
        int64_t weight =
            term.range ? term.sign * (int64_t)divided_down(term.sign * term.weight, divisor) : 0;
        if (!weight) continue;
        cut->entries[cut->size++] = (Entry){i, weight};
        most += (Wide)weight * term.bound;
        least += (Wide)weight * (int64_t)(weight > 0 ? simplex->least[i] : simplex->most[i]);
        value += (double)weight * simplex->value[i], length += (double)weight * (double)weight;
        reach += fabs((double)weight) * simplex->most[i];
    }
    if (!cut->size || reach > LARGEST_REACH || most < least || value <= (double)most) return 0;
    cut->least = (int64_t)least, cut->most = (int64_t)most;
    return (value - (double)most) / sqrt(length);
}

/* Make the cut that comes from a basic column, and return how deep it is; or return 0. */
static double gomory_cut(Arena *arena, const Simplex *simplex, const Row *rows, int column,
                         Row *cut) {
    int columns = simplex->columns;
    Shifted *terms = new_array(arena, Shifted, columns + simplex->rows), *of_rows = terms + columns;
    for (int i = 0; i < columns; i++)
        terms[i] = shifted_variable(simplex->value[i], (int64_t)simplex->least[i],
                                    (int64_t)simplex->most[i]);
    for (int i = 0; i < simplex->rows; i++) {
        of_rows[i] = shifted_variable(simplex->value[columns + i] / simplex->scale[i],
                                      rows[i].least, rows[i].most);
        double amount = weight_of_row_in(simplex, i, column);
        if (!(fabs(amount) < LARGEST_AMOUNT)) return 0;
        of_rows[i].weight = -llround(amount * UNIT);
        for (int j = 0; amount && j < rows[i].size; j++)
            terms[rows[i].entries[j].column].weight -=
                of_rows[i].weight * rows[i].entries[j].weight;
    }
    Wide total;
    if (!round_equation(terms, columns + simplex->rows, &total)) return 0;
    for (int i = 0; i < simplex->rows; i++)
        for (int j = 0; of_rows[i].weight && j < rows[i].size; j++)
            terms[rows[i].entries[j].column].weight +=
                of_rows[i].weight * rows[i].entries[j].weight;
    return shrink_to_row(arena, simplex, terms, total, cut);
}

typedef struct {
    Row row;
    double depth;
    int column;
} Cut;

static int deepest_first(const void *first, const void *second) {
    const Cut *a = first, *b = second;
    return a->depth == b->depth ? order_of(a->column, b->column) : a->depth < b->depth ? 1 : -1;
}

static void drop_loose_cuts(Relaxation *relaxation) {
    Simplex *simplex = &relaxation->simplex;
    Row *rows = relaxation->program.rows.items;
    int kept = relaxation->stated_rows;
    for (int i = kept; i < simplex->rows; i++)
        if (simplex->place[simplex->columns + i] < 0)
            relaxation->reaches[kept] = relaxation->reaches[i], rows[kept++] = rows[i];
    relaxation->program.rows.size = kept;
    reset_simplex(simplex, rows, kept);
}

static bool add_cuts(Engine *engine, Relaxation *relaxation) {
    Simplex *simplex = &relaxation->simplex;
    Vector(Cut) cuts = {0};
    int start = (int)(next_random(engine) % simplex->columns), tried = 0;
    for (int i = 0; i < simplex->columns && tried < COLUMNS_TO_TRY; i++) {
        int column = (start + i) % simplex->columns;
        double value = simplex->value[column];
        if (simplex->place[column] < 0 || fabs(value - round(value)) < SMALLEST_FRACTION) continue;
        Cut cut = {.column = column};
        tried++;
        cut.depth =
            gomory_cut(engine->scratch, simplex, relaxation->program.rows.items, column, &cut.row);
        engine->work += 2 * (simplex->columns + simplex->rows);
        if (cut.depth > LEAST_DEPTH) push(engine->scratch, cuts, cut);
    }
    sort(cuts, deepest_first);
    cuts.size = (int)min(cuts.size, CUTS_IN_A_ROUND);
    for_each(cut, cuts) {
        cut->row.entries = new_copy(engine->arena, cut->row.entries, cut->row.size);
        push(engine->arena, relaxation->program.rows, cut->row);
        note_reach(relaxation, simplex->rows);
        add_row(simplex, cut->row);
    }
    arena_reset(engine->scratch);
    return cuts.size;
}

/* Cuts are added in a few rounds. Then those that the solution does not touch are dropped. */
bool revise_cuts(Engine *engine, Relaxation *relaxation) {
    if (relaxation->cut_rounds > CUT_ROUNDS) return false;
    if (relaxation->cut_rounds++ < CUT_ROUNDS && add_cuts(engine, relaxation)) return true;
    relaxation->cut_rounds = CUT_ROUNDS + 1;
    if (relaxation->simplex.rows == relaxation->stated_rows) return false;
    drop_loose_cuts(relaxation);
    return true;
}
