/* An all-different becomes a group for each value: of the variables, at most one has it. Variables
 * with very many more values than that needs are kept apart as tasks of length 1 are. */
#include "../encoding/intervals.h"

typedef struct {
    Ints variables;
    Numbers offsets; /* or none */
} AllDifferent;

enum { MOST_VALUES_TO_NARROW = 4096, FEW_PAIRS = 200000, FEW_VARIABLES = 10 };

/* Sums and clauses make use of only so many of a variable's all-differents, since they go through
 * every pair of those. */
enum { MOST_SETS_OF_A_VARIABLE = 64 };

/* Gives the numbers 0, 1, 2 and so on to values, in the order in which it meets them. */
typedef struct {
    int64_t *values; /* by number */
    int *slots;      /* a hash table of the numbers, each plus 1 */
    int count, shift;
} Numbering;

static Numbering new_numbering(Arena *arena, int64_t most) {
    int bits = 2;
    while (((int64_t)1 << bits) < 2 * most) bits++;
    return (Numbering){.values = new_array(arena, int64_t, most),
                       .slots = new_zeros(arena, int, (size_t)1 << bits),
                       .shift = 64 - bits};
}

static int *slot_of(const Numbering *numbering, int64_t value) {
    uint64_t mask = UINT64_MAX >> numbering->shift;
    uint64_t slot = (uint64_t)value * 0x9e3779b97f4a7c15u >> numbering->shift;
    while (numbering->slots[slot] && numbering->values[numbering->slots[slot] - 1] != value)
        slot = (slot + 1) & mask;
    return &numbering->slots[slot];
}

static int number_of(Numbering *numbering, int64_t value) {
    int *slot = slot_of(numbering, value);
    if (!*slot) {
        numbering->values[numbering->count] = value;
        *slot = ++numbering->count;
    }
    return *slot - 1;
}

static int64_t offset_of(const AllDifferent *distinct, int index) {
    return distinct->offsets.size ? distinct->offsets.items[index] : 0;
}

/* Spare the Booleans of the values that a fixed variable has taken, as a Sudoku's givens have. */
static void remove_taken_values(Encoder *encoder, const void *constraint) {
    const AllDifferent *distinct = constraint;
    Numbering taken = new_numbering(encoder->scratch, 2 * (int64_t)distinct->variables.size);
    for (int i = 0; i < distinct->variables.size; i++) {
        const Integer *x = integer(encoder, distinct->variables.items[i]);
        if (is_fixed(x)) number_of(&taken, x->values.least + offset_of(distinct, i));
    }
    for (int i = 0; taken.count && i < distinct->variables.size; i++) {
        Integer *x = integer(encoder, distinct->variables.items[i]);
        Domain values = x->values;
        if (is_fixed(x) || values.size > MOST_VALUES_TO_NARROW) continue;
        spend(encoder, values.size);
        int64_t *left = new_array(encoder->arena, int64_t, values.size), kept = 0;
        int64_t offset = offset_of(distinct, i);
        for (int position = 0; position < values.size; position++) {
            left[kept] = value_at(values, position);
            kept += !*slot_of(&taken, left[kept] + offset);
        }
        if (kept) x->values = list_of(left, kept);
        encoder->is_impossible |= !kept;
    }
}

static void remember(Encoder *encoder, Ints variables, const Numbering *values) {
    DistinctSet set = {variables.items, variables.size, values->count == variables.size, 0};
    for (int i = 0; set.is_permutation && i < values->count; i++) {
        set.total += values->values[i];
        if (set.total > LARGEST_NUMBER || set.total < -LARGEST_NUMBER) set.is_permutation = false;
    }
    for (int i = 0; i < set.size; i++) {
        Ints *sets = &encoder->sets_of[set.variables[i]];
        if (sets->size < MOST_SETS_OF_A_VARIABLE) push(encoder->arena, *sets, encoder->sets.size);
    }
    push(encoder->arena, encoder->sets, set);
}

/* How many pairs of a variable and a value there are, or some number that is far too high. */
static int64_t count_pairs(const Encoder *encoder, Ints variables) {
    int64_t pairs = 0;
    for_each(variable, variables) pairs += min(integer(encoder, *variable)->values.size, INT32_MAX);
    return pairs;
}

static bool has_few_values(const Encoder *encoder, const void *constraint) {
    Ints variables = ((const AllDifferent *)constraint)->variables;
    return count_pairs(encoder, variables) <=
           max(FEW_PAIRS, 4 * (int64_t)variables.size * variables.size);
}

static void add_groups(Encoder *encoder, const AllDifferent *distinct) {
    Ints variables = distinct->variables;
    int64_t pairs = count_pairs(encoder, variables);
    spend(encoder, pairs);

    /* Sort the literals by their value: count those of each value, then put each in its place. */
    Numbering values = new_numbering(encoder->scratch, pairs);
    int *numbers = new_array(encoder->scratch, int, pairs);
    int *ends = new_zeros(encoder->scratch, int, pairs + 1);
    for (int i = 0, pair = 0; i < variables.size; i++) {
        Domain domain = integer(encoder, variables.items[i])->values;
        for (int position = 0; position < domain.size; position++, pair++) {
            numbers[pair] = number_of(&values, value_at(domain, position) + offset_of(distinct, i));
            ends[numbers[pair] + 1]++;
        }
    }
    for (int number = 1; number < values.count; number++) ends[number] += ends[number - 1];
    Literal *literals = new_array(encoder->scratch, Literal, pairs);
    for (int i = 0, pair = 0; i < variables.size; i++) {
        Integer *x = integer(encoder, variables.items[i]);
        for (int position = 0; position < x->values.size; position++, pair++)
            literals[ends[numbers[pair]]++] = equals_at(encoder, x, position);
    }

    if (values.count < variables.size) clause_of(encoder, NEVER);
    for (int number = 0, start = 0; number < values.count; start = ends[number++])
        add_group(encoder, literals + start, ends[number] - start, values.count == variables.size);
    if (!distinct->offsets.size) remember(encoder, variables, &values);
}

static void post(Encoder *encoder, const void *constraint) {
    const AllDifferent *distinct = constraint;
    if (has_few_values(encoder, distinct)) return add_groups(encoder, distinct);
    Intervals slots = {0};
    for (int i = 0; i < distinct->variables.size; i++) {
        View x = view_for(encoder, integer(encoder, distinct->variables.items[i]));
        push(encoder->scratch, slots,
             interval_of(encoder, shifted(x, offset_of(distinct, i)), constant(1), ALWAYS));
    }
    keep_apart(encoder, slots.items, slots.size, 1);
}

/* For each integer with bounds, whether some constraint so far draws anything from them. */
static bool *find_watched_bounds(Encoder *encoder) {
    bool *is_watched = new_zeros(encoder->scratch, bool, encoder->formula->bounded.size);
    for_each(wish, encoder->formula->on_sides) is_watched[wish->event / 2] = true;
    for_each(edge, encoder->differences) is_watched[edge->from / 2] = true;
    return is_watched;
}

enum { MOST_FOR_HALL_INTERVALS = 200 };

/* A range of values that some variables fill is closed to the others. That is edge finding, on
 * tasks of length 1. It pays where the variables are many, and most of their bounds matter. */
void add_hall_intervals(Encoder *encoder) {
    const bool *is_watched = find_watched_bounds(encoder);
    for_each(set, encoder->sets) {
        Intervals slots = {0};
        for (int i = 0; i < set->size; i++) {
            const Integer *x = integer(encoder, set->variables[i]);
            if (has_bounds(x) && is_watched[view_of(x).side / 2] && x->values.most < LARGEST_NUMBER)
                push(encoder->scratch, slots,
                     interval_of(encoder, view_of(x), constant(1), ALWAYS));
        }
        if (slots.size > max(FEW_VARIABLES, set->size / 2) && slots.size <= MOST_FOR_HALL_INTERVALS)
            add_edge_finding(encoder, slots);
    }
}

/* Whether some all-different is known to hold both of these variables. */
bool must_differ(const Encoder *encoder, int a, int b) {
    int count = encoder->problem->domains.size;
    if (a == b || a >= count || b >= count) return false;
    const Ints *of_a = &encoder->sets_of[a], *of_b = &encoder->sets_of[b];
    for (int i = 0, j = 0; i < of_a->size && j < of_b->size;) {
        if (of_a->items[i] == of_b->items[j]) return true;
        of_a->items[i] < of_b->items[j] ? i++ : j++;
    }
    return false;
}

const Kind ALL_DIFFERENT = {
    .layout = {"AllDifferent",
               sizeof(AllDifferent),
               {FIELD(AllDifferent, variables, VARIABLES), FIELD(AllDifferent, offsets, NUMBERS)}},
    .narrow = remove_taken_values,
    .is_plain = has_few_values,
    .post = post,
};
