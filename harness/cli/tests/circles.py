"""Prints each circle of files that need each other, in the crates whose `src` folders are given.

A name that a module only passes on counts for the file that defines it.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Name = tuple[str, ...]

TESTS = re.compile(r"#\[cfg\(test\)\]\nmod \w+ \{.*", re.DOTALL)
NO_CODE = re.compile(r"""r#".*?"#|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|//[^\n]*""", re.DOTALL)
USE = re.compile(r"^\s*(?:pub(?:\([^)]*\))? )?use ([^;]*);", re.MULTILINE)
PATH = re.compile(r"(?<![\w:.])\w+(?:::\w+)*")


def imports(tree: str) -> Iterator[tuple[str, Name]]:
    """Each name that a `use` brings in, with its path."""
    prefixes: list[Name] = [()]
    for item, end in re.findall(r"([^{},]*)([{},])", tree + ","):
        path, _, alias = item.strip().partition(" as ")
        parts = (part for part in path.split("::") if part not in ("", "self"))
        whole = prefixes[-1] + tuple(parts)
        if end == "{":
            prefixes.append(whole)
        elif path:
            yield alias or whole[-1], whole
        if end == "}":
            prefixes.pop()


def needs(source: Path) -> dict[Name, set[Name]]:
    """For each module of a crate, the others whose items it names."""
    code: dict[Name, str] = {}
    for file in source.rglob("*.rs"):
        parts = file.relative_to(source).with_suffix("").parts
        module = parts[:-1] if parts[-1] in ("mod", "lib", "main") else parts
        code[module] = NO_CODE.sub("", TESTS.sub("", file.read_text()))
    used = {
        module: dict(one for tree in USE.findall(text) for one in imports(tree))
        for module, text in code.items()
    }

    def home(module: Name, path: Name) -> Name | None:
        for at, part in enumerate(path):
            if part in ("crate", "super"):
                module = () if part == "crate" else module[:-1]
            elif (*module, part) in code:
                module = (*module, part)
            elif used[module].get(part, (part,))[0] != part:
                return home(module, used[module][part] + path[at + 1 :])
            else:
                return module if at > 0 else None
        return None

    def homes(module: Name) -> set[Name]:
        paths = set(PATH.findall(USE.sub("", code[module])))
        found = (home(module, tuple(path.split("::"))) for path in paths)
        return {other for other in found if other is not None and other != module}

    return {module: homes(module) for module in code}


for folder in sys.argv[1:]:
    try:
        TopologicalSorter(needs(Path(folder))).prepare()
    except CycleError as circle:
        print(folder, " <- ".join("/".join(name) or "." for name in circle.args[1]))
