/* A debug build of `learn`, which holds every explanation to the solutions of a problem.
 *
 * The caller gives solutions that the constraints' own `holds` allows. Each is completed, with the
 * Booleans and integers that the encoding adds, into a *witness*. Then the engine dives at random.
 * After each step, every inference on the trail is explained, and so is each conflict. What is
 * blamed must have been true before, and no witness may have all of that without what was inferred.
 */
#include "reading.h"

#include "encoding/encoding.h"
#include "optimising/optimising.h"

typedef struct {
    const signed char *values;
    const int64_t *lowest;
} Witness;

typedef struct {
    Failure failure;
    Arena arena, scratch;
    Problem problem;
    Engine engine;
    bool is_relaxed;
    Vector(Witness) witnesses;
    int64_t explanations;
    unsigned random;
} Audit;

static const double WAIT = 3e6;

static bool never(void *context) { return false; }
static const Clock PATIENT = {never, NULL};

static void demand(Audit *audit, bool holds, const char *complaint) {
    if (holds) return;
    PyErr_SetString(PyExc_AssertionError, complaint);
    give_up(&audit->arena);
}

static int64_t below(Audit *audit, int64_t limit) {
    return (int64_t)(((uint64_t)rand_r(&audit->random) << 31 | rand_r(&audit->random)) % limit);
}

static void build(Audit *audit, Engine *engine) {
    *engine = (Engine){.arena = &audit->arena,
                       .scratch = &audit->scratch,
                       .clock = PATIENT,
                       .problem = &audit->problem};
    encode(&audit->problem, &engine->formula, &audit->arena, &audit->scratch, PATIENT);
    start(engine, below(audit, 1000));
    engine->next_check = INT64_MAX;
}

static void insist(Audit *audit, Engine *engine, Literal literal) {
    demand(audit, !is_false(engine, literal), "a solution is ruled out");
    if (is_open(engine, literal)) assign(engine, literal, DECIDED);
}

static void add_witness(Audit *audit, PyObject *solution) {
    Engine engine;
    build(audit, &engine);
    demand(audit, !engine.is_exhausted, "every solution is ruled out");
    for (int i = 0; i < audit->problem.checked; i++) {
        const Integer *x = engine.formula.integers.items[i];
        int64_t value = PyLong_AsLongLong(PyTuple_GetItem(solution, i));
        demand(audit, has_value(x->values, value), "narrowing has lost a solution");
        if (has_bounds(x)) {
            insist(audit, &engine, rung_for(&engine, view_of(x), value));
            insist(audit, &engine, negation(rung_for(&engine, view_of(x), value + 1)));
        } else {
            insist(audit, &engine, x->equals[position_of(x->values, value)]);
        }
    }
    demand(audit, search(&engine, ALWAYS) == FOUND, "a solution cannot be completed");
    push(&audit->arena, audit->witnesses, (Witness){engine.values, engine.lowest});
}

static Cause cause_at(const Engine *engine, Literal literal) {
    return literal < 0 ? engine->blamed_bounds.items[~literal] : (Cause){literal, NO_BOUND};
}

/* Whether a witness has what a cause blames, which is the negation of its literal. */
static bool has(const Engine *engine, Witness witness, Cause cause) {
    Literal blamed = negation(cause.literal);
    if (engine->roles[boolean_of(blamed)] == PLAIN) return witness.values[blamed] > 0;
    return witness.lowest[side_stated_by(engine, blamed)] >=
           (cause.bound == NO_BOUND ? bound_stated_by(engine, blamed) : cause.bound);
}

static void check(Audit *audit, Explanation explanation, Cause inferred, int time) {
    const Engine *engine = &audit->engine;
    for (int i = 0; i < explanation.size; i++) {
        Cause cause = cause_at(engine, explanation.literals[i]);
        demand(audit, is_false(engine, cause.literal), "something is blamed that is not true");
        demand(audit, assignment_of(engine, cause.literal)->time < time,
               "something later is blamed");
        demand(audit,
               cause.bound == NO_BOUND ||
                   cause.bound <= engine->bounds[boolean_of(cause.literal)].value,
               "a bound is blamed that does not hold");
    }
    for_each(witness, audit->witnesses) {
        int shared = 0;
        while (shared < explanation.size &&
               has(engine, *witness, cause_at(engine, explanation.literals[shared])))
            shared++;
        demand(audit, shared < explanation.size || has(engine, *witness, inferred),
               "an explanation rules out a solution");
    }
    audit->explanations++;
}

static void check_inference(Audit *audit, int time, int64_t bound) {
    Engine *engine = &audit->engine;
    start_explanation(engine);
    explain_inference(engine, engine->trail[time], bound);
    check(audit, (Explanation){engine->explanations.items, engine->explanations.size},
          (Cause){negation(engine->trail[time]), bound}, time);
}

/* A raise is explained in full, and also for some weaker bound. */
static void check_trail(Audit *audit) {
    Engine *engine = &audit->engine;
    for (int time = 0; time < engine->assigned; time++) {
        int boolean = boolean_of(engine->trail[time]);
        if (kind_of(engine->assignments[boolean].reason) != BY_PROPAGATOR) continue;
        if (engine->roles[boolean] != RAISE) {
            check_inference(audit, time, NO_BOUND);
            continue;
        }
        Bound raise = engine->bounds[boolean];
        check_inference(audit, time, raise.value);
        check_inference(audit, time, raise.value - below(audit, raise.value - raise.before));
    }
}

/* What holds at the root is never explained, so every witness must have it. */
static void check_root(Audit *audit) {
    const Engine *engine = &audit->engine;
    demand(audit, !engine->is_exhausted || !audit->witnesses.size, "every solution is ruled out");
    for_each(witness, audit->witnesses) {
        for (int time = 0; time < engine->assigned; time++)
            demand(audit, has(engine, *witness, (Cause){negation(engine->trail[time]), NO_BOUND}),
                   "a literal at the root rules out a solution");
        for (int side = 0; side < 2 * engine->formula.bounded.size; side++)
            demand(audit, witness->lowest[side] >= engine->lowest[side],
                   "a bound at the root rules out a solution");
    }
}

/* Return false if every variable is fixed. */
static bool decide_at_random(Audit *audit) {
    Engine *engine = &audit->engine;
    int literals = 2 * engine->formula.booleans,
        choices = literals + 2 * engine->formula.bounded.size;
    int first = below(audit, 2) ? (int)below(audit, choices) : literals;
    int turn = (int)below(audit, choices - literals);
    for (int i = 0; i < choices; i++) {
        int choice = (first + i) % choices;
        if (choice >= literals) {
            View view = {(choice - literals + turn) % (choices - literals), 0};
            int64_t room = highest(engine, view) - lowest(engine, view);
            if (room)
                return decide_at_least(engine, view, lowest(engine, view) + 1 + below(audit, room)),
                       true;
        } else if (is_open(engine, choice) && !contains(&engine->spare, boolean_of(choice))) {
            open_level(engine);
            return assign(engine, choice, DECIDED), true;
        }
    }
    return false;
}

static void report_solution(Audit *audit, PyObject *found) {
    PyObject *solution = PyTuple_New(audit->problem.checked);
    for (int i = 0; i < audit->problem.checked; i++)
        PyTuple_SET_ITEM(solution, i,
                         PyLong_FromLongLong(lowest_value(
                             &audit->engine, audit->engine.formula.integers.items[i])));
    PySet_Add(found, solution);
    Py_DECREF(solution);
}

/* Most conflicts are not learnt from, since clauses would soon do the propagators' work. */
static void dive(Audit *audit, PyObject *found) {
    Engine *engine = &audit->engine;
    while (!engine->is_exhausted) {
        if (audit->is_relaxed) make_due(engine, &engine->relaxation->propagator);
        bool is_sound = propagate(engine),
             learns = !is_sound && (!engine->level || !below(audit, 4));
        if (!is_sound) check(audit, engine->conflict, (Cause){ALWAYS, NO_BOUND}, engine->assigned);
        if (learns) {
            learn_from_conflict(engine, 0);
            continue;
        }
        check_trail(audit);
        if (!is_sound) break;
        if (decide_at_random(audit)) continue;
        report_solution(audit, found);
        break;
    }
    backtrack(engine, 0);
    check_root(audit);
}

static void relax(Audit *audit) {
    Engine *engine = &audit->engine;
    if (engine->is_exhausted || (audit->problem.objective < 0 && below(audit, 2))) return;
    engine->relaxation = new_relaxation(engine, relax_problem(engine, INT64_MAX));
    audit->is_relaxed = may_relax(engine);
}

static PyObject *run(Audit *audit, PyObject *source, PyObject *classes, PyObject *solutions,
                     int dives, PyObject *held, PyObject *found) {
    if (setjmp(audit->failure.place))
        return PyErr_Occurred() ? NULL : PyErr_Format(PyExc_OverflowError, "too large");
    read_problem(source, classes, held, &audit->arena, PATIENT, &audit->problem);
    for (int i = 0; i < PyList_GET_SIZE(solutions); i++)
        add_witness(audit, PyList_GET_ITEM(solutions, i));
    build(audit, &audit->engine);
    relax(audit);
    for (int i = 0; i < dives; i++) dive(audit, found);
    return Py_BuildValue("LO", (long long)audit->explanations, found);
}

static PyObject *audit_problem(PyObject *module, PyObject *arguments) {
    PyObject *source, *classes, *solutions;
    int dives;
    Audit audit = {.arena.failure = &audit.failure, .scratch.failure = &audit.failure};
    if (!PyArg_ParseTuple(arguments, "OO!O!iI", &source, &PyTuple_Type, &classes, &PyList_Type,
                          &solutions, &dives, &audit.random))
        return NULL;
    PyObject *held = PyList_New(0), *found = PySet_New(NULL);
    PyObject *result = run(&audit, source, classes, solutions, dives, held, found);
    arena_free(&audit.arena), arena_free(&audit.scratch);
    Py_DECREF(held);
    Py_DECREF(found);
    return result;
}

/* On a small problem, the first method would leave the others nothing to do. So they all wait. */
static PyObject *optimise_by(Audit *audit, PyObject *source, PyObject *classes, Method method,
                             PyObject *held, PyObject *found) {
    if (setjmp(audit->failure.place))
        return PyErr_Occurred() ? NULL : PyErr_Format(PyExc_OverflowError, "too large");
    read_problem(source, classes, held, &audit->arena, PATIENT, &audit->problem);
    build(audit, &audit->engine);
    Progress progress = {0};
    int64_t *solution = new_array(&audit->arena, int64_t, reported_count(&audit->problem));
    while (find_better(&audit->engine, &progress, solution) == FOUND) {
        PyObject *values = PyTuple_New(audit->problem.checked);
        for (int i = 0; i < audit->problem.checked; i++)
            PyTuple_SET_ITEM(values, i, PyLong_FromLongLong(solution[i]));
        PyList_Append(found, values);
        Py_DECREF(values);
        for (Method other = 0; other < METHODS; other++)
            progress.records[other].due = other == method ? 0 : WAIT;
        progress.stride = 0;
    }
    return Py_NewRef(found);
}

static PyObject *optimise(PyObject *module, PyObject *arguments) {
    PyObject *source, *classes;
    int method;
    Audit audit = {.arena.failure = &audit.failure, .scratch.failure = &audit.failure};
    if (!PyArg_ParseTuple(arguments, "OO!i", &source, &PyTuple_Type, &classes, &method))
        return NULL;
    if (method >= METHODS) Py_RETURN_NONE;
    PyObject *held = PyList_New(0), *found = PyList_New(0);
    PyObject *result = optimise_by(&audit, source, classes, method, held, found);
    arena_free(&audit.arena), arena_free(&audit.scratch);
    Py_DECREF(held);
    Py_DECREF(found);
    return result;
}

static PyMethodDef methods[] = {
    {"audit", audit_problem, METH_VARARGS,
     "audit(problem, kinds, solutions, dives, seed) returns how many explanations it checked, and "
     "the solutions that the dives ended in. It raises AssertionError at a fault."},
    {"optimise", optimise, METH_VARARGS,
     "optimise(problem, kinds, method) returns ever better solutions, for which it gives nearly "
     "all the work to the method with that number. It returns None if there is no such method."},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "learn_audit",
                                        .m_size = -1, .m_methods = methods};

PyMODINIT_FUNC PyInit_learn_audit(void) {
    return prepare_reading() ? PyModule_Create(&definition) : NULL;
}
