#include "reading.h"

enum { MOST_LISTED_VALUES = 20000000, MOST_ITEMS = 100000000, READ_BETWEEN_CHECKS = 4096 };

static const Layout BRANCHING = {
    "Branching",
    sizeof(Branching),
    {FIELD(Branching, variables, VARIABLES),
     FIELD(Branching, choose, A_WORD,
           {"input_order", "first_fail", "anti_first_fail", "smallest", "largest", "dom_w_deg"}),
     FIELD(Branching, value, A_WORD,
           {"indomain_min", "indomain_max", "indomain_median", "indomain_split",
            "indomain_reverse_split"})}};

/* The names of the attributes that are read, each made into a Python string once. */
enum { DOMAINS, CONSTRAINTS, ADVICE, SHOWN, WITNESSED, OBJECTIVE, VARIABLE, GOAL, ATTRIBUTES };
static const char *const ATTRIBUTE_NAMES[ATTRIBUTES] = {
    "domains", "constraints", "branching", "shown", "witnessed", "objective", "variable", "goal"};

static struct {
    PyObject *of_problems[ATTRIBUTES];
    PyObject *of_kinds[MOST_KINDS][MOST_FIELDS], *of_branching[MOST_FIELDS];
} names;

static bool intern_fields(const Layout *layout, PyObject **field_names) {
    for (int i = 0; i < MOST_FIELDS && layout->fields[i].name; i++)
        if (!(field_names[i] = PyUnicode_InternFromString(layout->fields[i].name))) return false;
    return true;
}

PyObject *prepare_reading(void) {
    for (int i = 0; i < ATTRIBUTES; i++)
        if (!(names.of_problems[i] = PyUnicode_InternFromString(ATTRIBUTE_NAMES[i]))) return NULL;
    int count = 0;
    while (KINDS[count]) count++;
    PyObject *classes = intern_fields(&BRANCHING, names.of_branching) ? PyTuple_New(count) : NULL;
    for (int kind = 0; classes && kind < count; kind++) {
        const Layout *layout = &KINDS[kind]->layout;
        PyObject *name = PyUnicode_FromString(layout->name);
        PyTuple_SET_ITEM(classes, kind, name);
        if (!name || !intern_fields(layout, names.of_kinds[kind])) Py_CLEAR(classes);
    }
    return classes;
}

typedef struct {
    Arena *arena;
    Clock clock;
    PyObject *held;
    int variable_count;
    int64_t sequences; /* how many have been read */
    /* Many tables share one list of rows, so the latest is remembered. */
    PyObject *latest_source;
    Rows latest_rows;
} Reader;

typedef struct {
    PyObject **items;
    int size;
} Sequence;

static _Noreturn void refuse(Reader *reader, const char *message) {
    PyErr_SetString(PyExc_ValueError, message);
    give_up(reader->arena);
}

static PyObject *hold(Reader *reader, PyObject *owned) {
    bool is_held = owned && PyList_Append(reader->held, owned) == 0;
    Py_XDECREF(owned);
    if (!is_held) give_up(reader->arena);
    return owned;
}

static PyObject *attribute(Reader *reader, PyObject *object, PyObject *name) {
    return hold(reader, PyObject_GetAttr(object, name));
}

/* A list is copied, since reading one of its items may run code that changes it. */
static Sequence sequence(Reader *reader, PyObject *object) {
    if (++reader->sequences % READ_BETWEEN_CHECKS == 0 &&
        reader->clock.must_stop(reader->clock.context))
        give_up(reader->arena);
    PyObject *tuple = PyTuple_Check(object) ? object : hold(reader, PySequence_Tuple(object));
    if (PyTuple_GET_SIZE(tuple) > MOST_ITEMS) too_large(reader->arena, "it has too many parts");
    return (Sequence){&PyTuple_GET_ITEM(tuple, 0), (int)PyTuple_GET_SIZE(tuple)};
}

static int64_t number(Reader *reader, PyObject *object) {
    int overflow;
    long long value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (value == -1 && PyErr_Occurred()) give_up(reader->arena);
    if (overflow || value > LARGEST_NUMBER || value < -LARGEST_NUMBER)
        too_large(reader->arena, NUMBER_TOO_LARGE);
    return value;
}

static bool truth(Reader *reader, PyObject *object) {
    int is_true = PyObject_IsTrue(object);
    if (is_true < 0) give_up(reader->arena);
    return is_true;
}

static bool is_text(PyObject *object, const char *text) {
    return PyUnicode_Check(object) && PyUnicode_CompareWithASCIIString(object, text) == 0;
}

static int word(Reader *reader, PyObject *object, const Field *field) {
    for (int i = 0; i < MOST_WORDS && field->words[i]; i++)
        if (is_text(object, field->words[i])) return i;
    PyErr_Format(PyExc_ValueError, "the field %s cannot be %R", field->name, object);
    give_up(reader->arena);
}

static int variable(Reader *reader, PyObject *object) {
    int64_t value = number(reader, object);
    if (value < 0 || value >= reader->variable_count)
        refuse(reader, "a constraint names an unknown variable");
    return (int)value;
}

static Condition condition(Reader *reader, PyObject *object) {
    Sequence fields = sequence(reader, object);
    if (fields.size != 3) refuse(reader, "a literal is a variable, a value and a truth");
    return (Condition){.variable = variable(reader, fields.items[0]),
                       .value = number(reader, fields.items[1]),
                       .equal = truth(reader, fields.items[2])};
}

/* Fill a vector with what `read` makes of each item of a Python sequence. */
#define read_each(reader, object, vector, read)                                                  \
    do {                                                                                         \
        Sequence all = sequence(reader, object);                                                 \
        (vector)->items = allocate((reader)->arena, all.size * sizeof *(vector)->items);         \
        (vector)->size = (vector)->capacity = all.size;                                          \
        for (int at = 0; at < all.size; at++) (vector)->items[at] = read(reader, all.items[at]); \
    } while (0)

static Rows rows(Reader *reader, PyObject *object, bool are_variables) {
    if (object == reader->latest_source && !are_variables) return reader->latest_rows;
    Sequence all = sequence(reader, object);
    int width = all.size ? sequence(reader, all.items[0]).size : 0;
    int64_t *next = new_array(reader->arena, int64_t, (size_t)all.size *width);
    reader->latest_source = object;
    reader->latest_rows = (Rows){next, all.size, width};
    for (int i = 0; i < all.size; i++) {
        Sequence row = sequence(reader, all.items[i]);
        if (row.size != width) refuse(reader, "the rows of a constraint differ in length");
        for (int j = 0; j < width; j++)
            *next++ = are_variables ? variable(reader, row.items[j]) : number(reader, row.items[j]);
    }
    return reader->latest_rows;
}

static void read_field(Reader *reader, PyObject *object, const Field *field, void *place) {
    switch (field->type) {
    case A_VARIABLE:
        *(int *)place = variable(reader, object);
        break;
    case A_NUMBER:
        *(int64_t *)place = number(reader, object);
        break;
    case A_TRUTH:
        *(bool *)place = truth(reader, object);
        break;
    case A_WORD:
        *(int *)place = word(reader, object, field);
        break;
    case VARIABLES:
        read_each(reader, object, (Ints *)place, variable);
        break;
    case NUMBERS:
        read_each(reader, object, (Numbers *)place, number);
        break;
    case CONDITIONS:
        read_each(reader, object, (Conditions *)place, condition);
        break;
    case NUMBER_ROWS:
        *(Rows *)place = rows(reader, object, false);
        break;
    case VARIABLE_ROWS:
        *(Rows *)place = rows(reader, object, true);
        break;
    }
}

static void read_struct(Reader *reader, PyObject *source, const Layout *layout,
                        PyObject *const *field_names, void *copy) {
    for (int i = 0; i < MOST_FIELDS && field_names[i]; i++)
        read_field(reader, attribute(reader, source, field_names[i]), &layout->fields[i],
                   (char *)copy + layout->fields[i].offset);
}

static Branching branching(Reader *reader, PyObject *source) {
    Branching copy;
    read_struct(reader, source, &BRANCHING, names.of_branching, &copy);
    return copy;
}

static void read_constraint(Reader *reader, PyObject *source, PyObject *classes, Problem *problem) {
    int kind = 0;
    while (KINDS[kind] && PyTuple_GET_ITEM(classes, kind) != (PyObject *)Py_TYPE(source)) kind++;
    if (!KINDS[kind]) refuse(reader, "a constraint is of a kind that this engine lacks");
    const Layout *layout = &KINDS[kind]->layout;
    Constraints *all = &problem->constraints[kind];
    if (all->size == all->capacity)
        all->bytes = vector_grow(reader->arena, all->bytes, &all->capacity, layout->size);
    read_struct(reader, source, layout, names.of_kinds[kind],
                all->bytes + all->size++ * layout->size);
}

/* A range is read from its ends, however wide it is. */
static Domain domain(Reader *reader, PyObject *source, int64_t *listed) {
    Py_ssize_t size = PyObject_Length(source);
    if (size < 0 && PyErr_ExceptionMatches(PyExc_OverflowError))
        too_large(reader->arena, NUMBER_TOO_LARGE);
    if (size < 0) give_up(reader->arena);
    if (!size) refuse(reader, "a domain is empty");
    if (PyRange_Check(source)) {
        int64_t least = number(reader, hold(reader, PySequence_GetItem(source, 0)));
        int64_t most = number(reader, hold(reader, PySequence_GetItem(source, size - 1)));
        if (most < least) refuse(reader, "a domain is not in ascending order");
        return (Domain){least, most, size, NULL, size > 1 ? (most - least) / (size - 1) : 1};
    }
    if ((*listed += size) > MOST_LISTED_VALUES)
        too_large(reader->arena, "its domains list more than 20,000,000 values in all");
    Numbers values;
    read_each(reader, source, &values, number);
    for (int i = 1; i < values.size; i++)
        if (values.items[i - 1] >= values.items[i])
            refuse(reader, "a domain is not in ascending order");
    return list_of(values.items, values.size);
}

static void read_domains(Reader *reader, Sequence sources, Problem *problem) {
    Domain *domains = problem->domains.items = new_array(reader->arena, Domain, sources.size);
    problem->domains.size = reader->variable_count = sources.size;
    int64_t listed = 0;
    for (int i = 0, latest_open = -1; i < sources.size; i++) {
        /* The blanks of a puzzle, and the items of an array, share one domain. */
        bool is_shared = latest_open >= 0 && sources.items[i] == sources.items[latest_open];
        domains[i] = is_shared ? domains[latest_open] : domain(reader, sources.items[i], &listed);
        if (domains[i].size > 1) latest_open = i;
    }
}

#define get(object, name) attribute(reader, object, names.of_problems[name])

void read_problem(PyObject *source, PyObject *classes, PyObject *held, Arena *arena, Clock clock,
                  Problem *problem) {
    Reader *reader = &(Reader){.arena = arena, .clock = clock, .held = held};
    read_domains(reader, sequence(reader, get(source, DOMAINS)), problem);
    Sequence constraints = sequence(reader, get(source, CONSTRAINTS));
    for (int i = 0; i < constraints.size; i++)
        read_constraint(reader, constraints.items[i], classes, problem);
    read_each(reader, get(source, ADVICE), &problem->branching, branching);

    int64_t shown = number(reader, get(source, SHOWN)),
            witnessed = number(reader, get(source, WITNESSED));
    if (shown < 0 || witnessed < 0 || shown + witnessed > reader->variable_count)
        refuse(reader, "it reports more variables than it has");
    problem->shown = (int)shown;
    problem->checked = (int)(shown + witnessed);

    PyObject *objective = get(source, OBJECTIVE);
    problem->objective = -1;
    if (objective == Py_None) return;
    problem->objective = variable(reader, get(objective, VARIABLE));
    problem->maximise = is_text(get(objective, GOAL), "maximise");
}
