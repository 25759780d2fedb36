"""OpenSudoku's XML: a `game` element for each puzzle. Entities are refused, never expanded."""

import re
from collections.abc import Iterator
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl, Locator

from harness.formats.sudoku.found import Bad, Found, Line, Reading
from harness.formats.sudoku.oneline import Fields, to_found

PIECE = 1 << 16
LONGEST_TAG = 1 << 21


class _Games(ContentHandler):
    """Collects the line and the data of each `game` element."""

    def __init__(self, parser: Locator, reading: Reading) -> None:
        super().__init__()
        self._parser, self._reading = parser, reading
        self.games: list[Line] = []

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        line = self._parser.getLineNumber() or 1
        if name.rpartition(":")[2].lower() == "game":
            self._reading.note_hit()
            self.games.append((line, attrs.get("data", "")))
        else:
            self._reading.note_miss(line, "elements")


def read_xml(text: str, reading: Reading) -> Iterator[Found]:
    for line, data in _games(text, reading):
        with reading.puzzle_at(line):
            if data.startswith("version"):
                raise Bad("a game in progress, not a puzzle")
            yield to_found(Fields(data.strip()), line, reading)


def _games(text: str, reading: Reading) -> Iterator[Line]:
    """Parse a piece at a time, so that a bad file is refused before it fills the memory."""
    from defusedxml import DefusedXmlException, sax

    if tag := re.search(rf"<[^<>]{{{LONGEST_TAG}}}", text):
        line = text.count("\n", 0, tag.start()) + 1
        raise reading.error(line, f"an XML tag longer than {LONGEST_TAG:,} characters")
    # It is decoded already, so a declared encoding no longer holds.
    bare = re.sub(r"\A(\s*)<\?xml[^>\n]*>", r"\1", text)
    parser = sax.make_parser()
    parser.setContentHandler(handler := _Games(parser, reading))
    try:
        for start in range(0, len(bare), PIECE):
            parser.feed(bare[start : start + PIECE].encode(errors="replace"))
            yield from handler.games
            handler.games.clear()
        parser.close()
        yield from handler.games
    except DefusedXmlException:
        raise reading.error(None, "XML that declares entities is not read") from None
    except SAXParseException as error:
        raise reading.error(error.getLineNumber(), f"not XML: {error.getMessage()}") from None
    except (ValueError, LookupError):
        raise reading.error(1, "XML in an encoding that is not known") from None
