"""The environment variables that a solver sees."""

import os
import sys
from pathlib import Path

DEFAULTS = {
    "PYTHONHASHSEED": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
"""Settings that make times repeatable. The user's own environment overrides them."""

DASK_HASH_SEED = "6640"
"""What Dask's nanny puts in PYTHONHASHSEED, unless its configuration names another seed."""


def worker_environment(scratch: Path) -> dict[str, str]:
    from_dask = _set_by_dask()
    inherited = {name: value for name, value in os.environ.items() if from_dask.get(name) != value}
    return DEFAULTS | inherited | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch))


def _set_by_dask() -> dict[str, str]:
    """The variables with which Dask's nanny tunes its workers, and the process that starts them.

    A solver must not inherit them, or its times would depend on whether a cluster is in use.
    MALLOC_TRIM_THRESHOLD_ alone doubles the time of Z3.
    """
    if "distributed" not in sys.modules:
        return {}
    configured = sys.modules["dask"].config.get("distributed.nanny.pre-spawn-environ", {})
    tuning = {name: str(configured.get(name)) for name in ("MALLOC_TRIM_THRESHOLD_", *DEFAULTS)}
    return tuning | {"PYTHONHASHSEED": str(configured.get("PYTHONHASHSEED") or DASK_HASH_SEED)}
