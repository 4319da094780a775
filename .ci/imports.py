#!/usr/bin/env python3
"""Fails if files of the crate import each other in a circle, or a module imports one that docs/architecture.md lists below it."""

import graphlib
import itertools
import pathlib
import re
import sys
from collections.abc import Iterator

Path = tuple[str, ...]

ROOT = pathlib.Path(__file__).resolve().parent.parent
NOT_CODE = re.compile(r"""//[^\n]*|r#".*?"#|'(?:\\.|[^\\'])'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
USE = re.compile(r"(?P<public>\bpub(?:\([^)]*\))? )?\buse (?P<tree>[^;]+);")
VISIBILITY = re.compile(r"\(in [\w:]+\)")
INLINE = re.compile(r"(?<![\w:])[a-z_]\w*(?:::\w+)+")


def code_of_modules() -> dict[Path, str]:
    """Each file's code by its module's path, without comments, strings or tests."""
    modules = {}
    for file in sorted((ROOT / "src").rglob("*.rs")):
        parts = file.relative_to(ROOT / "src").with_suffix("").parts
        if not {"tests", "main", "sample"} & set(parts):
            code = NOT_CODE.sub("", file.read_text().split("#[cfg(test)]\nmod tests {")[0])
            modules[tuple(part for part in parts if part not in ("mod", "lib"))] = code
    return modules


def leaves(tree: str) -> Iterator[Path]:
    """`a::{b, c::{d}}` gives `a::b` and `a::c::d`."""
    leads: list[Path] = [()]
    path: Path = ()
    for token in re.findall(r"\w+|[{},*]", re.sub(r" as \w+", "", tree)) + [","]:
        if token == "{":
            leads.append(leads[-1] + path)
            path = ()
        elif token in ",}":
            if path:
                yield leads[-1] + path
            if token == "}":
                leads.pop()
            path = ()
        else:
            path += (token,)


class Crate:
    def __init__(self) -> None:
        self.code = code_of_modules()
        self.uses = {
            module: [(bool(use["public"]), path) for use in USE.finditer(code) for path in leaves(use["tree"])]
            for module, code in self.code.items()
        }

    def home(self, module: Path, path: Path) -> Path | None:
        """The module that defines what a path names. None if it is another crate's."""
        if path[0] not in ("crate", "super", "self") and (*module, path[0]) not in self.code:
            return None
        for part in path:
            if part == "crate":
                module = ()
            elif part == "super":
                module = module[:-1]
            elif (*module, part) in self.code:
                module = (*module, part)
            elif part != "self":
                passed_on = [other for _, other in self.uses[module] if other[-1] == part and other != path]
                return self.home(module, passed_on[0]) if passed_on else module
        return module

    def imports(self, module: Path) -> set[Path]:
        """What a module only passes on is not one of its own imports."""
        used = [path for is_public, path in self.uses[module] if not is_public]
        inline = [
            tuple(path.split("::")) for path in INLINE.findall(USE.sub("", VISIBILITY.sub("", self.code[module])))
        ]
        homes = (self.home(module, path) for path in used + inline)
        return {home for home in homes if home is not None and home != module}


def layers() -> dict[str, int]:
    table = (ROOT / "docs/architecture.md").read_text().split("| Module |")[1].split("\n\n")[0]
    rows = [row.split("|")[1] for row in table.splitlines()[2:]]
    return {name: place for place, name in enumerate(re.findall(r"`(\w+)`", " ".join(rows)))}


def faults() -> Iterator[str]:
    crate, order = Crate(), layers()
    graph = {module: crate.imports(module) for module in crate.code if module}
    for module, imports in graph.items():
        for other in imports:
            if other and order.get(other[0], len(order)) > order.get(module[0], -1):
                yield f"{'::'.join(module)} imports {'::'.join(other)}, which is not above it in the architecture's table"
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            yield "a circle: " + " imports ".join("::".join(module) for module in circle)
            importer, imported = next(itertools.pairwise(circle))
            graph[importer].remove(imported)


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
