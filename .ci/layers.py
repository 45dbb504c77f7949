"""Fails if a layer of a crate imports from a later one.

Usage: layers.py SOURCE [PAGE]. The layers are those of the table in PAGE, or docs/architecture.md.
A name at the crate's root counts as the layer that lib.rs takes it from, and `Type::function` as
the layer whose `impl` block defines it. Comments and unit tests are left out.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "architecture.md"
TOKEN = re.compile(r"\w+|::|[{},*]|\S")


def code(path: Path) -> str:
    """The file without its comments and its unit tests, with its line numbers kept."""
    text = re.sub(r"(?m)^#\[cfg\(test\)\]\nmod \w+ \{[\s\S]*", "", path.read_text())
    return re.sub(r"(?m)^\s*?//.*|(?<= )// .*", lambda m: "\n" * m[0].count("\n"), text)


def paths(tokens: list[str], prefix: list[str]) -> Iterator[list[str]]:
    """Consumes one path, or one tree of them with braces, and yields each in full."""
    path = list(prefix)
    while tokens[0] != "{":
        path.append(tokens.pop(0))
        if tokens[:1] != ["::"]:
            yield path
            return
        tokens.pop(0)
    while tokens.pop(0) != "}":
        if tokens[0] != "}":
            yield from paths(tokens, path)
        while tokens[0] not in ",}":
            tokens.pop(0)


def mentions(text: str, start: str) -> Iterator[tuple[int, list[str]]]:
    """Each path that begins with the pattern `start`, and its line."""
    for found in re.finditer(rf"(?<![\w:])(?:{start})::", text):
        tokens = [*TOKEN.findall(text[found.start() :].partition(";")[0]), ";"]
        for path in paths(tokens, []):
            yield text.count("\n", 0, found.start()) + 1, path


def faults(source: Path, page: Path = PAGE) -> Iterator[str]:
    layers = re.findall(r"(?m)^\| `(\w+)/` \|", page.read_text())
    root = code(source / "lib.rs")
    home = {path[-1]: path[1] for _, path in mentions(root, "self")}
    home |= {layer: layer for layer in layers}
    # A module written in lib.rs gathers names from several layers, and counts as the last.
    for name, body in re.findall(r"(?ms)^pub mod (\w+) \{(.*?)^\}", root):
        home[name] = max((path[1] for _, path in mentions(body, "crate")), key=layers.index)
    if re.search(r"\b(fn|struct|enum|impl|trait|const|static)\b", root):
        yield "lib.rs: it may only re-export"

    files = {path.relative_to(source): code(path) for path in sorted(source.rglob("*.rs"))}
    del files[Path("lib.rs")]
    if strays := [file for file in files if file.parts[0] not in layers]:
        yield from (f"{file}: it is in no layer" for file in strays)
        return
    defined: dict[tuple[str, str], int] = {}
    for file, text in files.items():
        rank = layers.index(file.parts[0])
        for owner, body in re.findall(
            r"(?ms)^impl(?:<[^\n]*?>)? (\w+)(?:<[^\n]*>)? \{(.*?)^\}", text
        ):
            for function in re.findall(r"\bfn (\w+)", body):
                defined[owner, function] = min(rank, defined.get((owner, function), rank))

    for file, text in files.items():
        layer = file.parts[0]
        depth = len(file.parts) - (file.name == "mod.rs")
        for line, path in mentions(text, r"crate|super|[A-Z]\w*"):
            if path[0] == "crate" or path[:depth] == ["super"] * depth:
                name = next(part for part in path if part not in ("crate", "super"))
                rank = layers.index(home.get(name, layer))
            else:
                rank = defined.get((path[0], path[1]), 0) if path[0] in home else 0
            if rank > layers.index(layer):
                yield f"{file}:{line}: {layer} imports {'::'.join(path)} from {layers[rank]}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(*map(Path, sys.argv[1:]))) or None)
