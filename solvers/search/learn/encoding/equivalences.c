/* Merging Booleans that imply each other through clauses of two.
 *
 * A flattened model names every condition: it has a 0/1 variable for "x is 3", another for that as
 * a number, and so on. Each such variable is given the literal that it stands for. The classes are
 * the strongly connected components of the implications, which Tarjan's algorithm finds. */
#include "encoding.h"

/* For each literal, those that it implies. They end where those of the next literal start. */
typedef struct {
    int *starts;
    Literal *implied;
} Implications;

#define for_each_binary(clause, clauses)                                                          \
    for (const Literal *clause = (clauses).items + 1; clause <= (clauses).items + (clauses).size; \
         clause += clause[-1] + 1)                                                                \
        if (clause[-1] == 2)

static Implications list_implications(Arena *arena, const Formula *formula) {
    int literals = 2 * formula->booleans, count = 0;
    int *starts = new_zeros(arena, int, literals + 1);
    for_each_binary(clause, formula->clauses)
        starts[negation(clause[0])]++, starts[negation(clause[1])]++;
    for (Literal literal = 0; literal <= literals; literal++)
        starts[literal] = count += starts[literal];
    Literal *implied = new_array(arena, Literal, count);
    for_each_binary(clause, formula->clauses) {
        implied[--starts[negation(clause[0])]] = clause[1];
        implied[--starts[negation(clause[1])]] = clause[0];
    }
    return (Implications){starts, implied};
}

typedef struct {
    Literal literal;
    int number, next; /* when it was met, and the next of its implications to follow */
} Visit;

typedef struct {
    Arena *arena;
    Implications graph;
    const bool *may_go; /* for each Boolean */
    Literal *stand_in;  /* for each literal */
    int *reach; /* for each literal: the earliest number that it leads back to; 0 if unmet */
    int met;
    Vector(Visit) path;
    Literals open;
} Walk;

enum { CLOSED = INT32_MAX };

static void enter(Walk *walk, Literal literal) {
    walk->reach[literal] = ++walk->met;
    push(walk->arena, walk->open, literal);
    push(walk->arena, walk->path, (Visit){literal, walk->met, walk->graph.starts[literal]});
}

/* The leader is the first Boolean that must stay, or else the first of all. So the class of the
 * negations gets the negation of the same leader. */
static void close_class(Walk *walk, Literal root) {
    int first = walk->open.size;
    Literal leader = root;
    do {
        Literal each = walk->open.items[--first];
        bool goes = walk->may_go[boolean_of(each)], leader_goes = walk->may_go[boolean_of(leader)];
        if (goes == leader_goes ? each < leader : leader_goes) leader = each;
    } while (walk->open.items[first] != root);
    for (; walk->open.size > first; walk->open.size--) {
        Literal each = walk->open.items[walk->open.size - 1];
        walk->reach[each] = CLOSED;
        if (walk->may_go[boolean_of(each)] && !(each & 1) && boolean_of(each) != boolean_of(leader))
            walk->stand_in[each] = leader, walk->stand_in[negation(each)] = negation(leader);
    }
}

static void walk_from(Walk *walk, Literal start) {
    for (enter(walk, start); walk->path.size;) {
        Visit *visit = &walk->path.items[walk->path.size - 1];
        int *reach = &walk->reach[visit->literal];
        if (visit->next == walk->graph.starts[visit->literal + 1]) {
            walk->path.size--;
            if (*reach == visit->number) close_class(walk, visit->literal);
        } else if (walk->reach[walk->graph.implied[visit->next]]) {
            *reach = (int)min(*reach, walk->reach[walk->graph.implied[visit->next++]]);
        } else {
            enter(walk, walk->graph.implied[visit->next]);
        }
    }
}

/* There must be no propagators yet, so that a Boolean that may go is only in clauses and integers.
 */
void merge_equivalent_booleans(Encoder *encoder) {
    Formula *formula = encoder->formula;
    if (!formula->clauses.size || !encoder->tiny.size) return;
    Arena *arena = encoder->scratch;
    int literals = 2 * formula->booleans;
    bool *may_go = new_zeros(arena, bool, formula->booleans);
    for_each(boolean, encoder->tiny) may_go[*boolean] = true;
    for_each(group, formula->groups)
        for (int i = 0; i < group->size; i++) may_go[boolean_of(group->literals[i])] = false;

    Walk walk = {arena, list_implications(arena, formula), may_go,
                 new_array(arena, Literal, literals), .reach = new_zeros(arena, int, literals)};
    Literal *stand_in = walk.stand_in;
    for (Literal literal = 0; literal < literals; literal++) stand_in[literal] = literal;
    for (Literal literal = 0; literal < literals; literal++)
        if (!walk.reach[literal] && may_go[boolean_of(literal)]) walk_from(&walk, literal);

    for (int at = 0; at < formula->clauses.size;)
        for (int left = formula->clauses.items[at++]; left--; at++)
            formula->clauses.items[at] = stand_in[formula->clauses.items[at]];
    for_each(x, formula->integers)
        for (int i = 0; (*x)->equals && (*x)->values.size == 2 && i < 2; i++)
            (*x)->equals[i] = stand_in[(*x)->equals[i]];
    for_each(boolean, encoder->tiny) /* Those that are gone must never be decided. */
        if (stand_in[literal_of(*boolean)] != literal_of(*boolean))
            clause_of(encoder, literal_of(*boolean));
    arena_reset(arena);
}
