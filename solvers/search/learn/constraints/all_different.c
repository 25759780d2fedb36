/* An all-different becomes a group for each value: of the variables, at most one has it. */
#include "../encoding/encoding.h"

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

static int64_t offset_of(const Constraint *constraint, int index) {
    return constraint->numbers ? constraint->numbers[index] : 0;
}

/* Spare the Booleans of the values that a fixed variable has taken, as a Sudoku's givens have.
 * A domain is never emptied here: the groups find that contradiction. */
void remove_taken_values(Encoder *encoder, const Constraint *constraint) {
    Numbering taken = new_numbering(encoder->scratch, 2 * (int64_t)constraint->size);
    for (int i = 0; i < constraint->size; i++) {
        const Integer *x = integer(encoder, constraint->variables[i]);
        if (x->size == 1) number_of(&taken, x->values[0] + offset_of(constraint, i));
    }
    for (int i = 0; taken.count && i < constraint->size; i++) {
        Integer *x = integer(encoder, constraint->variables[i]);
        int64_t offset = offset_of(constraint, i);
        if (x->size == 1) continue;
        int kept = 0;
        for (int position = 0; position < x->size; position++) {
            x->values[kept] = x->values[position];
            kept += !*slot_of(&taken, x->values[position] + offset);
        }
        x->size = kept ? kept : 1;
    }
}

static void remember(Encoder *encoder, const Constraint *constraint, const Numbering *values) {
    DistinctSet set = {constraint->variables, constraint->size, values->count == constraint->size,
                       0};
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

void add_all_different(Encoder *encoder, const Constraint *constraint) {
    int64_t pairs = 0;
    for (int i = 0; i < constraint->size; i++)
        pairs += integer(encoder, constraint->variables[i])->size;
    spend(encoder, pairs);

    /* Sort the literals by their value: count those of each value, then put each in its place. */
    Numbering values = new_numbering(encoder->scratch, pairs);
    int *numbers = new_array(encoder->scratch, int, pairs);
    int *ends = new_zeros(encoder->scratch, int, pairs + 1);
    for (int i = 0, pair = 0; i < constraint->size; i++) {
        const Integer *x = integer(encoder, constraint->variables[i]);
        for (int position = 0; position < x->size; position++, pair++) {
            numbers[pair] = number_of(&values, x->values[position] + offset_of(constraint, i));
            ends[numbers[pair] + 1]++;
        }
    }
    for (int number = 1; number < values.count; number++) ends[number] += ends[number - 1];
    Literal *literals = new_array(encoder->scratch, Literal, pairs);
    for (int i = 0, pair = 0; i < constraint->size; i++) {
        Integer *x = integer(encoder, constraint->variables[i]);
        for (int position = 0; position < x->size; position++, pair++)
            literals[ends[numbers[pair]]++] = equals_at(encoder, x, position);
    }

    if (values.count < constraint->size) clause_of(encoder, NEVER);
    for (int number = 0, start = 0; number < values.count; start = ends[number++])
        add_group(encoder, literals + start, ends[number] - start,
                  values.count == constraint->size);
    if (!constraint->numbers) remember(encoder, constraint, &values);
}

/* Whether some all-different is known to hold both of these variables. */
bool must_differ(const Encoder *encoder, int a, int b) {
    int count = encoder->problem->variable_count;
    if (a == b || a >= count || b >= count) return false;
    const Ints *of_a = &encoder->sets_of[a], *of_b = &encoder->sets_of[b];
    for (int i = 0, j = 0; i < of_a->size && j < of_b->size;) {
        if (of_a->items[i] == of_b->items[j]) return true;
        of_a->items[i] < of_b->items[j] ? i++ : j++;
    }
    return false;
}
