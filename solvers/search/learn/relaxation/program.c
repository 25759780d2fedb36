/* Gathering the rows of the relaxation. The constraints offer many, and those are taken that lie
 * nearest to the objective, and then the others, for as long as the program stays small. */
#include "program.h"

/* Until the rows are chosen, an entry's column is a *key*: a Boolean, or after those an integer. */
typedef struct {
    Row row;
    enum { BY_ANY, BY_A_BOOLEAN, BY_NONE } pulled_in; /* by which of its columns being taken */
    bool is_tried; /* A row that does not fit will not fit later. */
} Offer;

struct Relaxer {
    const Engine *engine;
    Arena *scratch;
    Vector(Offer) offers;
    /* The row that is being made. */
    Ints keys;
    Wide *weights, constant; /* for each key */
    bool is_spoilt;          /* it has a term that the engine has nothing for */
};

static Column column_of(const Relaxer *relaxer, int key) {
    int booleans = relaxer->engine->formula.booleans;
    return key < booleans ? (Column){UNMADE, literal_of(key)}
                          : (Column){2 * (key - booleans), UNMADE};
}

static void add_key(Relaxer *relaxer, Wide weight, int key) {
    push(relaxer->scratch, relaxer->keys, key);
    relaxer->weights[key] += weight;
}

static void add_literal(Relaxer *relaxer, Wide weight, Literal literal) {
    if (literal & 1) relaxer->constant += weight;
    add_key(relaxer, literal & 1 ? -weight : weight, boolean_of(literal));
}

static void add_view(Relaxer *relaxer, int64_t weight, View view) {
    relaxer->constant += (Wide)weight * view.offset;
    add_key(relaxer, view.side & 1 ? -weight : weight,
            relaxer->engine->formula.booleans + view.side / 2);
}

const Integer *relaxed_integer(const Relaxer *relaxer, int variable) {
    return relaxer->engine->formula.integers.items[variable];
}

static void add_values(Relaxer *relaxer, int64_t weight, const Integer *x) {
    relaxer->constant += (Wide)weight * x->values.least;
    for (int position = 1; position < x->values.size; position++)
        add_literal(relaxer, (Wide)weight * (value_at(x->values, position) - x->values.least),
                    x->equals[position]);
}

void relax_variable(Relaxer *relaxer, int64_t weight, int variable) {
    const Integer *x = relaxed_integer(relaxer, variable);
    if (x->original) {
        relaxer->constant += (Wide)weight * x->offset;
        weight *= x->sign, x = x->original;
    }
    if (is_fixed(x) || (x->equals && (x->values.size == 2 || !has_bounds(x))))
        add_values(relaxer, weight, x);
    else if (has_bounds(x))
        add_view(relaxer, weight, view_of(x));
    else
        relaxer->is_spoilt = true;
}

void relax_value(Relaxer *relaxer, int64_t weight, int variable, int64_t value) {
    const Integer *x = relaxed_integer(relaxer, variable);
    if (!has_value(x->values, value)) return;
    if (x->original) value = x->sign * (value - x->offset), x = x->original;
    if (is_fixed(x)) return add_literal(relaxer, weight, ALWAYS);
    if (x->equals) return add_literal(relaxer, weight, x->equals[position_of(x->values, value)]);
    int place = place_among(&x->named, value);
    if (place < x->named.size && x->named.items[place].value == value)
        add_literal(relaxer, weight, x->named.items[place].literal);
    else
        relaxer->is_spoilt = true;
}

/* What is fixed goes into the limits. A row is dropped if the bounds imply it, or if its numbers
 * are too large for floating point. */
void end_row(Relaxer *relaxer, int64_t least, int64_t most) {
    Entry *entries = new_array(relaxer->scratch, Entry, relaxer->keys.size);
    Wide fixed = relaxer->constant, low = 0, high = 0;
    int size = 0;
    double reach = 0;
    for_each(key, relaxer->keys) {
        Wide weight = relaxer->weights[*key];
        relaxer->weights[*key] = 0;
        Column column = column_of(relaxer, *key);
        int64_t from = lowest_in(relaxer->engine, column), to = highest_in(relaxer->engine, column);
        reach += (double)(weight < 0 ? -weight : weight) * (double)to;
        if (!weight || reach > LARGEST_REACH) continue;
        if (from == to) {
            fixed += weight * from;
            continue;
        }
        entries[size++] = (Entry){*key, (int64_t)weight};
        low += weight * (weight > 0 ? from : to), high += weight * (weight > 0 ? to : from);
    }
    bool has_least = least > -NO_LIMIT && least - fixed > low,
         has_most = most < NO_LIMIT && most - fixed < high;
    bool can_hold = (!has_least || least - fixed <= high) && (!has_most || most - fixed >= low);
    if (!relaxer->is_spoilt && reach <= LARGEST_REACH && size > 1 && (has_least || has_most) &&
        can_hold) {
        Row row = {entries, size, (int64_t)(has_least ? least - fixed : low),
                   (int64_t)(has_most ? most - fixed : high)};
        push(relaxer->scratch, relaxer->offers, (Offer){row, BY_ANY, false});
    }
    relaxer->keys.size = 0, relaxer->constant = 0, relaxer->is_spoilt = false;
}

static void offer_constraints(Relaxer *relaxer) {
    for (int index = 0; KINDS[index]; index++) {
        const Constraints *all = &relaxer->engine->problem->constraints[index];
        for (int i = 0; KINDS[index]->relax && i < all->size; i++)
            KINDS[index]->relax(relaxer, all->bytes + i * KINDS[index]->layout.size);
    }
}

static void offer_formula(Relaxer *relaxer) {
    const Formula *formula = &relaxer->engine->formula;
    for_each(group, formula->groups) {
        for (int i = 0; i < group->size; i++) add_literal(relaxer, 1, group->literals[i]);
        end_row(relaxer, group->needs_one, 1);
    }
    int first = relaxer->offers.size;
    for_each(each, formula->bounded) {
        const Integer *x = *each;
        if (!x->equals && x->named.size < x->values.size) continue;
        add_view(relaxer, -1, shifted(view_of(x), -x->values.least));
        for (int i = 0; i < x->values.size; i++)
            add_literal(relaxer, value_at(x->values, i) - x->values.least,
                        x->equals ? x->equals[i] : x->named.items[i].literal);
        end_row(relaxer, 0, 0);
        for_each(value, x->named) add_literal(relaxer, 1, value->literal);
        if (x->named.size) end_row(relaxer, 1, 1);
    }
    for (; first < relaxer->offers.size; first++)
        relaxer->offers.items[first].pulled_in = BY_A_BOOLEAN;
    for (int at = 0; at < formula->clauses.size;) {
        for (int left = formula->clauses.items[at++]; left--;)
            add_literal(relaxer, 1, formula->clauses.items[at++]);
        end_row(relaxer, 1, NO_LIMIT);
    }
    for (; first < relaxer->offers.size; first++) relaxer->offers.items[first].pulled_in = BY_NONE;
}

typedef struct {
    Program program;
    Ints keys;    /* of the columns */
    int *numbers; /* for each key, its column plus 1 */
    Ints *pulls;  /* for each key, the offers that it pulls in */
    int done;     /* so many of the columns have pulled in theirs */
    int64_t most_cells;
} Choosing;

static int column_for(Relaxer *relaxer, Choosing *choosing, int key) {
    if (!choosing->numbers[key]) {
        push(relaxer->scratch, choosing->keys, key);
        push(relaxer->engine->arena, choosing->program.columns, column_of(relaxer, key));
        choosing->numbers[key] = choosing->keys.size;
    }
    return choosing->numbers[key] - 1;
}

static void take(Relaxer *relaxer, Choosing *choosing, Offer *offer) {
    if (offer->is_tried) return;
    offer->is_tried = true;
    Row row = offer->row;
    int64_t columns = choosing->keys.size;
    for (int i = 0; i < row.size; i++) columns += !choosing->numbers[row.entries[i].column];
    if (columns * (choosing->program.rows.size + 1) > choosing->most_cells ||
        (offer->pulled_in == BY_NONE && columns > choosing->keys.size))
        return;
    row.entries = new_copy(relaxer->engine->arena, row.entries, row.size);
    for (int i = 0; i < row.size; i++)
        row.entries[i].column = column_for(relaxer, choosing, row.entries[i].column);
    push(relaxer->engine->arena, choosing->program.rows, row);
}

static Ints *find_pulls(const Relaxer *relaxer, int keys) {
    Ints *pulls = new_zeros(relaxer->scratch, Ints, keys);
    for (int i = 0; i < relaxer->offers.size; i++) {
        const Offer *offer = &relaxer->offers.items[i];
        for (const Entry *entry = offer->row.entries; entry < offer->row.entries + offer->row.size;
             entry++)
            if (offer->pulled_in == BY_ANY ||
                (offer->pulled_in == BY_A_BOOLEAN &&
                 entry->column < relaxer->engine->formula.booleans))
                push(relaxer->scratch, pulls[entry->column], i);
    }
    return pulls;
}

static void pull_in(Relaxer *relaxer, Choosing *choosing) {
    for (; choosing->done < choosing->keys.size; choosing->done++)
        for_each(index, choosing->pulls[choosing->keys.items[choosing->done]])
            take(relaxer, choosing, &relaxer->offers.items[*index]);
}

static void take_objective(Relaxer *relaxer, Choosing *choosing) {
    const Problem *problem = relaxer->engine->problem;
    int key = boolean_of(ALWAYS);
    if (problem->objective >= 0) {
        int side = view_of(relaxed_integer(relaxer, problem->objective)).side;
        key = relaxer->engine->formula.booleans + side / 2;
        choosing->program.sense = (side & 1) == problem->maximise ? -1 : 1;
    }
    column_for(relaxer, choosing, key);
}

Program relax_problem(Engine *engine, int64_t most_cells) {
    int keys = engine->formula.booleans + engine->formula.bounded.size;
    Arena *scratch = engine->scratch;
    Relaxer relaxer = {engine, scratch, .weights = new_zeros(scratch, Wide, keys)};
    offer_constraints(&relaxer);
    int stated = relaxer.offers.size;
    if (stated || engine->problem->objective >= 0) offer_formula(&relaxer);

    Choosing choosing = {.program.sense = 1,
                         .numbers = new_zeros(scratch, int, keys),
                         .pulls = find_pulls(&relaxer, keys),
                         .most_cells = most_cells};
    take_objective(&relaxer, &choosing);
    pull_in(&relaxer, &choosing);
    for (int i = 0; i < stated; i++) {
        take(&relaxer, &choosing, &relaxer.offers.items[i]);
        pull_in(&relaxer, &choosing);
    }
    for_each(offer, relaxer.offers)
        if (offer->pulled_in == BY_NONE) take(&relaxer, &choosing, offer);
    engine->work += relaxer.offers.size;
    arena_free(scratch);
    return choosing.program;
}
