/* The kernels as a Python module: checks the buffers, lets go of the GIL, and runs one. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <math.h>
#include <time.h>

#include "job.h"

typedef struct {
    const char *name;
    bool (*solve)(const Job *job);
} Kernel;

static Kernel kernels[3]; /* those that this processor can run, widest first */
static int kernel_count;

static void find_kernels(void) {
    kernel_count = 0;
#ifdef HAVE_X86_KERNELS
#define HAS(feature) __builtin_cpu_supports(feature)
    if (HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("popcnt")) {
        if (HAS("avx512f") && HAS("avx512bw") && HAS("avx512vl") && HAS("avx512dq"))
            kernels[kernel_count++] = (Kernel){"avx512", solve_avx512};
        kernels[kernel_count++] = (Kernel){"avx2", solve_avx2};
    }
#endif
    kernels[kernel_count++] = (Kernel){"portable", solve_portable};
}

static double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Take the GIL for a moment, so that Ctrl-C can end a long count. */
static bool signal_raised(void *context) {
    PyThreadState **thread = context;
    PyEval_RestoreThread(*thread);
    bool raised = PyErr_CheckSignals() < 0;
    *thread = PyEval_SaveThread();
    return raised;
}

static bool holds_int64s(const Py_buffer *buffer, size_t size) {
    return (size_t)buffer->len == size * sizeof(int64_t) &&
           (!size || (uintptr_t)buffer->buf % _Alignof(int64_t) == 0);
}

static bool values_in_range(const uint8_t *cells, size_t size) {
    uint8_t highest = 0;
    for (size_t i = 0; i < size; i++) highest = cells[i] > highest ? cells[i] : highest;
    return highest <= 9;
}

/* The widest for "auto". */
static const Kernel *kernel_named(PyObject *name) {
    if (PyUnicode_CompareWithASCIIString(name, "auto") == 0) return kernels;
    for (int i = 0; i < kernel_count; i++)
        if (PyUnicode_CompareWithASCIIString(name, kernels[i].name) == 0) return &kernels[i];
    return NULL;
}

/* Raise ValueError, and return false. */
static bool refuse(const char *fault) {
    PyErr_SetString(PyExc_ValueError, fault);
    return false;
}

typedef struct {
    const Kernel *kernel;
    bool smallest;
    Job job;
} Call;

/* Both functions begin with (kernel, puzzles, limit, smallest). This reads all but the puzzles. */
static bool read_call(PyObject *const *arguments, Py_ssize_t given, Py_ssize_t needed, Call *call) {
    if (given != needed) {
        PyErr_Format(PyExc_TypeError, "%zd arguments are needed, not %zd", needed, given);
        return false;
    }
    if (!PyUnicode_Check(arguments[0])) {
        PyErr_Format(PyExc_TypeError, "kernel must be str, not %s", Py_TYPE(arguments[0])->tp_name);
        return false;
    }
    int64_t limit = PyLong_AsLongLong(arguments[2]);
    if (limit == -1 && PyErr_Occurred()) return false;
    *call = (Call){
        .kernel = kernel_named(arguments[0]),
        .smallest = arguments[3] == Py_True,
        .job = {.limit = limit, .kept = limit > 1 ? 2 : 1, .timeout = INFINITY,
                .clock = monotonic_seconds, .interrupted = signal_raised},
    };
    if (!call->kernel) return refuse("this processor has no such kernel");
    return limit >= 1 || refuse("the limit must be at least 1");
}

/* Guessing in row-major order is slow, so only puzzles with a choice of solution pay for it. */
static bool find_smallest(const Kernel *kernel, Job job) {
    job.limit = 2;
    if (!kernel->solve(&job)) return false;
    job.limit = 1;
    job.ordered = true;
    return kernel->solve(&job);
}

/* Returns false, with an exception set, if a cell is out of range or a signal stopped the search. */
static bool run(const Call *call) {
    Job job = call->job;
    if (!values_in_range(job.puzzles, job.size * CELLS)) return refuse("cells must be from 0 to 9");
    PyThreadState *thread = PyEval_SaveThread();
    job.context = &thread;
    bool finished = call->smallest ? find_smallest(call->kernel, job) : call->kernel->solve(&job);
    PyEval_RestoreThread(thread);
    return finished;
}

enum { PUZZLES, GRIDS, COUNTS, GUESSES, BUFFERS };

static PyObject *solve_buffers(Call *call, const Py_buffer buffers[BUFFERS]) {
    Job *job = &call->job;
    size_t size = job->size = (size_t)buffers[PUZZLES].len / CELLS;
    size_t grids_size = size * job->kept * CELLS;
    const char *fault =
        !(job->timeout > 0)                        ? "the timeout must be above 0"
        : buffers[PUZZLES].len % CELLS             ? "each puzzle must have 81 cells"
        : (size_t)buffers[GRIDS].len != grids_size ? "the buffer for grids has the wrong size"
        : !holds_int64s(&buffers[COUNTS], size)    ? "counts must hold an int64 for each puzzle"
        : !holds_int64s(&buffers[GUESSES], size)   ? "guesses must hold an int64 for each puzzle"
                                                   : NULL;
    job->puzzles = buffers[PUZZLES].buf;
    job->grids = buffers[GRIDS].buf;
    job->counts = buffers[COUNTS].buf;
    job->guesses = buffers[GUESSES].buf;
    if (!(fault ? refuse(fault) : run(call))) return NULL;

    bool timed_out = false;
    for (size_t i = 0; i < size; i++) timed_out |= job->counts[i] == TIMED_OUT;
    return PyBool_FromLong(timed_out);
}

static PyObject *solve(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t given) {
    Call call;
    if (!read_call(arguments, given, 8, &call)) return NULL;
    call.job.timeout = PyFloat_AsDouble(arguments[4]);
    if (call.job.timeout == -1 && PyErr_Occurred()) return NULL;

    PyObject *owners[BUFFERS] = {arguments[1], arguments[5], arguments[6], arguments[7]};
    Py_buffer buffers[BUFFERS];
    int held = 0;
    for (; held < BUFFERS; held++) {
        int access = held == PUZZLES ? PyBUF_SIMPLE : PyBUF_WRITABLE;
        if (PyObject_GetBuffer(owners[held], &buffers[held], access) < 0) break;
    }
    PyObject *timed_out = held == BUFFERS ? solve_buffers(&call, buffers) : NULL;
    while (held) PyBuffer_Release(&buffers[--held]);
    return timed_out;
}

/* Python's own integers from 0 to 9. Looking them up is quicker than converting 81 cells. */
static PyObject *digits[10];

/* A cell may be any kind of number, such as one of NumPy's. Returns -1 with an exception set. */
static int cell_value(PyObject *cell) {
    PyObject *integer = PyLong_CheckExact(cell) ? Py_NewRef(cell) : PyNumber_Long(cell);
    if (!integer) return -1;
    long value = PyLong_AsLong(integer);
    Py_DECREF(integer);
    if (value >= 0 && value <= 9) return (int)value;
    refuse("cells must be from 0 to 9");
    return -1;
}

static bool read_cells(PyObject *sequence, uint8_t cells[CELLS]) {
    PyObject *tuple = PySequence_Tuple(sequence);
    if (!tuple) return false;
    bool read = PyTuple_GET_SIZE(tuple) == CELLS || refuse("each puzzle must have 81 cells");
    for (int i = 0; read && i < CELLS; i++) {
        int value = cell_value(PyTuple_GET_ITEM(tuple, i));
        cells[i] = (uint8_t)value;
        read = value >= 0;
    }
    Py_DECREF(tuple);
    return read;
}

static PyObject *list_of_grids(const uint8_t *cells, Py_ssize_t size) {
    PyObject *grids = PyList_New(size);
    for (Py_ssize_t i = 0; grids && i < size; i++) {
        PyObject *grid = PyTuple_New(CELLS);
        if (grid) {
            for (int cell = 0; cell < CELLS; cell++)
                PyTuple_SET_ITEM(grid, cell, Py_NewRef(digits[*cells++]));
            PyList_SET_ITEM(grids, i, grid);
        } else {
            Py_CLEAR(grids);
        }
    }
    return grids;
}

/* One puzzle, in and out as tuples: NumPy's arrays would cost more than an easy puzzle does. */
static PyObject *solve_one(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                           Py_ssize_t given) {
    Call call;
    uint8_t cells[CELLS], grids[2 * CELLS];
    int64_t count, guesses;
    if (!read_call(arguments, given, 4, &call) || !read_cells(arguments[1], cells)) return NULL;
    call.job.size = 1;
    call.job.puzzles = cells;
    call.job.grids = grids;
    call.job.counts = &count;
    call.job.guesses = &guesses;
    if (!run(&call)) return NULL;
    PyObject *shown = list_of_grids(grids, count < 2 ? count : 2);
    return Py_BuildValue("LNd", (long long)count, shown, (double)guesses);
}

static PyObject *kernel_names(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    PyObject *names = PyList_New(kernel_count);
    for (int i = 0; names && i < kernel_count; i++) {
        PyObject *name = PyUnicode_FromString(kernels[i].name);
        if (name)
            PyList_SET_ITEM(names, i, name);
        else
            Py_CLEAR(names);
    }
    return names;
}

static PyMethodDef methods[] = {
    {"solve", (PyCFunction)(void (*)(void))solve, METH_FASTCALL,
     "solve(kernel, puzzles, limit, smallest, timeout, grids, counts, guesses) -> any timed out"},
    {"solve_one", (PyCFunction)(void (*)(void))solve_one, METH_FASTCALL,
     "solve_one(kernel, cells, limit, smallest) -> (count, grids, guesses)"},
    {"kernels", kernel_names, METH_NOARGS, "The kernels that this processor runs, widest first."},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "_sudoku_harness_native",
    .m_doc = "Private: use solvers.search.native.",
    .m_size = -1,
    .m_methods = methods,
};

PyMODINIT_FUNC PyInit__sudoku_harness_native(void) {
    find_kernels();
    for (int value = 0; value <= 9; value++)
        if (!(digits[value] = PyLong_FromLong(value))) return NULL;
    return PyModule_Create(&definition);
}
