"""A right writer and reader of programs, with neither the bytes nor the spelling of LLVM.

usage: tools.py BIN VERB   with the verb `produce` or `consume`, it adds a variable there
"""

import json
import re
import subprocess
import sys
from typing import Any

BIN, WRONG = sys.argv[1:]


def run(tool: str, given: bytes) -> bytes:
    return subprocess.run([f"{BIN}/{tool}"], input=given, capture_output=True, check=True).stdout


def answer(request: dict[str, Any]) -> object:
    verb = request["verb"]
    if verb == "describe":
        targets = {"program": ["produce", "consume"]}
        return {"protocol": 1, "name": "tools", "version": "1", "targets": targets}
    extra = "@planted = global i8 0\n" * (verb == WRONG)
    if verb == "produce":
        text = 'source_filename = ""\n' + request["input"]["text"] + extra
        file = run("llvm-as", text.encode())
        # LLVM ignores a few bytes after a module.
        return {"accepted": {"file": (file + bytes(4)).hex()}}
    file = bytes.fromhex(request["input"])
    text = run("llvm-dis", file)
    text = re.sub(rb"[^\n -~]", lambda byte: b"\\%02X" % byte[0][0], text)
    return {"accepted": text.decode().replace("\ndefine ", "\ndefine  ") + extra}


for line in sys.stdin:
    print(json.dumps({"ok": answer(json.loads(line))}), flush=True)
