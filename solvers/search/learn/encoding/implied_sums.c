/* Sums that follow from permutations, which killer solvers call innies and outies.
 *
 * The variables of a permutation have a known total, and so do those of several permutations that
 * do not overlap. Taking the problem's equations away from that total may leave a short equation
 * that no single constraint shows. */
#include "linear.h"

enum { MOST_WORK = 2000000, LARGEST_TOTAL = 1000000000 };

/* An equation with a weight for each variable of the problem, most of them 0. */
typedef struct {
    signed char *weights;
    int size;
    int64_t total;
} Dense;

typedef Vector(const StatedLinear *) Equations;

/* Only equations whose weights are all 1 or -1 cancel anything. */
static bool is_usable(const StatedLinear *constraint) {
    if (constraint->relation != EQUAL || constraint->only_if.size) return false;
    for (int i = 0; i < constraint->variables.size; i++)
        if (constraint->weights.items[i] != 1 && constraint->weights.items[i] != -1) return false;
    return -LARGEST_TOTAL < constraint->total && constraint->total < LARGEST_TOTAL;
}

/* Take `sign` times the equation away, if that leaves fewer terms and no weight beyond 1. */
static bool subtract(Dense *dense, const StatedLinear *equation, int sign) {
    int growth = 0;
    for (int i = 0; i < equation->variables.size; i++) {
        int weight = dense->weights[equation->variables.items[i]];
        if (weight == -sign * equation->weights.items[i]) return false;
        growth += weight ? -1 : 1;
    }
    if (growth >= 0) return false;
    for (int i = 0; i < equation->variables.size; i++)
        dense->weights[equation->variables.items[i]] -=
            (signed char)(sign * equation->weights.items[i]);
    dense->size += growth;
    dense->total -= sign * equation->total;
    return true;
}

static void add_if_short(Encoder *encoder, const Dense *region, const Equations *equations) {
    int count = encoder->problem->domains.size, used = 0;
    Dense rest = *region;
    rest.weights = memcpy(new_array(encoder->scratch, signed char, count), region->weights, count);
    for_each(equation, *equations)
        used += subtract(&rest, *equation, 1) || subtract(&rest, *equation, -1);
    if (!used || rest.size > SHORT_EQUATION) return;
    Linear linear = {.relation = EQUAL, .total = rest.total};
    linear.variables = new_array(encoder->scratch, int, rest.size);
    linear.weights = new_array(encoder->scratch, int64_t, rest.size);
    for (int variable = 0; variable < count; variable++) {
        if (!rest.weights[variable]) continue;
        linear.variables[linear.size] = variable;
        linear.weights[linear.size++] = rest.weights[variable];
    }
    add_linear(encoder, linear);
}

/* Add a permutation to the region, unless it overlaps what is there. */
static bool extend(Dense *region, const DistinctSet *set) {
    if (!set->is_permutation || set->total <= -LARGEST_TOTAL || set->total >= LARGEST_TOTAL)
        return false;
    for (int i = 0; i < set->size; i++)
        if (region->weights[set->variables[i]]) return false;
    for (int i = 0; i < set->size; i++) region->weights[set->variables[i]] = 1;
    region->size += set->size;
    region->total += set->total;
    return true;
}

/* The regions are runs of consecutive permutations: in a Sudoku, of rows, columns or boxes. */
void add_implied_sums(Encoder *encoder) {
    const Problem *problem = encoder->problem;
    const Constraints *linears = constraints_of(encoder->problem, &LINEAR);
    Equations equations = {0};
    int64_t work_for_each = problem->domains.size, work = 0;
    for (int i = 0; encoder->sets.size && i < linears->size; i++) {
        const StatedLinear *linear = (const StatedLinear *)linears->bytes + i;
        if (!is_usable(linear)) continue;
        push(encoder->arena, equations, linear);
        work_for_each += linear->variables.size;
    }
    Dense region = {.weights = new_array(encoder->arena, signed char, problem->domains.size)};
    for (int first = 0; equations.size && first < encoder->sets.size; first++) {
        if (!encoder->sets.items[first].is_permutation) continue;
        if ((work += problem->domains.size) > MOST_WORK) return;
        memset(region.weights, 0, problem->domains.size);
        region.size = 0, region.total = 0;
        for (int last = first; last < encoder->sets.size; last++) {
            if (!extend(&region, &encoder->sets.items[last])) break;
            if ((work += work_for_each) > MOST_WORK) return;
            add_if_short(encoder, &region, &equations);
            arena_reset(encoder->scratch);
        }
    }
}
