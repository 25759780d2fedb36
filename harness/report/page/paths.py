"""Keeping a machine's folders out of a page, which is made to be shared.

A folder that a command may need gets a *placeholder*, as in `<dir1>/solver.py`. Any other, as in a
traceback, becomes an ellipsis. `launcher.py` makes the commands with placeholders work.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harness.report.page.packing import Packed, compact_json
from harness.report.views.text import SourceText

BREAK = r"""\s/\\'"`:;,=|&<>()\[\]{}"""
"""What ends a name within a text, unless the name is that of a folder that we can find."""
START = re.compile(rf"(?:\.\.|~\w*)?/(?=[^{BREAK}])|\b[A-Z]:\\")
NAME_END = re.compile(rf"(?=\.?(?:[{BREAK}]|$))")
FOLDERS = re.compile(rf"(?:[A-Z]:|[^{BREAK}]*)(?:[/\\]+[^{BREAK}]+)*(?=[/\\])")
QUOTED_FOLDERS = re.compile(r"""(?<=['"])[^'"\n]+(?=[/\\][^'"\n]*['"])""")
WITHIN_A_WORD = re.compile(r"(?<=[\w/.)\]}*…])(?<!file://)(?<!\s-\w)")
"""A slash here is usually part of something else: a relative path, a URL or a fraction."""
ESCAPES = re.compile(r"""'"(?=')|(?<="')"'|\\(?=\W)""")
"""What a shell or Python adds to a path that it quotes."""
LONGEST_NAME = 255


class Paths:
    def __init__(self, folders: Iterable[str | Path] = ()) -> None:
        """These `folders` are recognised whatever their names, even if they no longer exist."""
        self._home = os.path.expanduser("~")  # noqa: PTH111 - this raises nothing if there is none
        self._given = {self._home, *map(str, folders)}
        self._known = self._given | {str(up) for each in self._given for up in Path(each).parents}
        self.placeholders: dict[str, str] = {}
        """By the folder that each stands for."""

    def hidden(self, text: str, is_needed: bool = False) -> str:
        """The text without its folders. If a command needs them, each gets a placeholder."""
        if not _may_hold_a_path(text):
            return text
        parts, done = [], 0
        folder_at = self._sure_folder_at if isinstance(text, SourceText) else self._folder_at
        for start in (found.start() for found in START.finditer(text)):
            if start >= done and (folder := folder_at(text, start)):
                if is_needed:
                    self.placeholders.setdefault(folder, f"<dir{len(self.placeholders)}>")
                parts += [text[done:start], self.placeholders.get(folder, "…")]
                done = start + len(folder)
        return "".join([*parts, text[done:]])

    def as_json(self, data: Any) -> str:
        """The data as JSON text, without its folders. Most has none, and is gone through once."""
        text = compact_json(data)
        return compact_json(self.hidden_in(data)) if _may_hold_a_path(text) else text

    def hidden_in(self, data: Any) -> Any:
        """The same JSON, without the folders in any of its values."""
        if isinstance(data, str):
            return data if isinstance(data, Packed) else self.hidden(data)
        if isinstance(data, dict):
            return {key: self.hidden_in(each) for key, each in data.items()}
        if isinstance(data, list | tuple):
            return [each if type(each) in (int, float) else self.hidden_in(each) for each in data]
        return data

    def _folder_at(self, text: str, start: int) -> str:
        """The folder of the path that starts here, or nothing if no path does."""
        is_relative = WITHIN_A_WORD.match(text, start)
        if is_relative and text.count("/", start) < 2 and not text.startswith(self._home, start):
            return ""  # What follows would say the same, after asking the file system.
        real = self._real_folder_at(text, start)
        if is_relative and real.count("/") < 2 and real != self._home:
            return ""
        if quoted := QUOTED_FOLDERS.match(text, start):
            return max(real, quoted[0], key=len)
        deeper = FOLDERS.match(text, start + len(real))
        folder = real + (deeper[0] if deeper else "")
        is_lone_word = folder.count("/") == 1 and not text.startswith("/", start + len(folder))
        return "" if is_lone_word and folder not in self._given else folder  # Such as </var>.

    def _sure_folder_at(self, text: str, start: int) -> str:
        """The same, but only if it is the home folder, or a real one that lies within another."""
        real = self._real_folder_at(text, start)
        return real if real.count("/") >= 2 or real == self._home else ""

    def _real_folder_at(self, text: str, start: int) -> str:
        """The longest folder here that is known or exists. Only so can we tell where it ends."""
        real = ""
        for end in (found.start() for found in NAME_END.finditer(text, start + 2)):
            path = ESCAPES.sub("", text[start:end])
            if path in self._known or os.path.isdir(path):  # noqa: PTH112 - this never raises
                real = text[start:end].rstrip("/.") or real
            elif text.startswith(("/", "\n"), end) or end - start - len(real) > LONGEST_NAME:
                break
        return real


def _may_hold_a_path(text: str) -> bool:
    """A quick test, which most of a page's data fails."""
    return "/" in text or ":\\" in text
