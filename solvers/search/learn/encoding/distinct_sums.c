/* Sums of variables that all differ, as in a killer's cage.
 *
 * Three distinct digits add up to at least 6, and to 7 only as 1, 2 and 4. So the terms of a sum
 * that share an all-different are replaced by one variable, a *part*. A table ties the part to the
 * set of values that its variables take, with a row for each set. A Boolean for each value says
 * whether it is in the set, and clauses learnt over those hold for every order of the values. */
#include "linear.h"

enum { MOST_VALUES = 16, MOST_SETS = 512, WIDEST_SPAN = 64 };

/* The values that some variables can take between them, if they are few and close together. */
typedef struct {
    int64_t values[MOST_VALUES];
    int count;
} Choices;

static bool find_choices(const Encoder *encoder, const Ints *variables, Choices *choices) {
    int64_t least_value = LARGEST_NUMBER;
    for_each(variable, *variables) {
        int64_t value = integer(encoder, *variable)->values.least;
        if (value < least_value) least_value = value;
    }
    uint64_t present = 0;
    for_each(variable, *variables) {
        const Integer *x = integer(encoder, *variable);
        if (x->values.most - least_value >= WIDEST_SPAN) return false;
        for (int i = 0; i < x->values.size; i++)
            present |= (uint64_t)1 << (value_at(x->values, i) - least_value);
    }
    if (__builtin_popcountll(present) > MOST_VALUES) return false;
    for (choices->count = 0; present; present &= present - 1)
        choices->values[choices->count++] = least_value + __builtin_ctzll(present);

    int64_t sets = 1;
    for (int i = 0; i < variables->size; i++) sets = sets * (choices->count - i) / (i + 1);
    return sets > 0 && sets <= MOST_SETS;
}

/* The sets of values, as bit sets over the choices, whose sums are from `least` to `most`. */
typedef struct {
    unsigned members[MOST_SETS];
    int64_t sums[MOST_SETS];
    int count;
} Sets;

static void list_sets(Sets *sets, const Choices *choices, int size, int64_t least, int64_t most) {
    sets->count = 0;
    for (unsigned set = (1u << size) - 1; set < 1u << choices->count;) {
        int64_t sum = 0;
        for (unsigned rest = set; rest; rest &= rest - 1)
            sum += choices->values[__builtin_ctz(rest)];
        sets->members[sets->count] = set;
        sets->sums[sets->count] = sum;
        sets->count += least <= sum && sum <= most;
        unsigned carried = set + (set & -set); /* The next number with as many bits. */
        set = carried | (set ^ carried) >> (__builtin_ctz(set) + 2);
    }
}

static Integer *new_variable_for_sums(Encoder *encoder, const Sets *sets) {
    int64_t least_value = LARGEST_NUMBER, values[MOST_SETS];
    for (int i = 0; i < sets->count; i++)
        if (sets->sums[i] < least_value) least_value = sets->sums[i];
    bool present[MOST_VALUES * WIDEST_SPAN] = {false};
    int furthest = 0, count = 0;
    for (int i = 0; i < sets->count; i++) {
        int above = (int)(sets->sums[i] - least_value);
        present[above] = true;
        if (above > furthest) furthest = above;
    }
    for (int above = 0; above <= furthest; above++)
        if (present[above]) values[count++] = least_value + above;
    return new_integer(encoder, list_of(new_copy(encoder->arena, values, count), count));
}

/* Return a new variable for the sum, which the caller knows to be from `least` to `most`. */
static int new_part(Encoder *encoder, const Ints *variables, const Choices *choices, int64_t least,
                    int64_t most) {
    Sets sets;
    list_sets(&sets, choices, variables->size, least, most);
    int part = encoder->formula->integers.size;
    if (!sets.count) {
        clause_of(encoder, NEVER);
        new_integer(encoder, range_of(0, 0));
        return part;
    }
    Integer *sum = new_variable_for_sums(encoder, &sets);
    Table *table = new_table(encoder, sets.count, sum->values.size + 2 * choices->count);
    int first = add_column(encoder, table, sum);
    for (int row = 0; row < sets.count; row++)
        set_row(table, first + (int)position_of(sum->values, sets.sums[row]), row);
    for (int value = 0; value < choices->count; value++) {
        Literal used = one_has(encoder, variables, choices->values[value]);
        first = add_entry(encoder, table, negation(used));
        add_entry(encoder, table, used);
        for (int row = 0; row < sets.count; row++)
            set_row(table, first + (sets.members[row] >> value & 1), row);
    }
    return part;
}

/* A part that another sum has made already, or -1. */
static int known_part(const Encoder *encoder, const Ints *variables) {
    for_each(part, encoder->parts) {
        int same = 0;
        while (part->size == variables->size && same < part->size &&
               contains(variables, part->variables[same]))
            same++;
        if (same == variables->size) return part->sum;
    }
    return -1;
}

/* The most terms of one weight that share an all-different, and that can form a part. */
static Ints largest_part(Encoder *encoder, const Linear *linear, int64_t *weight,
                         Choices *choices) {
    Ints best = {0}, found = {0};
    int stated = encoder->problem->domains.size;
    for (int first = 0; first < linear->size; first++) {
        if (linear->variables[first] >= stated) continue;
        for_each(set, encoder->sets_of[linear->variables[first]]) {
            found.size = 0;
            for (int i = first; i < linear->size; i++)
                if (linear->weights[i] == linear->weights[first] && linear->variables[i] < stated &&
                    contains(&encoder->sets_of[linear->variables[i]], *set))
                    push(encoder->scratch, found, linear->variables[i]);
            Choices its;
            if (found.size < 2 || found.size <= best.size || !find_choices(encoder, &found, &its))
                continue;
            Ints spare = best;
            best = found, found = spare;
            *weight = linear->weights[first], *choices = its;
        }
    }
    return best;
}

/* What the rest of an unconditional sum leaves for a part whose weight is 1 or -1. */
static void bounds_of_part(const Encoder *encoder, const Linear *rest, int64_t weight,
                           int64_t *least, int64_t *most) {
    *least = -LARGEST_NUMBER, *most = LARGEST_NUMBER;
    if (rest->conditions.size || rest->relation != EQUAL || (weight != 1 && weight != -1)) return;
    *least = *most = weight * rest->total;
    for (int i = 0; i < rest->size; i++) {
        const Integer *x = integer(encoder, rest->variables[i]);
        int64_t a = weight * rest->weights[i] * x->values.least;
        int64_t b = weight * rest->weights[i] * x->values.most;
        *least -= a > b ? a : b;
        *most -= a > b ? b : a;
    }
}

enum { LONGEST_SUM = 100, MOST_PARTS_TO_SHARE = 1000 };

/* Replace terms by parts, in place. Return whether there were any. */
bool gather_distinct_parts(Encoder *encoder, Linear *linear) {
    int size_before = linear->size;
    while (linear->size <= LONGEST_SUM) {
        int64_t weight = 0, least, most;
        Choices choices;
        Ints variables = largest_part(encoder, linear, &weight, &choices);
        if (!variables.size) break;
        int kept = 0;
        for (int i = 0; i < linear->size; i++) {
            if (contains(&variables, linear->variables[i])) continue;
            linear->variables[kept] = linear->variables[i];
            linear->weights[kept++] = linear->weights[i];
        }
        linear->size = kept;

        int part = known_part(encoder, &variables);
        if (part < 0) {
            bounds_of_part(encoder, linear, weight, &least, &most);
            part = new_part(encoder, &variables, &choices, least, most);
            int *copy = new_array(encoder->arena, int, variables.size);
            memcpy(copy, variables.items, variables.size * sizeof(int));
            if (encoder->parts.size < MOST_PARTS_TO_SHARE)
                push(encoder->arena, encoder->parts, (Part){copy, variables.size, part});
        }
        linear->variables[linear->size] = part;
        linear->weights[linear->size++] = weight;
    }
    return linear->size < size_before;
}
