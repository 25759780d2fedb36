"""The most memory that this process has held, which sampling from outside can miss."""

import sys
from pathlib import Path


class PeakMemory:
    def __init__(self) -> None:
        self._forgiven = 0

    def reset(self) -> None:
        """Forget the peak so far, so that memory which set-up has freed is charged to nobody."""
        try:
            Path("/proc/self/clear_refs").write_text("5")
        except OSError:  # Only Linux can reset it. Elsewhere, only a higher peak counts.
            self._forgiven = _peak()

    def exceeds(self, limit: int) -> bool:
        return _peak() > max(limit, self._forgiven)


def _peak() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
