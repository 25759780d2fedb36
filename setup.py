"""Builds the C kernel. Everything else about the package is in pyproject.toml."""

import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, CompileError, ExecError, PlatformError

KERNEL = Path("solvers/search/native")


class BuildKernel(build_ext):
    """Leaves the kernel out on a machine that cannot build C. Any other failure is an error."""

    def build_extensions(self) -> None:
        if reason := self._why_not():
            self.warn(f"the solver `native` is left out: {reason}")
            self.extensions = []
            return
        try:
            super().build_extensions()
        except CCompilerError as error:
            raise CompileError(
                f"the C kernel does not build, although the compiler works: {error}\n"
                "Please report this. To install without the solver `native`, set CC=false."
            ) from error

    def _why_not(self) -> str | None:
        """Try to build an empty extension, and return the reason if that fails."""
        if self.compiler.compiler_type == "msvc":
            return "it uses the vector types of gcc and clang, which MSVC lacks"
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "trial.c")
            source.write_text("#include <Python.h>\n")
            try:
                objects = self.compiler.compile([str(source)], output_dir=folder)
                self.compiler.link_shared_object(objects, "trial.so", output_dir=folder)
            except (CCompilerError, ExecError, PlatformError):
                return "it needs a C compiler (gcc or clang) and Python's headers"
        return None


setup(
    cmdclass={"build_ext": BuildKernel},
    ext_modules=[
        Extension(
            # A top-level module, so that Python finds the installed kernel even when a checkout
            # in the working folder shadows the installed `solvers` package.
            "_sudoku_harness_native",
            sources=sorted(path.as_posix() for path in KERNEL.glob("*.c")),
            depends=sorted(path.as_posix() for path in KERNEL.glob("*.h")),
            extra_compile_args=["-O3", "-std=gnu11", "-Wall", "-Wextra"],
        )
    ],
)
