/* The steps from a problem to a formula. */
#include "linear.h"

enum { MOST_SPENT = 100000000, SPENT_BETWEEN_CHECKS = 50000 };

void spend(Encoder *encoder, int64_t size) {
    if (size > MOST_SPENT || (encoder->spent += size) > MOST_SPENT)
        too_large(encoder->arena, "its clauses and tables would have over 100,000,000 entries");
    if (encoder->spent < encoder->next_check) return;
    encoder->next_check = encoder->spent + SPENT_BETWEEN_CHECKS;
    if (encoder->clock.must_stop(encoder->clock.context)) give_up(encoder->arena);
}

bool always_plain(const Encoder *encoder, const void *constraint) { return true; }

typedef enum { NARROW, POST_THE_PLAIN, POST_THE_REST } Step;

static void take_step(Encoder *encoder, Step step) {
    for (int index = 0; KINDS[index]; index++) {
        const Kind *kind = KINDS[index];
        const Constraints *all = &encoder->problem->constraints[index];
        if ((step == NARROW && !kind->narrow) || (step == POST_THE_PLAIN && !kind->is_plain))
            continue;
        for (int i = 0; i < all->size && !encoder->is_impossible; i++) {
            const void *constraint = all->bytes + i * kind->layout.size;
            if (step == NARROW)
                kind->narrow(encoder, constraint);
            else if ((kind->is_plain && kind->is_plain(encoder, constraint)) ==
                     (step == POST_THE_PLAIN))
                kind->post(encoder, constraint);
            arena_reset(encoder->scratch);
        }
    }
}

void encode(const Problem *problem, Formula *formula, Arena *arena, Arena *scratch, Clock clock) {
    Encoder *encoder = &(Encoder){.problem = problem,
                                  .formula = formula,
                                  .arena = arena,
                                  .scratch = scratch,
                                  .clock = clock,
                                  .next_check = SPENT_BETWEEN_CHECKS};
    encoder->sets_of = new_zeros(arena, Ints, problem->domains.size);
    encoder->shared_by = new_zeros(arena, Shared *, problem->domains.size);
    *formula = (Formula){.booleans = 1};
    Integer *zero = new_zeros(arena, Integer, 1);
    zero->values = range_of(0, 0);
    push(arena, formula->bounded, zero);
    for_each(domain, problem->domains) new_integer(encoder, *domain);

    take_step(encoder, NARROW);
    unite_linked_variables(encoder);
    if (encoder->is_impossible) return clause_of(encoder, NEVER);
    settle_aliases(encoder);
    take_step(encoder, POST_THE_PLAIN);
    merge_equivalent_booleans(encoder);
    take_step(encoder, POST_THE_REST);
    add_implied_sums(encoder);
    add_hall_intervals(encoder);

    if (problem->objective >= 0) view_for(encoder, integer(encoder, problem->objective));
    for (int i = 0; i < problem->checked; i++) make_readable(encoder, integer(encoder, i));
    for_each(branching, problem->branching)
        for_each(variable, branching->variables)
            make_readable(encoder, integer(encoder, *variable));
    finish_integers(encoder);
    finish_differences(encoder);
}

void *add_propagator(Encoder *encoder, size_t size, Propagator methods) {
    Propagator *propagator = memset(allocate(encoder->arena, size), 0, size);
    *propagator = methods;
    push(encoder->arena, encoder->formula->propagators, propagator);
    return propagator;
}

void wake_when_true(Encoder *encoder, void *propagator, Literal literal, int64_t tag) {
    if (literal == NEVER) return;
    spend(encoder, 1);
    push(encoder->arena, encoder->formula->on_literals, (Wish){literal, {propagator, tag}});
}

void wake_when_raised(Encoder *encoder, void *propagator, View view, int64_t tag) {
    if (is_constant(view)) return;
    spend(encoder, 1);
    push(encoder->arena, encoder->formula->on_sides, (Wish){view.side, {propagator, tag}});
}

void wake_when_narrowed(Encoder *encoder, void *propagator, View view, int64_t tag) {
    wake_when_raised(encoder, propagator, view, tag);
    wake_when_raised(encoder, propagator, negated(view), tag);
}
