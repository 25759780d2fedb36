"""What `check` needs to know of a language: how to write its problems, and how to shrink them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import ClassVar, Generic, Self, TypeVar

from harness.checking.coverage import Coverage, Features
from harness.checking.subject import SolverUnderTest
from harness.formats.input_file import InputFile
from harness.formats.options import ReadOptions
from harness.formats.registry import format_named
from harness.records.errors import InputError
from solvers import Instance, Query

CANDIDATES = 8
"""So many problems are drawn for each that is run, and the most novel is chosen."""


class Draft(ABC):
    """A problem as its language writes it, in a form that is easy to change."""

    @classmethod
    @abstractmethod
    def of(cls, instance: Instance) -> Self:
        """Take an instance apart. Raises ValueError if it was not written in this language."""

    @abstractmethod
    def instance(self) -> Instance:
        """Raises ValueError if the draft is not legal, or if its meaning is left open."""

    @abstractmethod
    def features(self) -> Features: ...

    @abstractmethod
    def smaller(self) -> Iterator[Self]:
        """Yield it with one thing dropped or made plainer, boldest first.

        A failure's cause is named after the features that are left. So try to be rid of each.
        """

    def planted(self) -> Mapping[str, int] | None:
        """The values of a solution, if it was drawn round one. They refute "there is none"."""
        return None


Written = TypeVar("Written", bound=Draft)


class Language(ABC, Generic[Written]):
    """Writes problems for one solver. A new language is a file here, and a row in `strategy`."""

    name: ClassVar[str]
    family: ClassVar[str]
    """That of its problems. `--family` picks the language by this, for any solver."""
    program_format: ClassVar[str] = ""
    """The option `format` of the programs that read it, if it is a format."""
    draft: type[Written]

    def __init__(self, subject: SolverUnderTest, coverage: Coverage) -> None:
        self.subject, self.coverage = subject, coverage
        self.random = Random(f"{subject.options.seed}/{self.name}")
        self.guilty: set[str] = set()
        """The constraints on which the solver has failed."""

    def is_the_solvers_own(self) -> bool:
        return self.subject.supervisor.entrant.options.get("format") == self.program_format

    def is_refused(self) -> bool:
        """Whether the solver is known to decline even the plainest problem."""
        return False

    @abstractmethod
    def fixed(self) -> Iterable[Written]:
        """The cases that every check runs, the plainest first."""

    @abstractmethod
    def draw(self) -> Written:
        """A random problem. Several are drawn for each one that is run, so this must be quick."""

    def sharpened(self, draft: Written) -> Written:
        """The random problem that was chosen, changed so that its answer says more."""
        return draft

    def kin(self, constraint: str) -> str:
        """One name for the constraints that a solver is likely to give to one piece of code."""
        return constraint

    @abstractmethod
    def queries(self, instance: Instance) -> Iterable[Query]:
        """What to ask about it, the most telling first. The first that can be asked is."""


def read(text: str, form: str) -> Instance:
    """Read a draft as a user's file is read, so that a program gets this very text."""
    file = InputFile([text.encode()], f"a {form} draft", ReadOptions(), warn=lambda _: None)
    try:
        (block,) = format_named(form).blocks(file)
    except InputError as error:
        raise ValueError(str(error)) from error
    assert isinstance(block.batch.structure, Instance)
    return block.batch.structure


def text_of(instance: Instance, family: str) -> str:
    """The file that it was read from. Raises ValueError if it has none, or is of another family."""
    if instance.family != family or not instance.source_file:
        raise ValueError(f"it was not read from a file of the family {family}")
    return instance.source_file.content().decode()
