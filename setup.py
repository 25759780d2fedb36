"""Builds the C kernel. Everything else about the package is in pyproject.toml."""

from pathlib import Path

from setuptools import Extension, setup

KERNEL = Path("solvers/search/native")

setup(
    ext_modules=[
        Extension(
            # A top-level module, so that Python finds the installed kernel even when a checkout
            # in the working folder shadows the installed `solvers` package.
            "_sudoku_harness_native",
            sources=sorted(path.as_posix() for path in KERNEL.glob("*.c")),
            depends=sorted(path.as_posix() for path in KERNEL.glob("*.h")),
            extra_compile_args=["-O3", "-std=gnu11", "-Wall", "-Wextra"],
            optional=True,
        )
    ]
)
