/* Copying a `solvers.model.Problem` out of Python's objects. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "problem.h"

/* Call this once, when the module is imported. Return false with an exception set. */
bool prepare_reading(void);

/* `kinds` is a tuple of the seven classes, in the order of `Kind`. A failure jumps to the arena's
 * `Failure`, perhaps with an exception set. Every object that is fetched on the way is put in the
 * list `held`, so that such a jump leaks none. */
void read_problem(PyObject *source, PyObject *kinds, PyObject *held, Arena *arena,
                  Problem *problem);
