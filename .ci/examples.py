"""Runs the fenced examples of Markdown pages: examples.py PAGE...

A page's blocks run in order, in one empty directory. The fence's tag says how:

    sh        a script for `bash -e`
    console   "$ " lines run, and print what follows them; "..." matches anything
    python    one namespace for the page
    c         a whole program, built with pkg-config
    rust      a doctest, with bincurve and bincurve_lab

Other tags are not run, nor is a block that builds the project. Before a fence,
`<!-- setup: SHELL -->` prepares files unseen, and `<!-- not run: REASON -->` skips the block.
Variables that a setup writes to the file .env are set for later blocks.

With `--release`, the pages are those of the last release, from git, after the edits of
upgrade.toml. Each edit must quote its upgrade step from the changelog.
"""

import contextlib
import functools
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import tomllib

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(
    r"^(?P<notes>(?: *<!--(?:(?!-->).)*-->\s*\n)*) *```(?P<tag>[^\n]*)\n(?P<code>.*?)^ *```",
    re.MULTILINE | re.DOTALL,
)
BUILDS = re.compile(r"^(\$ )?(\w+=\S+ |sudo )*(cargo |pip |make |git |\.ci/)", re.MULTILINE)


class Failure(Exception):
    """An example does not do what its page says."""


def shell(script: str, *, may_fail: bool = False) -> str:
    done = subprocess.run(
        ["bash", "-e", "-c", script],
        env={**os.environ, "CI_SCRIPTS": str(ROOT / ".ci")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode and not (may_fail and done.returncode in (1, 2)):
        raise Failure(f"{script}\nexited with {done.returncode}:\n{done.stdout}")
    return done.stdout


def set_up(script: str) -> None:
    shell(script)
    if Path(".env").exists():
        os.environ.update(re.findall(r"(\w+)=(.*)", Path(".env").read_text()))


def console(session: str) -> None:
    def tidy(text: str) -> str:
        return "\n".join(line.rstrip() for line in text.strip("\n").splitlines())

    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", session, re.M):
        printed = shell(command, may_fail=bool(shown.strip()))
        pattern = ".*".join(map(re.escape, re.split(r"\s*\.\.\.\s*", tidy(shown))))
        if not re.fullmatch(pattern, tidy(printed), re.DOTALL):
            raise Failure(f"{command}\nprinted:\n{printed}\nbut the page shows:\n{shown}")


@functools.cache
def rust_libraries() -> list[str]:
    """The arguments that put the libraries in a doctest's scope."""
    build = ["cargo", "build", "-q", "--lib", "-p", "bincurve-cli", "--message-format=json"]
    build += ["--config", "profile.dev.package.bincurve-lab.opt-level=0"]
    arguments = []
    for line in subprocess.check_output(build, cwd=ROOT, text=True).splitlines():
        message = json.loads(line)
        name = message.get("target", {}).get("name")
        if message["reason"] == "compiler-artifact" and name in ("bincurve", "bincurve_lab"):
            path = Path(message["filenames"][0])
            arguments += [f"--extern={name}={path}", f"-Ldependency={path.parent}"]
    return arguments


def run_block(tag: str, code: str, namespace: dict[str, object]) -> bool:
    """Whether the block is of a kind that runs."""
    match tag.split(",")[0]:
        case "":
            raise Failure("the fence has no tag")
        case "sh" | "bash" | "console" if BUILDS.search(code):
            return False
        case "sh" | "bash":
            shell(code)
        case "console":
            console(code)
        case "python":
            with contextlib.redirect_stdout(io.StringIO()):
                exec(code, namespace)
        case "c":
            Path("example.c").write_text(code)
            flags = "-Wall -Werror $(pkg-config --cflags --libs bincurve)"
            shell(f"cc example.c {flags} -o example\n./example")
        case "rust":
            Path("example.md").write_text(f"```{tag}\n{code}```\n")
            rustdoc = ["rustdoc", "--test", "--edition=2024", "example.md", *rust_libraries()]
            done = subprocess.run(rustdoc, capture_output=True, text=True)
            if done.returncode:
                raise Failure(done.stdout + done.stderr)
        case _:
            return False
    return True


def released_pages() -> dict[str, str]:
    """The last release's manual, with the upgrade steps applied."""
    plan = tomllib.loads((ROOT / ".ci" / "upgrade.toml").read_text())
    changelog = " ".join((ROOT / "CHANGELOG.md").read_text().split())

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True)

    names = git("ls-tree", "--name-only", plan["release"], "README.md", "docs/").split()
    pages = {name: git("show", f"{plan['release']}:{name}") for name in names if ".md" in name}
    for edit in plan["edit"]:
        if edit["step"] not in changelog:
            raise Failure(f"CHANGELOG.md has no upgrade step {edit['step']!r}")
        count = 0
        for name in edit["pages"]:
            pages[name], more = re.subn(edit["old"], edit["new"], pages[name], flags=re.M)
            count += more
        if count == 0:
            raise Failure(f"no example has {edit['old']!r}")
    return pages


def run_page(name: str, text: str) -> bool:
    count = 0
    namespace: dict[str, object] = {"__name__": "__main__"}
    attached = sum(block["notes"].count("<!-- setup:") for block in BLOCK.finditer(text))
    if attached != text.count("<!-- setup:"):
        print(f"{name}: a setup does not stand right before a fence", file=sys.stderr)
        return False
    for block in BLOCK.finditer(text):
        try:
            for script in re.findall(r"<!-- setup:(.*?)-->", block["notes"], re.DOTALL):
                set_up(script)
            if "<!-- not run:" not in block["notes"]:
                count += run_block(block["tag"].strip(), textwrap.dedent(block["code"]), namespace)
        except Exception as error:
            line = text.count("\n", 0, block.start("code"))
            print(f"{name}:{line}: {type(error).__name__}: {error}", file=sys.stderr)
            return False
    print(f"{name}: {count} examples ran")
    return True


def main() -> int:
    passed = []
    if sys.argv[1:2] == ["--release"]:
        pages = released_pages()
        pages = {name: pages[name] for name in sys.argv[2:] or pages}
    else:
        pages = {name: (ROOT / name).read_text() for name in sys.argv[1:]}
    for name, text in pages.items():
        with tempfile.TemporaryDirectory() as directory:
            os.chdir(directory)
            passed.append(run_page(name, text))
            os.chdir(ROOT)
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
