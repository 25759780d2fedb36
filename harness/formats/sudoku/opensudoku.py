"""OpenSudoku's XML: a `game` element for each puzzle. Entities are refused, never expanded."""

import io
import re
from collections.abc import Iterator
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl, Locator

from harness.formats.sudoku.found import Bad, Found, Line, Reading
from harness.formats.sudoku.oneline import Fields, to_found


class _Games(ContentHandler):
    def __init__(self) -> None:
        super().__init__()
        self.games: list[Line] = []

    def setDocumentLocator(self, locator: Locator) -> None:
        self.locator = locator

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        if name.rpartition(":")[2].lower() == "game":
            self.games.append((self.locator.getLineNumber() or 1, attrs.get("data", "")))


def read_xml(text: str, reading: Reading) -> Iterator[Found]:
    from defusedxml import DefusedXmlException, sax

    handler = _Games()
    # It is decoded already, so a declared encoding no longer holds.
    bare = re.sub(r"\A(\s*)<\?xml[^>\n]*>", r"\1", text)
    try:
        sax.parse(io.BytesIO(bare.encode(errors="replace")), handler)
    except DefusedXmlException:
        raise reading.error(None, "XML that declares entities is not read") from None
    except SAXParseException as error:
        raise reading.error(error.getLineNumber(), f"not XML: {error.getMessage()}") from None
    except (ValueError, LookupError):
        raise reading.error(1, "XML in an encoding that is not known") from None
    for line, data in handler.games:
        with reading.puzzle_at(line):
            if data.startswith("version"):
                raise Bad("a game in progress, not a puzzle")
            yield to_found(Fields(data.strip()), line, reading)
