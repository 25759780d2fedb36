"""Builds the two solvers that are written in C. All else is in pyproject.toml."""

import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, CompileError, ExecError, PlatformError


class BuildSolvers(build_ext):
    """Leaves them out on a machine that cannot build C. Any other failure is an error."""

    def build_extensions(self) -> None:
        if reason := self._why_not():
            self.warn(f"the solvers `native` and `learn` are left out: {reason}")
            self.extensions = []
            return
        try:
            super().build_extensions()
        except CCompilerError as error:
            raise CompileError(
                f"the C code does not build, although the compiler works: {error}\n"
                "Please report this. To install without `native` and `learn`, set CC=false."
            ) from error

    def _why_not(self) -> str | None:
        """Try to build an empty extension, and return the reason if that fails."""
        if self.compiler.compiler_type == "msvc":
            return "they use extensions of gcc and clang, which MSVC lacks"
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "trial.c")
            source.write_text("#include <Python.h>\n")
            try:
                objects = self.compiler.compile([str(source)], output_dir=folder)
                self.compiler.link_shared_object(objects, "trial.so", output_dir=folder)
            except (CCompilerError, ExecError, PlatformError):
                return "they need a C compiler (gcc or clang) and Python's headers"
        return None


def solver(name: str) -> Extension:
    """It is a top-level module, so that a checkout in the working folder does not shadow it."""
    folder = Path("solvers/search", name)
    return Extension(
        f"_sudoku_harness_{name}",
        sources=sorted(path.as_posix() for path in folder.rglob("*.c")),
        depends=sorted(path.as_posix() for path in folder.rglob("*.h")),
        extra_compile_args=["-O3", "-std=gnu11", "-fvisibility=hidden", "-Wall"],
    )


setup(cmdclass={"build_ext": BuildSolvers}, ext_modules=[solver("native"), solver("learn")])
