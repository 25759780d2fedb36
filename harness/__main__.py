"""`python -m harness`, and the `sudoku-harness` script."""

import gc
import os
import sys

from harness.clash import name_clash


def main() -> None:
    if clash := name_clash():
        print(f"error: {clash}", file=sys.stderr)
        sys.exit(2)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy starts faster, and we need no BLAS
    gc.set_threshold(50_000)  # collect rarely: imports make many objects and no garbage
    try:
        from harness.cli.app import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # skip the collection at exit, which only costs time


if __name__ == "__main__":
    main()
