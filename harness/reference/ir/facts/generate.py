#!/usr/bin/env python3
"""Writes the tables beside this file from what each release's libLLVM answers.

usage: generate.py LIBRARY...

Give one library for each release, oldest first. `bitparity oracles` names them. No two LLVMs can
share a process, so each is asked in one of its own. It takes under an hour of CPU time.
"""

import ctypes
import multiprocessing
import os
import re
import struct
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ARCHITECTURES = [
    "unknown", "aarch64", "aarch64_be", "aarch64_32", "arm64ec", "amdgcn", "arm", "armeb",
    "armv7k", "thumb", "thumbeb", "avr", "bpf", "csky", "dxil", "hexagon", "i386", "lanai",
    "loongarch32", "loongarch64", "m68k", "mips", "mipsel", "mips64", "mips64el", "msp430",
    "nvptx", "nvptx64", "powerpc", "powerpcle", "powerpc64", "powerpc64le", "r600", "riscv32",
    "riscv64", "s390x", "sparc", "sparcv9", "spir", "spir64", "spirv", "spirv32", "spirv64", "ve",
    "wasm32", "wasm64", "x86_64", "xcore", "xtensa", "arc", "riscv32be", "riscv64be", "sparcel",
]  # fmt: skip

# A version stands for the later ones too, and the first system for those that are not listed.
SYSTEMS = [
    "unknown", "aix", "amdhsa", "cuda", "emscripten", "freebsd", "fuchsia", "haiku", "netbsd",
    "openbsd", "ps4", "ps5", "solaris", "uefi", "wasi", "zos", "darwin", "darwin9", "darwin10",
    "darwin13", "driverkit", "macosx", "macosx10.5", "macosx10.6", "macosx10.9", "ios", "ios3",
    "ios5", "ios7", "tvos", "watchos", "xros", "bridgeos", "linux", "windows",
]  # fmt: skip

# The last one that applies counts. `coreclr` stands for any other that the release knows.
ENVIRONMENTS = [
    "none", "coreclr", "msvc", "itanium", "cygnus", "eabi", "eabihf", "gnu", "gnu_ilp32",
    "gnuabi64", "gnuabin32", "gnueabi", "gnueabihf", "gnuf32", "gnuf64", "gnusf", "gnut64",
    "gnux32", "musl", "musleabi", "musleabihf", "ohos", "android", "android9",
]  # fmt: skip

# How an environment may end, to name the format of object files.
FORMATS = ["", "-xcoff", "-coff", "-elf", "-goff", "-macho", "-wasm", "-spirv"]

FLAGS = [1, 2, 3, 1 << 16, 2 << 16, 3 << 16, 36] + [
    1 << bit for bit in range(2, 32) if bit not in (16, 17)
]

# Each kind of word, the function that spells it, and the numbers to try, in the order of printing.
WORDS: list[tuple[str, str, Iterable[int]]] = [
    ("tag", "5dwarf9TagStringEj", range(1 << 16)),
    ("encoding", "5dwarf23AttributeEncodingStringEj", range(256)),
    ("language", "5dwarf14LanguageStringEj", range(1 << 16)),
    ("language-name", "5dwarf24SourceLanguageNameStringENS0_18SourceLanguageNameE", range(256)),
    ("dialect", "5dwarf21LanguageDialectStringEj", range(256)),
    ("convention", "5dwarf16ConventionStringEj", range(256)),
    ("operation", "5dwarf23OperationEncodingStringEj", range(1 << 13)),
    ("macro", "5dwarf13MacinfoStringEj", range(256)),
    ("enum-kind", "5dwarf14EnumKindStringEj", range(256)),
    ("flag", "6DINode13getFlagStringENS0_7DIFlagsE", [0, *FLAGS]),
    (
        "subprogram-flag",
        "12DISubprogram13getFlagStringENS0_9DISPFlagsE",
        [0] + [1 << bit for bit in range(32)],
    ),
]

POINTER = ctypes.c_void_p
USED = 1 << 7


class StringRef(ctypes.Structure):
    _fields_ = [("start", POINTER), ("length", ctypes.c_size_t)]

    def text(self) -> str:
        return ctypes.string_at(self.start, self.length).decode() if self.length else ""


class String(ctypes.Structure):
    """A std::string, which holds a short text in itself."""

    _fields_ = [("start", POINTER), ("length", ctypes.c_size_t), ("short", ctypes.c_char * 16)]

    def text(self) -> str:
        held: bytes = self.short if self.length < 16 else ctypes.string_at(self.start, self.length)
        return held.decode()


class Llvm:
    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        version = [ctypes.c_uint() for _ in range(3)]
        self.library.LLVMGetVersion(*map(ctypes.byref, version))
        self.major = version[0].value
        self.context = self.call("LLVMContextCreate")

    def call(self, name: str, *arguments: Any, result: Any = POINTER) -> Any:
        function = getattr(self.library, name)
        function.restype = result
        answer = function(*arguments)
        return POINTER(answer) if result is POINTER else answer

    def has(self, name: str) -> bool:
        return hasattr(self.library, name)

    def parse(self, text: str) -> POINTER:
        module, message, data = POINTER(), ctypes.c_char_p(), text.encode()
        buffer = self.call(
            "LLVMCreateMemoryBufferWithMemoryRangeCopy", data, ctypes.c_size_t(len(data)), b""
        )
        pointers = map(ctypes.byref, (module, message))
        if self.call("LLVMParseIRInContext", self.context, buffer, *pointers, result=ctypes.c_int):
            raise RuntimeError(message.value)
        return module

    def write(self, module: POINTER) -> bytes:
        buffer = self.call("LLVMWriteBitcodeToMemoryBuffer", module)
        size = self.call("LLVMGetBufferSize", buffer, result=ctypes.c_size_t)
        data = ctypes.string_at(self.call("LLVMGetBufferStart", buffer), size)
        self.call("LLVMDisposeMemoryBuffer", buffer)
        return data

    def write_afresh(self, module: POINTER) -> bytes:
        """LLVM 19 to 21 keep the runtime calls of the first triple for which a process writes."""
        if self.major not in range(19, 22):
            return self.write(module)
        source, sink = os.pipe()
        if (child := os.fork()) == 0:
            with open(sink, "wb") as out:
                out.write(self.write(module))
            os._exit(0)
        os.close(sink)
        with open(source, "rb") as written:
            data = written.read()
        os.waitpid(child, 0)
        return data


def words(llvm: Llvm) -> list[tuple[str, int, str]]:
    found = []
    for kind, function, numbers in WORDS:
        if llvm.has(f"_ZN4llvm{function}"):
            for number in numbers:
                word = llvm.call(
                    f"_ZN4llvm{function}", ctypes.c_uint(number), result=StringRef
                ).text()
                if word:
                    found.append((kind, number, word))
    return found


def intrinsics(llvm: Llvm) -> dict[str, str]:
    """Attributes of the function, its result and each parameter. `*` ends an overloaded name."""
    word = llvm.call("LLVMInt64TypeInContext", llvm.context)
    signature = llvm.call("LLVMFunctionType", word, (POINTER * 64)(*[word] * 64), 64, 0)
    attributes = "_ZN4llvm9Intrinsic13getAttributesERNS_11LLVMContextEj"
    attributes += "" if llvm.has(attributes) else "PNS_12FunctionTypeE"
    found, name, number = {}, "", 0
    # No function gives their number, and this one has always been the last.
    while name != "llvm.xcore.zext":
        number += 1
        name = llvm.call("_ZN4llvm9Intrinsic11getBaseNameEj", number, result=StringRef).text()
        star = "*" if llvm.call("LLVMIntrinsicIsOverloaded", number, result=ctypes.c_int) else ""
        own = ctypes.byref(llvm.call(attributes, llvm.context, number, signature))
        count = llvm.call("_ZNK4llvm13AttributeList14getNumAttrSetsEv", own, result=ctypes.c_uint)
        spell = "_ZNK4llvm13AttributeList11getAsStringB5cxx11Ejb"
        sets = [
            llvm.call(spell, own, place - 1, False, result=String).text() for place in range(count)
        ]
        found[name.removeprefix("llvm.") + star] = ";".join(sets)
    return found


def candidates(path: str) -> set[str]:
    """The strings around those of `__truncdfhf2`, where a library keeps its runtime calls."""
    data, names = Path(path).read_bytes(), set()
    for found in re.finditer(rb"\0__truncdfhf2\0", data):
        near = data[max(0, found.start() - 40_000) : found.end() + 40_000].split(b"\0")
        names |= {
            name.decode() for name in near if re.fullmatch(rb"[A-Za-z_.#@][\w.@#$]{1,80}", name)
        }
    return {name for name in names if not name.startswith("llvm.")}


# The names that the symbol table marks as used, in each format and then in each environment.
Marked = tuple[frozenset[str], ...]


def runtime_calls(llvm: Llvm, names: list[str]) -> dict[tuple[str, str], Marked]:
    """By architecture and system."""
    declarations = "".join(f'declare void @"{name}"()\n' for name in names)
    module = llvm.parse(f'target datalayout = "e"\n{declarations}')
    # The header's last words: the one module, from symbol 0 to the last.
    counts = [struct.pack("<3I", 0, len(names) + more, 0) for more in (0, 1)]

    @cache
    def used(flags: bytes) -> frozenset[str]:
        return frozenset(name for name, own in zip(names, flags) if own & USED)

    @cache
    def marked(triple: str) -> frozenset[str]:
        llvm.call("LLVMSetTarget", module, triple.encode())
        data = llvm.write_afresh(module)
        start = max(data.rfind(count) for count in counts) + 12
        # A symbol has six words, of which the last has its flags.
        return used(data[start + 20 : start + 24 * len(names) : 24])

    def on(start: str) -> Marked:
        if llvm.major < 19:
            # These have one list for all triples.
            return (marked(""),) * (len(FORMATS) * len(ENVIRONMENTS))
        # Few have a use for the format, and asking for each would take hours.
        varies = any(
            len({marked(f"{start}-{one}{end}") for end in FORMATS}) > 1 for one in ("none", "eabi")
        )
        ends = FORMATS if varies else [""] * len(FORMATS)
        return tuple(marked(f"{start}-{one}{end}") for end in ends for one in ENVIRONMENTS)

    return {
        (one, system): on(f"{one}-unknown-{system}") for one in ARCHITECTURES for system in SYSTEMS
    }


@dataclass
class Answers:
    major: int
    words: list[tuple[str, int, str]]
    intrinsics: dict[str, str]
    runtime_calls: dict[tuple[str, str], Marked]


def ask(path: str, names: list[str]) -> Answers:
    llvm = Llvm(path)
    return Answers(llvm.major, words(llvm), intrinsics(llvm), runtime_calls(llvm, names))


def numbering() -> tuple[dict[Any, int], Callable[[Hashable], int]]:
    """A table, and the function that gives each new thing the next number in it."""
    table: dict[Any, int] = {}
    return table, lambda thing: table.setdefault(thing, len(table))


def words_table(releases: list[Answers]) -> Iterable[str]:
    yield (
        "# The kind of word, its number, its spelling, and the first and last release that has it."
    )
    majors = defaultdict(list)
    for release in reversed(releases):
        for word in release.words:
            majors[word].append(release.major)
    for (kind, number, spelling), own in majors.items():
        yield f"{kind} {number} {spelling} {min(own)} {max(own)}"


def intrinsics_table(releases: list[Answers]) -> Iterable[str]:
    lists, list_number = numbering()
    histories, history_number = numbering()
    rows = []
    for name in sorted(
        {name for release in releases for name in release.intrinsics},
        key=lambda n: n.rstrip("*") + " " + n,
    ):
        own = (release.intrinsics.get(name) for release in releases)
        history = " ".join("-" if one is None else str(list_number(one)) for one in own)
        rows.append(f"{name} {history_number(history)}")
    yield "# Lists of attributes: the function's, the result's, and each parameter's."
    yield from (f"={one}" for one in lists)
    yield "\n# Histories: the list in each release, counted from 0."
    yield from histories
    yield "\n# Intrinsics, each with its history, counted from 0. An overloaded one ends in a star."
    yield from rows


def runtime_calls_table(releases: list[Answers]) -> Iterable[str]:
    sets, set_number = numbering()
    lists, list_number = numbering()
    rows = []
    for release in releases:
        for architecture in ARCHITECTURES:
            own = (
                list_number(tuple(map(set_number, release.runtime_calls[architecture, one])))
                for one in SYSTEMS
            )
            rows.append(f"{release.major} {architecture} {' '.join(map(str, own))}")
    families = defaultdict(list)
    for name in sorted(frozenset().union(*sets)):
        families[sum(1 << number for names, number in sets.items() if name in names)].append(name)
    yield "# Names, after the sets that have them: bit N of the hexadecimal number is set N."
    yield from (f"{mask:x} {' '.join(names)}" for mask, names in families.items())
    yield "\n# Systems."
    yield " ".join(SYSTEMS)
    yield "\n# Environments."
    yield " ".join(ENVIRONMENTS)
    yield "\n# Lists, from 0: a set for each environment."
    yield f"# Then the same for each of {' '.join(FORMATS[1:])}, if that differs."
    for own in lists:
        plain = own[: len(ENVIRONMENTS)]
        yield " ".join(map(str, plain if own == plain * len(FORMATS) else own))
    yield "\n# A release, an architecture, and its list on each system."
    yield from rows


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder, paths = Path(__file__).parent, sys.argv[1:]
    names = sorted(set().union(*map(candidates, paths)))
    with multiprocessing.Pool(maxtasksperchild=1) as pool:
        releases = pool.starmap(ask, [(path, names) for path in paths], chunksize=1)
    heading = f"# Written by generate.py from LLVM {' '.join(str(one.major) for one in releases)}."
    tables = {
        "words": words_table,
        "intrinsics": intrinsics_table,
        "runtime-calls": runtime_calls_table,
    }
    for name, table in tables.items():
        (folder / f"{name}.txt").write_text(
            "".join(f"{line}\n" for line in [heading, *table(releases)])
        )


if __name__ == "__main__":
    main()
