"""A writer and reader of programs that is right, but has neither the C API's bytes nor LLVM's spelling.

usage: tools.py BIN VERB   with the verb `produce` or `consume`, it adds a variable there
"""

import json
import re
import subprocess
import sys

BIN, WRONG = sys.argv[1:]


def run(tool, given):
    return subprocess.run([f"{BIN}/{tool}"], input=given, capture_output=True, check=True).stdout


def answer(request):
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
