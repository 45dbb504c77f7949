"""Calls the C interface of a build for another processor, by the header's prototypes."""

import atexit
import hashlib
import re
import struct
import subprocess
from array import array
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
HEADER = (HERE.parents[1] / "include/bincurve.h").read_text()
CODE = {name: int(n) for name, n in re.findall(r"#define BINCURVE_(\w+) (\d+)", HEADER)}
SIZES = {name: 8 * int(words) for words, name in re.findall(r"opaque\[(\d+)\];\s*} (\w+);", HEADER)}
PROTOTYPES = {
    name: re.findall(r"(\w[\w *]*?)(\w+)(?:,|$)", parameters)
    for name, parameters in re.findall(r"bincurve_status bincurve_(\w+)\((.*?)\);", HEADER, re.S)
}
# The name, the address, the arguments, the status, the stack used and left unwiped, and memory
# for the arguments.
MESSAGE = struct.Struct("<64sI13IIHH4096s")
OUT_SIZE = 160
TOOL = "arm-linux-gnueabihf-"

Argument = bytes | str | int | None


@dataclass
class Reply:
    status: int
    # The key or the bytes that the function made.
    made: bytes
    # What a `certificate` argument holds afterwards.
    certificate: bytes
    stack: int
    unwiped: int


class Device:
    """A process that runs serve.c or serve.mjs."""

    def __init__(self, command: Sequence[str | Path], symbols: dict[str, int]) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        atexit.register(self.process.communicate)
        self.symbols = symbols
        (self.base,) = struct.unpack("<I", self.exchange(b"", 4))

    def exchange(self, request: bytes, size: int) -> bytes:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(request)
        self.process.stdin.flush()
        reply = self.process.stdout.read(size)
        assert len(reply) == size, f"the device stopped with status {self.process.wait()}"
        return reply

    def attempt(self, name: str, *given: Argument) -> Reply:
        """Supplies lengths and outputs. The argument for a generator is the bytes that it gives."""
        memory, values, rest = bytearray(), {}, list(given)

        def put(data: bytes) -> int:
            memory.extend(bytes(-len(memory) % 8) + data)
            return self.base + len(memory) - len(data)

        made, size, last = self.base, 0, b""
        for kind, parameter in PROTOTYPES[name]:
            if parameter == "out" or kind.split()[0] in SIZES:
                size = SIZES.get(kind.split()[0], OUT_SIZE)
                value = made = put(bytes(size))
            elif parameter in ("out_size", "out_len"):
                value = OUT_SIZE if parameter == "out_size" else put(bytes(4))
            elif parameter.endswith("_len"):
                value = len(last)
            elif parameter == "random":
                value = 0 if rest[0] is None else self.symbols["serve_random"]
            elif isinstance(argument := rest.pop(0), bytes | str):
                last = argument.encode() + b"\0" if isinstance(argument, str) else argument
                value = put(last)
            else:
                value = argument or 0
            values[parameter] = value
        assert not rest and len(memory) <= 4096

        symbol = "bincurve_" + name
        arguments = [*values.values(), *[0] * (13 - len(values))]
        request = MESSAGE.pack(
            symbol.encode(), self.symbols.get(symbol, 0), *arguments, 0, 0, 0, memory
        )
        *_, status, stack, unwiped, after = MESSAGE.unpack(self.exchange(request, MESSAGE.size))
        if "out_len" in values:
            (size,) = struct.unpack_from("<I", after, values["out_len"] - self.base)
        certificate = after[values.get("certificate", self.base) - self.base :]
        certificate = certificate[: values.get("certificate_len", 0)]
        return Reply(status, after[made - self.base :][:size], certificate, stack, unwiped)

    def call(self, name: str, *given: Argument) -> bytes:
        reply = self.attempt(name, *given)
        assert reply.status == CODE["OK"], f"{name} gave status {reply.status}"
        return reply.made


def link(library: Path, functions: Iterable[str], program: Path, serve: bool = False) -> None:
    """Keeps what these functions need, and with `serve` makes it a program."""
    symbols = ["bincurve_" + name for name in functions] + ["serve_random", "serve"] * serve
    flags = "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os -Wall -Werror"
    flags += " -ffreestanding -fno-pie -no-pie -nostdlib -static -Wl,--gc-sections,-z,noexecstack"
    roots = [f"-Wl,--require-defined={symbol}" for symbol in symbols]
    sources = [HERE / "serve.c"] * serve
    command = [TOOL + "gcc", *flags.split(), f"-Wl,--entry={symbols[-1]}", *roots, *sources]
    subprocess.run([*command, library, "-o", program], check=True)


def symbols_of(program: Path) -> dict[str, int]:
    """Each address has its lowest bit set, as a call to Thumb code needs."""
    listing = subprocess.check_output([TOOL + "nm", "-C", "--defined-only", program], text=True)
    rows = (line.split(maxsplit=2) for line in listing.splitlines())
    return {name: int(address, 16) | 1 for address, _, name in rows}


def on_arm(program: Path) -> Device:
    return Device(["qemu-arm", program], symbols_of(program))


def in_node(module: Path) -> Device:
    return Device(["node", HERE / "serve.mjs", module], {})


@dataclass
class Cost:
    instructions: int
    stack: int
    unwiped: int
    # A digest of the address of every instruction that ran, in order.
    trace: bytes


class Traced(Device):
    """QEMU logs each block of instructions when it first meets it, and again whenever it runs."""

    def __init__(self, program: Path) -> None:
        symbols = symbols_of(program)
        starts = sorted(address - 1 for address in symbols.values())
        own = [address - 1 for name, address in symbols.items() if name.startswith("serve")]
        self.uncounted = [range(start, starts[bisect(starts, start)]) for start in own]
        # Without names the log is half as long, and much quicker to write.
        bare, log = program.with_suffix(".bare"), program.with_suffix(".log")
        subprocess.run([TOOL + "strip", program, "-o", bare], check=True)
        super().__init__(["qemu-arm", "-d", "in_asm,exec,nochain", "-D", log, bare], symbols)
        self.log = log.open("rb")
        self.lengths: dict[int, int] = {}
        self.costs: list[tuple[str, Cost]] = []

    def address(self, line: bytes) -> int:
        """That of the library's block that ran, or 0 if the line is about anything else."""
        found = re.match(rb"Trace .*?/(\w+)/", line)
        address = int(found[1], 16) if found else 0
        return 0 if any(address in span for span in self.uncounted) else address

    def attempt(self, name: str, *given: Argument) -> Reply:
        reply = super().attempt(name, *given)
        # Whatever QEMU has yet to write is about serve.c.
        text = self.log.read()
        for block in re.findall(rb"IN: \n((?:0x.*\n)+)", text):
            self.lengths[int(block[: block.index(b":")], 16)] = block.count(b"\n")
        lines = text.split(b"\n")
        addresses = {line: self.address(line) for line in set(lines)}
        run = array("I", filter(None, map(addresses.__getitem__, lines)))
        assert run, "QEMU's log is not as expected"
        instructions = sum(map(self.lengths.__getitem__, run))
        trace = hashlib.sha256(run).digest()
        self.costs.append((name, Cost(instructions, reply.stack, reply.unwiped, trace)))
        return reply
