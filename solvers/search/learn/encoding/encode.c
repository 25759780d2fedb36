/* The steps from a problem to a formula. */
#include "encoding.h"

static void for_each_of_kind(Encoder *encoder, Kind kind,
                             void (*step)(Encoder *, const Constraint *)) {
    const Problem *problem = encoder->problem;
    for (int i = 0; i < problem->constraint_count; i++) {
        if (problem->constraints[i].kind != kind) continue;
        step(encoder, &problem->constraints[i]);
        arena_reset(encoder->scratch);
    }
}

void encode(const Problem *problem, Formula *formula, Arena *arena, Arena *scratch) {
    Encoder encoder = {.problem = problem, .formula = formula, .arena = arena, .scratch = scratch};
    encoder.sets_of = new_zeros(arena, Ints, problem->variable_count);
    encoder.shared_by = new_zeros(arena, Shared *, problem->variable_count);
    *formula = (Formula){.booleans = 1};
    for (int i = 0; i < problem->variable_count; i++)
        new_integer(&encoder, problem->domains[i].values, problem->domains[i].size);

    /* Domains may shrink only until the first Boolean is made. Sums come after the all-differents,
     * since they make use of what those say. */
    for_each_of_kind(&encoder, ALL_DIFFERENT, remove_taken_values);
    for_each_of_kind(&encoder, ALL_DIFFERENT, add_all_different);
    for_each_of_kind(&encoder, CLAUSE, add_problem_clause);
    for_each_of_kind(&encoder, TABLE, add_table);
    for_each_of_kind(&encoder, LINEAR, add_linear_constraint);
    for_each_of_kind(&encoder, ELEMENT, add_element);
    for_each_of_kind(&encoder, MAX, add_max);
    for_each_of_kind(&encoder, PRODUCT, add_product);
    add_implied_sums(&encoder);

    if (problem->objective >= 0) make_order(&encoder, integer(&encoder, problem->objective));
    for (int i = 0; i < problem->checked; i++) make_readable(&encoder, integer(&encoder, i));
}
