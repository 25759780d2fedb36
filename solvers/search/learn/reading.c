#include "reading.h"

enum { MOST_VALUES = 20000000, MOST_ITEMS = 100000000 };

/* The names of the attributes that are read, each made into a Python string once. */
#define ATTRIBUTES(each)                                                                          \
    each(domains) each(constraints) each(shown) each(witnessed) each(objective) each(variable)    \
    each(goal) each(variables) each(offsets) each(weights) each(relation) each(total)             \
    each(only_if) each(literals) each(rows) each(allowed) each(result) each(items) each(index)    \
    each(first) each(left) each(right)
#define DECLARE(name) PyObject *name;
#define INTERN(name) if (!(names.name = PyUnicode_InternFromString(#name))) return false;

static struct {
    ATTRIBUTES(DECLARE)
} names;

bool prepare_reading(void) {
    ATTRIBUTES(INTERN)
    return true;
}

typedef struct {
    Arena *arena;
    PyObject *kinds, *held;
    int variable_count;
    /* Many tables share one list of rows, so the latest is remembered. */
    PyObject *latest_rows;
    Constraint latest_table;
} Reader;

typedef struct {
    PyObject **items;
    int size;
} Sequence;

static _Noreturn void raise_current(Reader *reader) { too_large(reader->arena, NULL); }

static _Noreturn void refuse(Reader *reader, const char *message) {
    PyErr_SetString(PyExc_ValueError, message);
    raise_current(reader);
}

static PyObject *hold(Reader *reader, PyObject *owned) {
    bool is_held = owned && PyList_Append(reader->held, owned) == 0;
    Py_XDECREF(owned);
    if (!is_held) raise_current(reader);
    return owned;
}

static PyObject *attribute(Reader *reader, PyObject *object, PyObject *name) {
    return hold(reader, PyObject_GetAttr(object, name));
}

/* A list is copied, since reading one of its items may run code that changes it. */
static Sequence sequence(Reader *reader, PyObject *object) {
    PyObject *tuple = PyTuple_Check(object) ? object : hold(reader, PySequence_Tuple(object));
    if (PyTuple_GET_SIZE(tuple) > MOST_ITEMS) too_large(reader->arena, "it has too many parts");
    return (Sequence){&PyTuple_GET_ITEM(tuple, 0), (int)PyTuple_GET_SIZE(tuple)};
}

static int64_t number(Reader *reader, PyObject *object) {
    int overflow;
    long long value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (value == -1 && PyErr_Occurred()) raise_current(reader);
    if (overflow || value > LARGEST_NUMBER || value < -LARGEST_NUMBER)
        too_large(reader->arena, NUMBER_TOO_LARGE);
    return value;
}

static bool truth(Reader *reader, PyObject *object) {
    int is_true = PyObject_IsTrue(object);
    if (is_true < 0) raise_current(reader);
    return is_true;
}

static bool is_text(PyObject *object, const char *text) {
    return PyUnicode_Check(object) && PyUnicode_CompareWithASCIIString(object, text) == 0;
}

static int variable(Reader *reader, PyObject *object) {
    int64_t value = number(reader, object);
    if (value < 0 || value >= reader->variable_count)
        refuse(reader, "a constraint names an unknown variable");
    return (int)value;
}

static int64_t *numbers(Reader *reader, Sequence items) {
    int64_t *values = new_array(reader->arena, int64_t, items.size);
    for (int i = 0; i < items.size; i++) values[i] = number(reader, items.items[i]);
    return values;
}

#define get(name) attribute(reader, source, names.name)

static void read_variables(Reader *reader, PyObject *object, Constraint *constraint) {
    Sequence items = sequence(reader, object);
    constraint->size = items.size;
    constraint->variables = new_array(reader->arena, int, items.size);
    for (int i = 0; i < items.size; i++)
        constraint->variables[i] = variable(reader, items.items[i]);
}

/* A number for each variable, or perhaps none at all. */
static void read_numbers(Reader *reader, PyObject *object, Constraint *constraint) {
    Sequence items = sequence(reader, object);
    if (!items.size && constraint->kind == ALL_DIFFERENT) return;
    if (items.size != constraint->size) refuse(reader, "each variable needs one weight or offset");
    constraint->numbers = numbers(reader, items);
}

static void read_conditions(Reader *reader, PyObject *object, Constraint *constraint) {
    Sequence items = sequence(reader, object);
    constraint->condition_count = items.size;
    constraint->conditions = new_array(reader->arena, Condition, items.size);
    for (int i = 0; i < items.size; i++) {
        Sequence fields = sequence(reader, items.items[i]);
        if (fields.size != 3) refuse(reader, "a literal is a variable, a value and a truth");
        constraint->conditions[i] =
            (Condition){variable(reader, fields.items[0]), number(reader, fields.items[1]),
                        truth(reader, fields.items[2])};
    }
}

static void read_rows(Reader *reader, PyObject *object, Constraint *table) {
    if (object != reader->latest_rows || table->size != reader->latest_table.size) {
        Sequence rows = sequence(reader, object);
        int64_t *values = new_array(reader->arena, int64_t, (size_t)rows.size * table->size);
        reader->latest_rows = object;
        reader->latest_table =
            (Constraint){.size = table->size, .numbers = values, .row_count = rows.size};
        for (int i = 0; i < rows.size; i++) {
            Sequence row = sequence(reader, rows.items[i]);
            if (row.size != table->size) refuse(reader, "each row needs a value for each variable");
            for (int j = 0; j < row.size; j++) *values++ = number(reader, row.items[j]);
        }
    }
    table->numbers = reader->latest_table.numbers;
    table->row_count = reader->latest_table.row_count;
}

static Constraint read_constraint(Reader *reader, PyObject *source) {
    Constraint constraint = {0};
    while (constraint.kind < KINDS &&
           PyTuple_GET_ITEM(reader->kinds, constraint.kind) != (PyObject *)Py_TYPE(source))
        constraint.kind++;
    switch (constraint.kind) {
    case ALL_DIFFERENT:
        read_variables(reader, get(variables), &constraint);
        read_numbers(reader, get(offsets), &constraint);
        break;
    case LINEAR: {
        read_variables(reader, get(variables), &constraint);
        read_numbers(reader, get(weights), &constraint);
        read_conditions(reader, get(only_if), &constraint);
        PyObject *relation = get(relation);
        constraint.relation = is_text(relation, "==")   ? EQUAL
                              : is_text(relation, "<=") ? AT_MOST
                                                        : NOT_EQUAL;
        constraint.total = number(reader, get(total));
        break;
    }
    case CLAUSE:
        read_conditions(reader, get(literals), &constraint);
        break;
    case TABLE:
        read_variables(reader, get(variables), &constraint);
        read_rows(reader, get(rows), &constraint);
        constraint.allowed = truth(reader, get(allowed));
        break;
    case ELEMENT:
        read_variables(reader, get(items), &constraint);
        constraint.result = variable(reader, get(result));
        constraint.index = variable(reader, get(index));
        constraint.first = number(reader, get(first));
        break;
    case MAX:
        read_variables(reader, get(variables), &constraint);
        constraint.result = variable(reader, get(result));
        break;
    case PRODUCT:
        read_variables(reader, hold(reader, PyTuple_Pack(2, get(left), get(right))), &constraint);
        constraint.result = variable(reader, get(result));
        break;
    case KINDS:
        refuse(reader, "a constraint is not one of the primitives");
    }
    return constraint;
}

static void read_domains(Reader *reader, Sequence domains, Problem *problem) {
    problem->variable_count = reader->variable_count = domains.size;
    problem->domains = new_array(reader->arena, Domain, domains.size);
    int64_t total = 0;
    for (int i = 0, latest_wide = -1; i < domains.size; i++) {
        PyObject *source = domains.items[i];
        Py_ssize_t size = PyObject_Length(source);
        if (size < 0 && !PyErr_ExceptionMatches(PyExc_OverflowError)) raise_current(reader);
        PyErr_Clear();
        if (size < 0 || size > MOST_VALUES || (total += size) > MOST_VALUES)
            too_large(reader->arena, "its domains have more than 20,000,000 values in all");
        /* The blanks of a puzzle, and the items of an array, share one domain. */
        if (latest_wide >= 0 && source == domains.items[latest_wide]) {
            problem->domains[i] = problem->domains[latest_wide];
            continue;
        }
        Sequence items = sequence(reader, source);
        Domain domain = problem->domains[i] = (Domain){numbers(reader, items), items.size};
        if (!domain.size) refuse(reader, "a domain is empty");
        for (int j = 1; j < domain.size; j++)
            if (domain.values[j - 1] >= domain.values[j])
                refuse(reader, "a domain is not in ascending order");
        if (domain.size > 1) latest_wide = i;
    }
}

void read_problem(PyObject *source, PyObject *kinds, PyObject *held, Arena *arena,
                  Problem *problem) {
    Reader *reader = &(Reader){.arena = arena, .kinds = kinds, .held = held};
    read_domains(reader, sequence(reader, get(domains)), problem);

    Sequence constraints = sequence(reader, get(constraints));
    problem->constraint_count = constraints.size;
    problem->constraints = new_array(arena, Constraint, constraints.size);
    for (int i = 0; i < constraints.size; i++)
        problem->constraints[i] = read_constraint(reader, constraints.items[i]);

    int64_t shown = number(reader, get(shown)), witnessed = number(reader, get(witnessed));
    if (shown < 0 || witnessed < 0 || shown + witnessed > problem->variable_count)
        refuse(reader, "it reports more variables than it has");
    problem->shown = (int)shown;
    problem->checked = (int)(shown + witnessed);

    PyObject *objective = get(objective);
    problem->objective = -1;
    if (objective == Py_None) return;
    problem->objective = variable(reader, attribute(reader, objective, names.variable));
    problem->maximise = is_text(attribute(reader, objective, names.goal), "maximise");
}
