"""OpenSudoku's XML: a `game` element for each puzzle. Entities are refused, never expanded."""

import re
from collections.abc import Iterator
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl, Locator

from harness.formats.sudoku.context import ReadContext
from harness.formats.sudoku.oneline import Fields, parse_fields
from harness.formats.sudoku.raw import BadPuzzle, Line, RawPuzzles

PIECE = 1 << 16
LONGEST_TAG = 1 << 21


class _Games(ContentHandler):
    """Collects the line and the data of each `game` element."""

    def __init__(self, parser: Locator, context: ReadContext) -> None:
        super().__init__()
        self._parser, self._context = parser, context
        self.games: list[Line] = []

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        line = self._parser.getLineNumber() or 1
        if name.rpartition(":")[2].lower() == "game":
            self._context.note_hit()
            self.games.append((line, attrs.get("data", "")))
        else:
            self._context.note_miss(line, "elements")


def read_xml(text: str, context: ReadContext) -> Iterator[RawPuzzles]:
    for line, data in _games(text, context):
        with context.puzzle_at(line):
            if data.startswith("version"):
                raise BadPuzzle("a game in progress, not a puzzle")
            yield parse_fields(Fields(data.strip()), line, context)


def _games(text: str, context: ReadContext) -> Iterator[Line]:
    """Parse a piece at a time, so that a bad file is refused before it fills the memory."""
    from defusedxml import DefusedXmlException, sax

    if tag := re.search(rf"<[^<>]{{{LONGEST_TAG}}}", text):
        line = text.count("\n", 0, tag.start()) + 1
        raise context.error(line, f"an XML tag longer than {LONGEST_TAG:,} characters")
    # The text is decoded already, so drop the declaration, which may name another encoding.
    bare = re.sub(r"\A(\s*)<\?xml[^>\n]*>", r"\1", text)
    parser = sax.make_parser()
    parser.setContentHandler(handler := _Games(parser, context))
    try:
        for start in range(0, len(bare), PIECE):
            parser.feed(bare[start : start + PIECE].encode(errors="replace"))
            yield from handler.games
            handler.games.clear()
        parser.close()
        yield from handler.games
    except DefusedXmlException:
        raise context.error(None, "XML that declares entities is not read") from None
    except SAXParseException as error:
        raise context.error(error.getLineNumber(), f"not XML: {error.getMessage()}") from None
    except (ValueError, LookupError):
        raise context.error(1, "XML in an encoding that is not known") from None
