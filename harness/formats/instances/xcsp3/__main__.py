"""The parser's process. XCSP3 comes in, and an instance's fields or a refusal go out."""

import marshal
import sys
from contextlib import redirect_stdout

from harness.formats.instances.xcsp3.document import Refusal, parse_document


def main() -> None:
    sys.argv = ["reader.py", "-nocompile"]  # This keeps pycsp3 from compiling a model of its own.
    sys.setrecursionlimit(20_000)
    answer: object
    try:
        root = parse_document(sys.stdin.buffer.read().decode())
        with redirect_stdout(sys.stderr):
            from harness.formats.instances.xcsp3.model import read_fields

            answer = read_fields(root)
    except Refusal as refusal:
        answer = refusal.args
    sys.stdout.buffer.write(marshal.dumps(answer))


if __name__ == "__main__":
    main()
