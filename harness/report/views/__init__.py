"""How a problem and its answers are shown, in the terminal and on the page.

Every family has the general view, unless it has a row here.
"""

from harness.report.views.files import CnfView, FileView, OpbView, WcnfView
from harness.report.views.general import ConstraintsView, DrawnView, View
from harness.report.views.sudoku import SudokuView

VIEWS = {
    "sudoku": SudokuView(),
    "primitives": ConstraintsView(),
    "queens": DrawnView(200, ("size",)),
    "colouring": DrawnView(150, ("size", "edges")),
    "jobshop": DrawnView(2000, ("jobs",)),
    "project": DrawnView(300, ("tasks",)),
    "tsp": DrawnView(2500, ("size", "points", "metric")),
    "minizinc": FileView("MiniZinc"),
    "flatzinc": FileView("FlatZinc"),
    "xcsp3": FileView("XCSP3"),
    "cpmpy": FileView("CPMpy"),
    "sat": CnfView("CNF"),
    "maxsat": WcnfView("MaxSAT"),
    "pseudoboolean": OpbView("pseudo-Boolean"),
}


def view_of(family: str) -> View:
    return VIEWS.get(family, View())
