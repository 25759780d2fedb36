/* The engine as a Python class. It lets go of the GIL while it encodes and while it searches. */
#include "reading.h" /* Python's header must come first. */

#include <time.h>

#include "encoding/encoding.h"
#include "optimising/optimising.h"

static const double SECONDS_BETWEEN_SIGNAL_CHECKS = 0.05;

static PyObject *kind_names;

typedef enum { COUNT, FIND_SMALLEST, IMPROVE, TASKS } Task;
static const char *const TASK_NAMES[TASKS] = {"count", "smallest", "improve"};

typedef struct {
    PyObject_HEAD
    Failure failure;
    Arena arena, scratch;
    Problem problem;
    Engine engine;
    Progress progress;
    int64_t *solutions; /* room for two */
    int64_t count;
    bool reached_limit;    /* the last count did, so the engine still holds its last solution */
    bool is_usable;        /* it is built, has not failed, and is not running in another thread */
    bool is_late;          /* the deadline has passed */
    PyThreadState *thread; /* while the GIL is let go */
    double created, deadline, next_signal_check;
} EngineObject;

static double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void release_gil(EngineObject *self) { self->thread = PyEval_SaveThread(); }

static void take_gil(EngineObject *self) {
    if (self->thread) PyEval_RestoreThread(self->thread);
    self->thread = NULL;
}

/* Watch the clock, and take the GIL for a moment now and then, so that Ctrl-C is heeded. */
static bool must_stop(void *context) {
    EngineObject *self = context;
    double now = monotonic_seconds();
    if ((self->is_late = now >= self->deadline)) return true;
    if (now < self->next_signal_check) return false;
    self->next_signal_check = now + SECONDS_BETWEEN_SIGNAL_CHECKS;
    if (!self->thread) return PyErr_CheckSignals() < 0;
    take_gil(self);
    bool raised = PyErr_CheckSignals() < 0;
    release_gil(self);
    return raised;
}

static PyObject *raise_timeout(void) {
    return PyErr_Format(PyExc_TimeoutError, "the time limit has passed");
}

/* What to do after a jump to `failure`. */
static PyObject *raise_failure(EngineObject *self) {
    take_gil(self);
    arena_free(&self->arena);
    arena_free(&self->scratch);
    if (self->failure.too_large) PyErr_SetString(PyExc_OverflowError, self->failure.too_large);
    return PyErr_Occurred() ? NULL : self->is_late ? raise_timeout() : PyErr_NoMemory();
}

static PyObject *build(EngineObject *self, PyObject *source, PyObject *kinds, PyObject *held,
                       uint64_t seed) {
    if (setjmp(self->failure.place)) return raise_failure(self);
    Clock clock = {must_stop, self};
    read_problem(source, kinds, held, &self->arena, clock, &self->problem);
    release_gil(self);
    self->engine = (Engine){.arena = &self->arena,
                            .scratch = &self->scratch,
                            .clock = clock,
                            .problem = &self->problem};
    encode(&self->problem, &self->engine.formula, &self->arena, &self->scratch, clock);
    arena_free(&self->scratch);
    start(&self->engine, seed);
    self->solutions = new_array(&self->arena, int64_t, 2 * (size_t)reported_count(&self->problem));
    take_gil(self);
    self->is_usable = true;
    return Py_NewRef(self);
}

static PyObject *engine_new(PyTypeObject *type, PyObject *arguments,
                            PyObject *Py_UNUSED(keywords)) {
    PyObject *source, *kinds;
    unsigned long long seed;
    double seconds;
    if (!PyArg_ParseTuple(arguments, "OO!Kd", &source, &PyTuple_Type, &kinds, &seed, &seconds))
        return NULL;
    if (PyTuple_GET_SIZE(kinds) != PyTuple_GET_SIZE(kind_names))
        return PyErr_Format(PyExc_ValueError, "there must be a class for each of %R", kind_names);
    EngineObject *self = (EngineObject *)type->tp_alloc(type, 0);
    PyObject *held = PyList_New(0), *built = NULL;
    if (self && held) {
        self->arena.failure = self->scratch.failure = &self->failure;
        self->created = monotonic_seconds();
        self->deadline = self->created + seconds;
        self->next_signal_check = self->created + SECONDS_BETWEEN_SIGNAL_CHECKS;
        built = build(self, source, kinds, held, seed);
    }
    Py_XDECREF(self);
    Py_XDECREF(held);
    return built;
}

static void engine_dealloc(PyObject *object) {
    arena_free(&((EngineObject *)object)->arena);
    Py_TYPE(object)->tp_free(object);
}

static PyObject *solutions_as_list(const EngineObject *self) {
    int width = reported_count(&self->problem), kept = self->count < 2 ? (int)self->count : 2;
    PyObject *list = PyList_New(kept);
    for (int i = 0; list && i < kept; i++) {
        PyObject *solution = PyTuple_New(width);
        for (int j = 0; solution && j < width; j++) {
            PyObject *value = PyLong_FromLongLong(self->solutions[(size_t)i * width + j]);
            if (value)
                PyTuple_SET_ITEM(solution, j, value);
            else
                Py_CLEAR(solution);
        }
        if (solution)
            PyList_SET_ITEM(list, i, solution);
        else
            Py_CLEAR(list);
    }
    return list;
}

static Outcome do_task(EngineObject *self, Task task, int64_t limit) {
    self->count = 0;
    if (task == COUNT) {
        Outcome outcome = count_solutions(&self->engine, self->reached_limit, limit, &self->count,
                                          self->solutions);
        self->reached_limit = outcome == FOUND;
        return outcome;
    }
    Outcome outcome = task == FIND_SMALLEST
                          ? find_smallest(&self->engine, self->solutions)
                          : find_better(&self->engine, &self->progress, self->solutions);
    self->count = outcome == FOUND;
    return outcome;
}

static PyObject *run_task(EngineObject *self, Task task, int64_t limit) {
    self->is_usable = false;
    if (setjmp(self->failure.place)) return raise_failure(self);
    release_gil(self);
    Outcome outcome = do_task(self, task, limit);
    take_gil(self);
    self->is_usable = true;
    if (PyErr_Occurred()) return NULL;
    if (outcome == STOPPED) return raise_timeout();
    return Py_BuildValue("LN", (long long)self->count, solutions_as_list(self));
}

static const char *objection(const EngineObject *self, Task task, int64_t limit) {
    if (!self->is_usable) return "this engine has failed, or is running in another thread";
    if (task == TASKS) return "there is no such task";
    if (task == IMPROVE && self->problem.objective < 0) return "the problem has no objective";
    return limit < 1 ? "the limit must be at least 1" : NULL;
}

static PyObject *engine_run(PyObject *object, PyObject *arguments) {
    EngineObject *self = (EngineObject *)object;
    const char *name, *fault;
    long long limit;
    double seconds;
    if (!PyArg_ParseTuple(arguments, "sLd", &name, &limit, &seconds)) return NULL;
    Task task = COUNT;
    while (task < TASKS && strcmp(name, TASK_NAMES[task])) task++;
    if ((fault = objection(self, task, limit))) return PyErr_Format(PyExc_ValueError, "%s", fault);
    self->deadline = self->created + seconds;
    return run_task(self, task, limit);
}

static PyObject *engine_counters(PyObject *object, PyObject *Py_UNUSED(arguments)) {
    const EngineObject *self = (EngineObject *)object;
    const Engine *engine = &self->engine;
    bool has_bound = self->is_usable && self->problem.objective >= 0 && !engine->is_exhausted;
    return Py_BuildValue(has_bound ? "{sLsLsLsL}" : "{sLsLsL}", "conflicts",
                         (long long)engine->conflicts, "decisions", (long long)engine->decisions,
                         "restarts", (long long)engine->restarts, "bound",
                         has_bound ? (long long)best_possible(engine) : 0LL);
}

static PyMethodDef methods[] = {
    {"run", engine_run, METH_VARARGS,
     "run(task, limit, seconds) returns a count, and up to two solutions. The task is count, "
     "smallest or improve. If count or improve is run again, it goes on from where it stopped. "
     "The seconds count from when the engine was made."},
    {"counters", engine_counters, METH_NOARGS,
     "The conflicts, decisions and restarts so far. While there may be a better solution, also a "
     "bound on its objective."},
    {NULL, NULL, 0, NULL},
};

static PyTypeObject EngineType = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "_sudoku_harness_learn.Engine",
    .tp_doc = "Engine(problem, kinds, seed, seconds), where the kinds are the classes that "
              "KIND_NAMES names. It raises OverflowError if the problem is too large, and "
              "TimeoutError if building takes more than the seconds.",
    .tp_basicsize = sizeof(EngineObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = engine_new,
    .tp_dealloc = engine_dealloc,
    .tp_methods = methods,
};

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "_sudoku_harness_learn",
    .m_doc = "Private: use the backend `learn`.",
    .m_size = -1,
};

PyMODINIT_FUNC PyInit__sudoku_harness_learn(void) {
    if (!(kind_names = prepare_reading())) return NULL;
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &EngineType) < 0 ||
                   PyModule_AddObjectRef(module, "KIND_NAMES", kind_names) < 0))
        Py_CLEAR(module);
    return module;
}
