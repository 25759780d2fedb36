#include "graph.h"

/* A larger constraint says less about which of its variables belong together. So it is followed
 * only now and then, and to only so many of them. */
enum { FEW_VARIABLES = 8 };

static void add_variable(Engine *engine, Ints *scope, int64_t variable) {
    if (engine->problem->domains.items[variable].size > 1)
        push(engine->arena, *scope, (int)variable);
}

static void add_field(Engine *engine, Ints *scope, FieldType type, const void *value) {
    const Rows *rows = value;
    if (type == A_VARIABLE) add_variable(engine, scope, *(const int *)value);
    if (type == VARIABLES)
        for_each(each, *(const Ints *)value) add_variable(engine, scope, *each);
    if (type == CONDITIONS)
        for_each(each, *(const Conditions *)value) add_variable(engine, scope, each->variable);
    for (int i = 0; type == VARIABLE_ROWS && i < rows->count * rows->width; i++)
        add_variable(engine, scope, rows->items[i]);
}

static void add_constraint(Engine *engine, Graph *graph, const Field *fields, const char *bytes) {
    Ints scope = {0};
    for (int i = 0; i < MOST_FIELDS && fields[i].name; i++)
        add_field(engine, &scope, fields[i].type, bytes + fields[i].offset);
    engine->work += scope.size;
    for_each(variable, scope)
        push(engine->arena, graph->constraints[*variable], graph->scopes.size);
    push(engine->arena, graph->scopes, scope);
}

static void build(Engine *engine, Graph *graph) {
    const Problem *problem = engine->problem;
    graph->constraints = new_zeros(engine->arena, Ints, problem->domains.size);
    graph->is_met = new_zeros(engine->arena, bool, problem->domains.size);
    for (int index = 0; KINDS[index]; index++) {
        const Layout *layout = &KINDS[index]->layout;
        const Constraints *all = &problem->constraints[index];
        for (int i = 0; i < all->size; i++)
            add_constraint(engine, graph, layout->fields, all->bytes + i * layout->size);
    }
}

void start_walk(Engine *engine, Graph *graph) {
    if (!graph->constraints) build(engine, graph);
    for_each(variable, graph->met) graph->is_met[*variable] = false;
    graph->met.size = graph->done = 0;
}

void walk_from(Engine *engine, Graph *graph, int variable) {
    if (!graph->is_met[variable]) push(engine->arena, graph->met, variable);
    graph->is_met[variable] = true;
    engine->work++;
}

static void follow(Engine *engine, Graph *graph, Ints scope) {
    if (scope.size <= FEW_VARIABLES)
        for_each(variable, scope) walk_from(engine, graph, *variable);
    else if (next_random(engine) % scope.size < FEW_VARIABLES)
        for (int i = 0; i < FEW_VARIABLES; i++)
            walk_from(engine, graph, scope.items[next_random(engine) % scope.size]);
}

int next_on_walk(Engine *engine, Graph *graph) {
    if (graph->done == graph->met.size) return UNMADE;
    int variable = graph->met.items[graph->done++];
    Ints its = graph->constraints[variable];
    uint64_t first = next_random(engine) >> 1;
    for (int i = 0; i < its.size; i++)
        follow(engine, graph, graph->scopes.items[its.items[(first + i) % its.size]]);
    return variable;
}
