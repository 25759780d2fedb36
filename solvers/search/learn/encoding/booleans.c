/* Adding Booleans, clauses and groups to a formula. */
#include "encoding.h"

enum { MOST_BOOLEANS = 10000000 };

/* Return the first of them. The others follow it in steps of 2. */
Literal new_booleans(Encoder *encoder, int count) {
    Formula *formula = encoder->formula;
    if (count > MOST_BOOLEANS - formula->booleans)
        too_large(encoder->arena, "it would need more than 10,000,000 Booleans");
    spend(encoder, count);
    formula->booleans += count;
    return literal_of(formula->booleans - count);
}

void add_clause(Encoder *encoder, const Literal *literals, int size) {
    Literals *clauses = &encoder->formula->clauses;
    spend(encoder, size + 1); /* Even one that is dropped has taken time to make. */
    for (int i = 0; i < size; i++)
        if (literals[i] == ALWAYS) return;
    int start = clauses->size;
    push(encoder->arena, *clauses, 0);
    for (int i = 0; i < size; i++)
        if (literals[i] != NEVER) push(encoder->arena, *clauses, literals[i]);
    clauses->items[start] = clauses->size - start - 1;
}

/* A group that is too large for a bit set is cut into pieces. Each piece gets a Boolean that says
 * whether the true literal is in it, and those Booleans form a group in turn. */
static void add_in_pieces(Encoder *encoder, const Literal *literals, int size, bool needs_one) {
    Literals leaders = {0};
    for (int start = 0, length = LARGEST_GROUP - 1; start < size; start += length) {
        Literal piece[LARGEST_GROUP], leader = new_booleans(encoder, 1);
        if (length > size - start) length = size - start;
        memcpy(piece, literals + start, (size_t)length * sizeof(Literal));
        piece[length] = negation(leader);
        add_group(encoder, piece, length + 1, true);
        push(encoder->scratch, leaders, leader);
    }
    add_group(encoder, leaders.items, leaders.size, needs_one);
}

void add_group(Encoder *encoder, const Literal *literals, int size, bool needs_one) {
    Literal *open = new_array(encoder->arena, Literal, size);
    int count = 0, certain = 0;
    for (int i = 0; i < size; i++) {
        certain += literals[i] == ALWAYS;
        if (literals[i] != ALWAYS && literals[i] != NEVER) open[count++] = literals[i];
    }
    spend(encoder, count);
    if (certain > 1) {
        clause_of(encoder, NEVER);
    } else if (certain) {
        for (int i = 0; i < count; i++) clause_of(encoder, negation(open[i]));
    } else if (count < 2) {
        if (needs_one) add_clause(encoder, open, count);
    } else if (count > LARGEST_GROUP) {
        add_in_pieces(encoder, open, count, needs_one);
    } else {
        push(encoder->arena, encoder->formula->groups, (Group){open, count, needs_one});
    }
}

/* A literal that is true just when all of these are. */
Literal all_of(Encoder *encoder, const Literal *literals, int size) {
    Literals clause = {0};
    for (int i = 0; i < size; i++) {
        if (literals[i] == NEVER) return NEVER;
        if (literals[i] != ALWAYS) push(encoder->scratch, clause, negation(literals[i]));
    }
    if (clause.size < 2) return clause.size ? negation(clause.items[0]) : ALWAYS;
    Literal all = new_booleans(encoder, 1);
    for_each(each, clause) clause_of(encoder, negation(all), negation(*each));
    push(encoder->scratch, clause, all);
    add_clause(encoder, clause.items, clause.size);
    return all;
}
