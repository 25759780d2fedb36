/* The kernels as a Python module: checks the buffers, lets go of the GIL, and runs one. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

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

static const Kernel *kernel_named(const char *name) {
    for (int i = 0; i < kernel_count; i++)
        if (strcmp(kernels[i].name, name) == 0) return &kernels[i];
    return NULL;
}

static PyObject *solve(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name;
    Py_buffer puzzles, grids, counts, guesses;
    long long limit;
    int ordered;
    double timeout;
    if (!PyArg_ParseTuple(arguments, "sy*Lpdw*w*w*", &name, &puzzles, &limit, &ordered, &timeout,
                          &grids, &counts, &guesses))
        return NULL;

    const Kernel *kernel = kernel_named(name);
    size_t size = (size_t)puzzles.len / CELLS, kept = limit > 1 ? 2 : 1;
    const char *fault =
        !kernel                                    ? "this processor has no such kernel"
        : limit < 1                                ? "the limit must be at least 1"
        : !(timeout > 0)                           ? "the timeout must be above 0"
        : puzzles.len % CELLS                      ? "each puzzle must have 81 cells"
        : (size_t)grids.len != size * kept * CELLS ? "the buffer for grids has the wrong size"
        : !holds_int64s(&counts, size)             ? "counts must hold an int64 for each puzzle"
        : !holds_int64s(&guesses, size)            ? "guesses must hold an int64 for each puzzle"
        : !values_in_range(puzzles.buf, size * CELLS) ? "cells must be from 0 to 9"
                                                      : NULL;
    bool finished = false;
    if (fault) {
        PyErr_SetString(PyExc_ValueError, fault);
    } else {
        PyThreadState *thread = PyEval_SaveThread();
        finished = kernel->solve(&(Job){
            .size = size, .puzzles = puzzles.buf, .limit = limit, .ordered = ordered,
            .timeout = timeout, .kept = kept, .grids = grids.buf, .counts = counts.buf,
            .guesses = guesses.buf, .clock = monotonic_seconds, .interrupted = signal_raised,
            .context = &thread});
        PyEval_RestoreThread(thread);
    }
    PyBuffer_Release(&puzzles);
    PyBuffer_Release(&grids);
    PyBuffer_Release(&counts);
    PyBuffer_Release(&guesses);
    return finished ? Py_NewRef(Py_None) : NULL;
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
    {"solve", solve, METH_VARARGS,
     "solve(kernel, puzzles, limit, ordered, timeout, grids, counts, guesses)"},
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
    return PyModule_Create(&definition);
}
