"""How often `gate` raises a false alarm or misses a slowdown, at its default settings.

Both solvers backtrack over the blanks in order. To do more work, one solves each puzzle and then
starts on it again, for a share of the steps that the first search took.
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

import pytest

TRIALS = int(os.environ.get("GATE_TRIALS", 50))
PYTHON = """
MORE_PERCENT = 0


class Enough(Exception):
    pass


def search(rows, most):
    used, blanks, steps = [0] * 27, [], 0

    def fill(at):
        nonlocal steps
        if at == len(blanks):
            return True
        if (steps := steps + 1) > most:
            raise Enough
        r, c, b = blanks[at]
        free = 1022 & ~(used[r] | used[9 + c] | used[b])
        while free:
            bit = free & -free
            free ^= bit
            used[r] ^= bit; used[9 + c] ^= bit; used[b] ^= bit
            if fill(at + 1):
                rows[r][c] = bit.bit_length() - 1
                return True
            used[r] ^= bit; used[9 + c] ^= bit; used[b] ^= bit
        return False

    for cell in range(81):
        if (steps := steps + 1) > most:
            raise Enough
        r, c = divmod(cell, 9)
        b, bit = 18 + r // 3 * 3 + c // 3, 1 << rows[r][c]
        if bit == 1:
            blanks.append((r, c, b))
        elif bit & (used[r] | used[9 + c] | used[b]):
            return False, steps
        else:
            used[r] ^= bit; used[9 + c] ^= bit; used[b] ^= bit
    return fill(0), steps


def solve(rows):
    spare = [row[:] for row in rows]
    solved, steps = search(rows, 10**9)
    try:
        search(spare, steps * MORE_PERCENT // 100)
    except Enough:
        return solved
"""
C = r"""
#include <stdio.h>
#include <string.h>
static volatile int MORE_PERCENT = 0;
static int used[27], blanks[81], count;
static long steps, most;

static void flip(int cell, int bit) {
    used[cell / 9] ^= bit, used[9 + cell % 9] ^= bit;
    used[18 + cell / 27 * 3 + cell % 9 / 3] ^= bit;
}
static int taken(int cell) {
    return used[cell / 9] | used[9 + cell % 9] | used[18 + cell / 27 * 3 + cell % 9 / 3];
}
static int fill(char *grid, int at) {
    if (at == count || ++steps > most) return 1;
    for (int cell = blanks[at], free = 511 & ~taken(cell); free; free &= free - 1) {
        flip(cell, free & -free);
        if (fill(grid, at + 1)) return grid[cell] = '1' + __builtin_ctz(free);
        flip(cell, free & -free);
    }
    return 0;
}
static int search(char *grid, long limit) {
    memset(used, 0, sizeof used), count = steps = 0, most = limit;
    for (int cell = 0; cell < 81; cell++) {
        if (grid[cell] == '.') blanks[count++] = cell;
        else if (taken(cell) >> (grid[cell] - '1') & 1) return 0;
        else flip(cell, 1 << (grid[cell] - '1'));
    }
    return fill(grid, 0);
}
int main(void) {
    for (char grid[128], spare[128]; scanf("%127s", grid) == 1;) {
        strcpy(spare, grid);
        puts(search(grid, 1L << 60) ? grid : "none");
        search(spare, steps * MORE_PERCENT / 100);
    }
}
"""
SOLVERS = {
    "Python": ("solver.py", PYTHON, ["-s", "solver.py:solve"]),
    "C": ("solver.c", C, ["hard", "-s", "batch:./solver", "--build", "cc -O2 solver.c -o solver"]),
}


@pytest.mark.parametrize("percent", [0, 10, 5])
@pytest.mark.parametrize("language", SOLVERS)
def test_false_alarms_and_catches(language, percent):
    name, source, flags = SOLVERS[language]
    Path(name).write_text(source)
    who = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org"]
    for arguments in (["init"], ["add", name], ["commit", "--no-gpg-sign", "-m", "Begin"]):
        subprocess.run(["git", *who, *arguments], check=True, capture_output=True)
    Path(name).write_text(source.replace("MORE_PERCENT = 0", f"MORE_PERCENT = {percent}"))

    verdicts, ratios, seconds = Counter(), [], []
    for seed in range(TRIALS):
        began = time.monotonic()
        command = [sys.executable, "-m", "harness", "gate", *flags, "--seed", str(seed), "--json"]
        found = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
        seconds.append(time.monotonic() - began)
        verdicts[found["verdict"]] += 1
        ratios.append(found["changes"][0]["speed"]["ratio"]["value"])
    print(
        f"{language}, {percent}% more work: {dict(verdicts)}; "
        f"ratios {min(ratios):.3f} to {max(ratios):.3f}, median {median(ratios):.3f}; "
        f"a trial takes {median(seconds):.1f} s, and at most {max(seconds):.1f} s"
    )
    assert max(seconds) < 30
    assert percent != 0 or verdicts["slower"] <= 1
    assert percent != 10 or verdicts["slower"] >= TRIALS - 3
