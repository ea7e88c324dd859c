"""The event file that every reporter here appends to. events.go reads it."""

from __future__ import annotations

import json
import os
import re
import tempfile
from hashlib import sha256
from json import dumps  # Taken now, like these, before a test can mock them.
from os import getpid, write
from time import monotonic

HOME = os.path.dirname(os.path.abspath(__file__))
TICK = b"\x1etruegreen\n"
TEXT_LIMIT = 8000

with open(os.path.join(HOME, "request.json"), encoding="utf-8") as _file:
    REQUEST = json.load(_file)

ROOT: str = REQUEST["root"]
# Maps an absolute path to the wanted names, or to None for all. None wants every file.
FILES: dict[str, set[str] | None] | None = REQUEST["files"] and {
    file: names and set(names) for file, names in REQUEST["files"].items()
}
# Says which tests and files are this shard's, and whether all else is.
SHARE = REQUEST["share"]

_events = os.open(os.path.join(HOME, "events.jsonl"), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
_terminal = os.dup(2)
_last_tick = 0.0
# events_seal.go says what these are for.
_key = os.urandom(16).hex()
_results = sha256()
_varying = re.compile(
    "|".join([re.escape(ROOT), re.escape(tempfile.gettempdir()) + r"/[^/'\"\s]+", r"(?<= at )0x[0-9a-f]+"])
)


def emit(kind: str, text: str = "", **fields: object) -> None:
    if len(text) > 2 * TEXT_LIMIT:
        text = text[:TEXT_LIMIT] + "\n…\n" + text[-TEXT_LIMIT:]
    if kind == "end":
        fields["seal"] = sha256((_key + _results.hexdigest()).encode()).hexdigest()
    line = dumps({"kind": kind, "text": text, "by": getpid(), **fields}, separators=(",", ":")).encode() + b"\n"
    if kind in ("test", "fault", "error"):
        _results.update(line)
    write(_events, line)


def start() -> None:
    """Mark the start of a runner, and hide the stand-in programs from its tests."""
    write(_terminal, f"\x1e{getpid()} {_key}".encode() + TICK)
    emit("start")
    os.environ["PATH"] = os.environ.get("PATH", "").replace(os.path.join(HOME, "bin") + os.pathsep, "")


def tick() -> None:
    """Show progress, at most five times a second."""
    global _last_tick
    if monotonic() - _last_tick > 0.2:
        _last_tick = monotonic()
        write(_terminal, TICK)


def in_share(file: str, name: str) -> bool:
    top = re.split(r"[:\[ ]", name)[0]
    own = SHARE["tests"].get(file, {}).get(top, SHARE["files"].get(file, SHARE["rest"]))
    if not own:
        emit("left", file=file, name=top)
    return bool(own)


def wanted(file: str, name: str) -> bool:
    if SHARE is not None:
        return in_share(file, name)
    if FILES is None:
        return True
    names = FILES.get(file, set())
    # NAME[ stands for a subtest of NAME.
    return names is None or not names.isdisjoint([name, name.split("[")[0], name + "["])


def steady(label: str) -> str:
    """Take out of a name what differs between runs and between checkouts."""
    return _varying.sub("…", label)


class Subtests:
    """Names subtests after their test, and numbers those that share a label."""

    def __init__(self) -> None:
        self.uses: dict[tuple[str, str], int] = {}

    def name(self, file: str, parent: str, message: object, parameters: dict[str, object]) -> str:
        parts = [] if message is None else [str(message)]
        parts += [f"{key}={value}" for key, value in parameters.items()]
        name = f"{parent}[{steady(', '.join(parts))[:200]}]"
        count = self.uses[file, name] = self.uses.get((file, name), 0) + 1
        return name if count == 1 else f"{name} #{count}"
