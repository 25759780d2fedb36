/* The whole tableau is kept, which suits programs of up to a few thousand rows and columns. A pivot
 * touches only the entries where both its row and its column are not 0. */
#include "simplex.h"

#include <math.h>

static const double NOISE = 1e-11, SMALLEST_PIVOT = 1e-7, TOLERANCE = 1e-6;

static inline double *column_at(const Simplex *simplex, int place) {
    return simplex->tableau + (size_t)place * simplex->room;
}

void new_simplex(Arena *arena, Simplex *simplex, int columns, int room) {
    int variables = columns + room;
    *simplex = (Simplex){.columns = columns,
                         .room = room,
                         .least = new_zeros(arena, double, variables),
                         .most = new_zeros(arena, double, variables),
                         .value = new_zeros(arena, double, variables),
                         .scale = new_array(arena, double, room),
                         .cost = new_zeros(arena, double, columns),
                         .basic = new_array(arena, int, room),
                         .nonbasic = new_array(arena, int, columns),
                         .place = new_array(arena, int, variables),
                         .tableau = new_array(arena, double, (size_t)columns *room),
                         .gain = new_array(arena, double, columns),
                         .norm = new_array(arena, double, room),
                         .pivot_row = new_array(arena, double, columns),
                         .touched = new_array(arena, int, room),
                         .candidates = new_array(arena, Candidate, columns)};
}

/* The row's entries in the tableau must be zeros. */
void add_row(Simplex *simplex, Row row) {
    int index = simplex->rows++, variable = simplex->columns + index;
    double heaviest = 1, value = 0, norm = 1;
    for (int i = 0; i < row.size; i++)
        heaviest = fmax(heaviest, fabs((double)row.entries[i].weight));
    double scale = simplex->scale[index] = 1 / heaviest;
    for (const Entry *entry = row.entries; entry < row.entries + row.size; entry++) {
        double weight = scale * (double)entry->weight;
        int place = simplex->place[entry->column];
        value += weight * simplex->value[entry->column];
        norm += weight * weight;
        if (place < 0) column_at(simplex, ~place)[index] += weight;
        for (int j = 0; place >= 0 && j < simplex->columns; j++)
            column_at(simplex, j)[index] += weight * column_at(simplex, j)[place];
        simplex->work += place < 0 ? 1 : simplex->columns;
    }
    simplex->least[variable] = scale * (double)row.least,
    simplex->most[variable] = scale * (double)row.most;
    simplex->value[variable] = value, simplex->norm[index] = norm;
    simplex->basic[index] = variable, simplex->place[variable] = index;
}

void reset_simplex(Simplex *simplex, const Row *rows, int count) {
    memset(simplex->tableau, 0, sizeof(double) * simplex->columns * simplex->room);
    for (int column = 0; column < simplex->columns; column++) {
        simplex->nonbasic[column] = column, simplex->place[column] = ~column;
        simplex->gain[column] = simplex->cost[column];
        simplex->value[column] = 0;
    }
    simplex->rows = 0, simplex->pivots = 0;
    simplex->work += (int64_t)simplex->columns * simplex->room;
    for (int i = 0; i < count; i++) add_row(simplex, rows[i]);
}

static void move_nonbasic(Simplex *simplex, int place, double value) {
    double step = value - simplex->value[simplex->nonbasic[place]];
    if (step == 0) return;
    simplex->value[simplex->nonbasic[place]] = value;
    const double *column = column_at(simplex, place);
    for (int i = 0; i < simplex->rows; i++)
        if (column[i] != 0) simplex->value[simplex->basic[i]] += step * column[i];
    simplex->work += simplex->rows;
}

/* Put each nonbasic variable at the bound that is best for the objective. */
static void settle_nonbasics(Simplex *simplex) {
    for (int place = 0; place < simplex->columns; place++) {
        int variable = simplex->nonbasic[place];
        double gain = simplex->gain[place];
        bool is_high =
            fabs(gain) > NOISE ? gain > 0 : simplex->value[variable] >= simplex->most[variable];
        move_nonbasic(simplex, place, is_high ? simplex->most[variable] : simplex->least[variable]);
    }
    simplex->work += simplex->columns;
}

/* Choose by the steepest edge. Return how far the variable is out of its bounds, or 0 if none is.
 */
static double choose_leaving(Simplex *simplex) {
    double steepest = 0, distance = 0;
    for (int i = 0; i < simplex->rows; i++) {
        int variable = simplex->basic[i];
        double below = simplex->least[variable] - simplex->value[variable];
        double above = simplex->value[variable] - simplex->most[variable];
        double out = below > above ? below : above;
        if (out <= TOLERANCE || out * out <= steepest * simplex->norm[i]) continue;
        steepest = out * out / simplex->norm[i], distance = out;
        simplex->blocked = i, simplex->direction = below > above ? 1 : -1;
    }
    simplex->work += simplex->rows;
    return distance;
}

/* The nonbasic variables that can move the blocked one toward its bound. */
static int list_candidates(Simplex *simplex) {
    int count = 0;
    for (int place = 0; place < simplex->columns; place++) {
        double entry = simplex->pivot_row[place] = column_at(simplex, place)[simplex->blocked];
        if (fabs(entry) < SMALLEST_PIVOT) continue;
        int variable = simplex->nonbasic[place];
        if (simplex->direction * entry > 0 ? simplex->value[variable] < simplex->most[variable]
                                           : simplex->value[variable] > simplex->least[variable])
            simplex->candidates[count++] =
                (Candidate){fabs(simplex->gain[place] / entry), fabs(entry), place};
    }
    simplex->work += 4 * simplex->columns;
    return count;
}

/* Take the candidate that costs the objective least, and of nearly equal ones the largest pivot.
 * One that would cross its whole range, and still not do, is only flipped to its other bound. */
static int choose_entering(Simplex *simplex, double distance) {
    Candidate *candidates = simplex->candidates;
    int count = list_candidates(simplex), left = count;
    for (; left; left--) {
        double limit = INFINITY;
        for (int i = 0; i < left; i++)
            limit = fmin(limit, candidates[i].ratio + NOISE / candidates[i].size);
        int best = -1;
        for (int i = 0; i < left; i++)
            if (candidates[i].ratio <= limit &&
                (best < 0 || candidates[i].size > candidates[best].size))
                best = i;
        simplex->work += 2 * left;
        if (best < 0) break; /* Rounding has made nonsense of the numbers. */
        Candidate chosen = candidates[best];
        int variable = simplex->nonbasic[chosen.place];
        if ((distance -= chosen.size * (simplex->most[variable] - simplex->least[variable])) <
            TOLERANCE) {
            for (int i = left; i < count; i++) {
                int flipped = simplex->nonbasic[candidates[i].place];
                bool is_low = simplex->value[flipped] < simplex->most[flipped];
                move_nonbasic(simplex, candidates[i].place,
                              is_low ? simplex->most[flipped] : simplex->least[flipped]);
            }
            return chosen.place;
        }
        candidates[best] = candidates[left - 1], candidates[left - 1] = chosen;
    }
    return -1;
}

static inline void set_entry(Simplex *simplex, double *column, int row, double entry) {
    if (fabs(entry) < NOISE) entry = 0;
    simplex->norm[row] += entry * entry - column[row] * column[row];
    column[row] = entry;
}

/* Exchange the blocked variable, which goes to its bound, with the nonbasic one at this place. */
static void pivot(Simplex *simplex, int place) {
    int row = simplex->blocked, leaving = simplex->basic[row], entering = simplex->nonbasic[place];
    double *pivot_column = column_at(simplex, place), inverse = 1 / pivot_column[row];
    double bound = simplex->direction > 0 ? simplex->least[leaving] : simplex->most[leaving];
    move_nonbasic(simplex, place,
                  simplex->value[entering] + (bound - simplex->value[leaving]) * inverse);
    simplex->value[leaving] = bound;

    int count = 0, *touched = simplex->touched;
    for (int i = 0; i < simplex->rows; i++) {
        touched[count] = i;
        count += pivot_column[i] != 0 && i != row;
    }
    double norm = 1 + inverse * inverse;
    for (int j = 0; j < simplex->columns; j++) {
        if (simplex->pivot_row[j] == 0 || j == place) continue;
        double *column = column_at(simplex, j),
               factor = column[row] = -simplex->pivot_row[j] * inverse;
        for (const int *i = touched; i < touched + count; i++)
            set_entry(simplex, column, *i, column[*i] + factor * pivot_column[*i]);
        simplex->gain[j] += factor * simplex->gain[place];
        norm += factor * factor;
        simplex->work += 3 * count;
    }
    for (const int *i = touched; i < touched + count; i++) {
        set_entry(simplex, pivot_column, *i, pivot_column[*i] * inverse);
        simplex->norm[*i] = fmax(simplex->norm[*i], 1);
    }
    pivot_column[row] = inverse;
    simplex->gain[place] *= inverse;
    simplex->norm[row] = norm;
    simplex->basic[row] = entering, simplex->place[entering] = row;
    simplex->nonbasic[place] = leaving, simplex->place[leaving] = ~place;
    simplex->pivots++;
    simplex->work += simplex->rows + simplex->columns;
}

Status solve_simplex(Simplex *simplex, double too_poor, int64_t last_work) {
    settle_nonbasics(simplex);
    for (double distance; (distance = choose_leaving(simplex));) {
        if (simplex->work >= last_work || simplex->cost[0] * simplex->value[0] < too_poor)
            return UNFINISHED;
        int place = choose_entering(simplex, distance);
        if (place < 0) return INFEASIBLE;
        pivot(simplex, place);
    }
    return OPTIMAL;
}

double weight_of_row_in(const Simplex *simplex, int row, int column) {
    int place = simplex->place[simplex->columns + row];
    return place < 0 ? column_at(simplex, ~place)[simplex->place[column]] * simplex->scale[row] : 0;
}

double multiplier_of(const Simplex *simplex, int row, Status status) {
    int place = simplex->place[simplex->columns + row];
    double multiplier;
    if (status != INFEASIBLE)
        multiplier = place < 0 ? simplex->gain[~place] : 0;
    else
        multiplier = simplex->direction *
                     (place < 0 ? simplex->pivot_row[~place] : -(place == simplex->blocked));
    return fabs(multiplier) > NOISE ? multiplier * simplex->scale[row] : 0;
}
