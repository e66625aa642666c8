#!/usr/bin/env python3
"""Runs this suite on a program that speaks bitparity's protocol. README.md describes both."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path
from typing import Any

SUITE = Path(__file__).resolve().parent
MAX_HANGS = 3
CODE = re.compile(r'(?:[^";]|"[^"]*"?)*')


class NoAnswer(Exception):
    """The program died, or broke the protocol."""


class Hung(NoAnswer):
    """The program passed its deadline."""


class Program:
    """The program under test. It is started again after it has failed to answer."""

    def __init__(self, command: list[str], deadline: float) -> None:
        self.command, self.deadline = command, deadline
        self.process: subprocess.Popen[bytes] | None = None

    def describe(self) -> Any:
        self.stop()
        self.process = subprocess.Popen(
            self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        return self.ask({"verb": "describe", "protocol": 1}, max(self.deadline, 10)).get("ok")

    def ask(self, request: Any, deadline: float | None = None) -> dict[str, Any]:
        if self.process is None:
            self.describe()
        process, lines = self.process, []

        def exchange() -> None:
            assert process and process.stdin and process.stdout
            with contextlib.suppress(OSError):
                process.stdin.write(json.dumps(request, separators=(",", ":")).encode() + b"\n")
                process.stdin.flush()
                lines.append(next((line for line in process.stdout if line.strip()), b""))

        thread = threading.Thread(target=exchange, daemon=True)
        thread.start()
        thread.join(deadline or self.deadline)
        if thread.is_alive():
            self.stop()
            raise Hung("it passed its deadline; does it flush its output?")
        line = b"".join(lines)
        with contextlib.suppress(ValueError):
            reply = json.loads(line)
            if isinstance(reply, dict) and list(reply) in (["ok"], ["unsupported"]):
                return reply
        self.stop()
        raise NoAnswer(f"it replied {line[:200]!r}" if line else "it ended without a reply")

    def stop(self) -> None:
        if self.process:
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        self.process = None


def difference(got: Any, want: Any, manifest: Any, place: str = "answer") -> str | None:
    """Describes the first place at which two answers are not the same."""
    if isinstance(got, dict) and isinstance(want, dict):
        for key in {**want, **got}:
            ours, theirs = (None if side.get(key) == [] else side.get(key) for side in (got, want))
            is_waived = key in manifest["optional_keys"] and None in (ours, theirs)
            is_compared = not is_waived and key not in manifest["ignored_keys"]
            if is_compared and (found := difference(ours, theirs, manifest, f"{place}.{key}")):
                return found
        return None
    if isinstance(got, list) and isinstance(want, list):
        for index in range(min(len(got), len(want))):
            if found := difference(got[index], want[index], manifest, f"{place}[{index}]"):
                return found
        if len(got) == len(want):
            return None
        return f"{place} has {len(got)} elements, not {len(want)}"
    if type(got) is type(want) and got == want:
        return None
    if isinstance(got, str) and isinstance(want, str):
        same = len(os.path.commonprefix([got, want])) // 8 * 8
        if same:
            got, want, place = got[same:], want[same:], f"{place}, from character {same},"
    return f"{place} is {json.dumps(got)[:200]}, not {json.dumps(want)[:200]}"


def as_shown(answer: Any, extensions: list[str]) -> Any:
    """As much of a reading as a reader with these extensions shows."""
    if not isinstance(answer, dict) or "entries" not in answer:
        return answer
    if "all-or-nothing" in extensions and "error" in answer:
        return {"error": answer["error"]}
    if "blobs-as-operands" in extensions:
        for entry in answer["entries"]:
            if isinstance(entry, dict) and "record" in entry:
                entry["record"]["operands"] += bytes.fromhex(entry["record"].pop("blob", ""))
    return answer


def bare(text: str) -> list[str]:
    """The lines of a program, without comments, blank ones and its summary."""
    lines = (CODE.match(line) for line in text.replace("\r", "").split("\n"))
    return [line[0].rstrip() for line in lines if line and line[0].strip()[:1] not in ("", "^")]


def program_in(answer: Any, request: Any) -> bytes | None:
    """The file that an answer gives for a program, or the text."""
    given = answer.get("accepted") if isinstance(answer, dict) else None
    given = given.get("file") if isinstance(given, dict) else given
    if request["target"] not in ("module", "program") or not isinstance(given, str):
        return None
    if request["verb"] == "consume":
        return "\n".join(bare(given)).encode()
    with contextlib.suppress(ValueError):
        return bytes.fromhex(given)
    return None


def meaning(program: bytes, is_text: bool, tools: Path) -> Any:
    """What LLVM prints for a file or a text, or else what it says of that."""
    for tool in ["llvm-as", "llvm-dis"][0 if is_text else 1 :]:
        ran = subprocess.run([tools / tool], input=program, capture_output=True, check=False)
        if ran.returncode or ran.stderr:
            return ran.stderr.decode("latin-1")
        program = ran.stdout
    return bare(program.decode("latin-1"))


def judged(ours: bytes, theirs: bytes, is_text: bool, tools: Path, manifest: Any) -> str | None:
    got, want = (meaning(program, is_text, tools) for program in (ours, theirs))
    if isinstance(want, str):
        raise ValueError(f"the tools in {tools} do not take LLVM's own answer: {want[:200]!r}")
    return difference(got, want, manifest, "text")


def load(part: Any) -> list[Any]:
    path = SUITE / f"{part['target']}.jsonl"
    tests = [json.loads(line) for line in path.read_bytes().split(b"\n") if line.strip()]
    if len(tests) != part["tests"]:
        raise ValueError(f"{path} has {len(tests)} tests, not {part['tests']}")
    return tests


def load_baseline(path: Path) -> set[str]:
    """The ids in a file with one on each line, and comments after #."""
    ids: set[str] = set()
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        words = line.partition("#")[0].lower().split()
        if len(words) > 1:
            raise ValueError(f"{path}: line {number}: give one id, and start a comment with #")
        ids.update(words)
    return ids


def run(program: Program, prefixes: tuple[str, ...], tools: Path | None, baseline: set[str]) -> int:
    manifest = json.loads((SUITE / "suite.json").read_bytes())
    description = program.describe()
    if not isinstance(description, dict) or description.get("protocol") != manifest["protocol"]:
        raise NoAnswer(f"it does not describe itself in protocol {manifest['protocol']}")
    total: Counter[str] = Counter()
    for part in manifest["targets"]:
        counts: Counter[str] = Counter()
        for test in load(part):
            request = test["request"]
            verbs = description.get("targets", {}).get(request["target"], [])
            if request["verb"] not in verbs or not test["id"].startswith(prefixes):
                continue
            try:
                reply = program.ask(request)
                if "unsupported" in reply:
                    counts["skipped"] += 1
                    continue
                want = as_shown(test["answer"], description.get("extensions", []))
                fault = difference(reply["ok"], want, manifest)
                ours, theirs = (program_in(answer, request) for answer in (reply["ok"], want))
                if ours is not None and theirs is not None:
                    if ours == theirs:
                        fault = None
                    elif "exact" not in description.get("extensions", []):
                        if tools is None:
                            counts["skipped"] += 1
                            total["unjudged"] += 1
                            continue
                        fault = judged(ours, theirs, request["verb"] == "consume", tools, manifest)
                if fault and isinstance(reply["ok"], dict) and reply["ok"].get("error"):
                    fault += f"; its error is {json.dumps(reply['ok']['error'])[:200]}"
            except NoAnswer as why:
                fault = str(why)
                total["hangs"] += isinstance(why, Hung)
            is_listed = test["id"].lower() in baseline
            if is_listed:
                fault = None if fault else "it passes, and the baseline expects it to fail"
            counts["failed" if fault else "expected" if is_listed else "passed"] += 1
            if fault:
                print(f"FAIL {test['id']}: {ascii(fault)[1:-1]}")
            if total["hangs"] == MAX_HANGS:
                print("stopped, since it keeps hanging")
                return 1
        shown = ", ".join(f"{counts[key]} {key}" for key in ("passed", "failed", "skipped"))
        shown += f", {counts['expected']} failed as expected" if counts["expected"] else ""
        print(f"{part['target']}: {shown if counts else 'not run'}")
        total["idle"] += counts["skipped"] > 0 and counts["passed"] == 0
        total += counts
    if total["failed"]:
        return 1
    if total["unjudged"]:
        raise ValueError(f"{total['unjudged']} programs are spelled otherwise: give --llvm-bin")
    if total["idle"] or not total["passed"]:
        raise ValueError("nothing was compared, in all or for a target that the program declares")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", metavar="PREFIX", help="of the tests' ids")
    parser.add_argument("--deadline", type=float, default=10, metavar="SECONDS")
    parser.add_argument("--llvm-bin", type=Path, metavar="DIR", help="to judge programs by meaning")
    parser.add_argument("--baseline", type=Path, metavar="FILE", help="ids of tests that must fail")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="the program, and its arguments")
    options = parser.parse_args()
    if not options.command:
        parser.error("name the program to test")
    program = Program(options.command, options.deadline)
    try:
        baseline = load_baseline(options.baseline) if options.baseline else set()
        return run(program, tuple(options.only or [""]), options.llvm_bin, baseline)
    except NoAnswer as why:
        print(f"error: no answer to `describe`: {why}", file=sys.stderr)
    except (OSError, ValueError) as why:
        print(f"error: {why}", file=sys.stderr)
    finally:
        program.stop()
    return 2


if __name__ == "__main__":
    sys.exit(main())
