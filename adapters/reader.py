#!/usr/bin/env python3
"""A reader of valid bitstreams, and the few lines that put it under test:

    bitparity run --impl 'python3 reader.py'

Replace `Reader` with your own. Once it refuses what LLVM refuses, declare `decode` too.
"""

import json
import string
import sys
from collections.abc import Iterator
from typing import Any

CHAR6 = (string.ascii_lowercase + string.ascii_uppercase + string.digits + "._").encode()
LITERAL, FIXED, VBR, ARRAY, CHAR, BLOB = range(6)
END_BLOCK, ENTER_SUBBLOCK, DEFINE_ABBREV, UNABBREV_RECORD = range(4)
TOP_LEVEL, BLOCKINFO, SETBID = -1, 0, 1

Operand = tuple[int, int]


class Reader:
    def __init__(self, file: bytes) -> None:
        self.file, self.bit = file, 32
        self.block_info: dict[int, list[list[Operand]]] = {}

    def fixed(self, width: int) -> int:
        start, self.bit = self.bit, self.bit + width
        if self.bit > 8 * len(self.file):
            raise ValueError("the stream ends inside an entry")
        covering = int.from_bytes(self.file[start // 8 : (self.bit + 7) // 8], "little")
        return (covering >> start % 8) % (1 << width)

    def vbr(self, width: int) -> int:
        value, shift, more = 0, 0, width
        while more:
            more, chunk = divmod(self.fixed(width), 1 << (width - 1))
            value, shift = value | chunk << shift, shift + width - 1
        return value

    def align(self) -> None:
        self.fixed(-self.bit % 32)

    def operand(self) -> Operand:
        if self.fixed(1):
            return LITERAL, self.vbr(8)
        encoding = self.fixed(3)
        return encoding, self.vbr(5) if encoding in (FIXED, VBR) else 0

    def scalar(self, encoding: int, value: int) -> int:
        if encoding == CHAR:
            return CHAR6[self.fixed(6)]
        if encoding == LITERAL:
            return value
        return self.fixed(value) if encoding == FIXED else self.vbr(value)

    def record(self, abbreviation: list[Operand]) -> dict[str, Any]:
        values, blob, operands = [], None, iter(abbreviation)
        for encoding, value in operands:
            if encoding == ARRAY:
                element = next(operands)
                values += [self.scalar(*element) for _ in range(self.vbr(6))]
            elif encoding == BLOB:
                length = self.vbr(6)
                self.align()
                blob = self.fixed(8 * length).to_bytes(length, "little").hex()
                self.align()
            else:
                values.append(self.scalar(encoding, value))
        return {"code": values[0], "operands": values[1:], "blob": blob}

    def entries(self, block: int = TOP_LEVEL, width: int = 2) -> Iterator[Any]:
        """The entries of one block, or of the top level."""
        defined = list(self.block_info.get(block, []))
        info: dict[int, list[list[Operand]]] = {}
        receiver = defined
        while block != TOP_LEVEL or self.bit < 8 * len(self.file):
            kind = self.fixed(width)
            if kind == END_BLOCK:
                self.align()
                if block == BLOCKINFO:
                    self.block_info = info
                return
            if kind == ENTER_SUBBLOCK:
                inner, inner_width = self.vbr(8), self.vbr(4)
                self.align()
                self.fixed(32)
                yield from [] if inner == BLOCKINFO else [{"enter": inner}]
                yield from self.entries(inner, inner_width)
                yield from [] if inner == BLOCKINFO else ["end"]
            elif kind == DEFINE_ABBREV:
                receiver.append([self.operand() for _ in range(self.vbr(5))])
            else:
                plain = [(VBR, 6), (ARRAY, 0), (VBR, 6)]
                record = self.record(plain if kind == UNABBREV_RECORD else defined[kind - 4])
                if block != BLOCKINFO:
                    yield {"record": record}
                elif record["code"] == SETBID:
                    receiver = info.setdefault(record["operands"][0], [])


def answer(request: dict[str, Any]) -> dict[str, Any]:
    if request["verb"] == "describe":
        targets = {"roundtrip": ["consume"]}
        return {"protocol": 1, "name": "reader.py", "version": "1", "targets": targets}
    entries: list[Any] = []
    try:
        entries.extend(Reader(bytes.fromhex(request["input"]["bytes"])).entries())
    except ValueError as error:
        return {"entries": entries, "error": {"message": str(error)}}
    return {"entries": entries}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps({"ok": answer(json.loads(line))}), flush=True)
