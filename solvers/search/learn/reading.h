/* Copying a `solvers.model.Problem` out of Python's objects. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "problem.h"

/* Call this once, when the module is imported. Return the names of the classes that `KINDS` mirror,
 * as a tuple, or NULL with an exception set. */
PyObject *prepare_reading(void);

/* `classes` is a tuple of those classes. A failure jumps to the arena's `Failure`, perhaps with an
 * exception set. Every object that is fetched on the way is put in the list `held`, so that such a
 * jump leaks none. */
void read_problem(PyObject *source, PyObject *classes, PyObject *held, Arena *arena, Clock clock,
                  Problem *problem);
