"""Listens to unittest, however it was started. As a program, it is `python -m doctest`."""

from __future__ import annotations

import os
import sys
import traceback
import unittest
from time import monotonic
from typing import Any, Callable

from truegreen_events import Subtests, emit, start, tick, wanted

FailedLoad = unittest.loader._FailedTest  # type: ignore[attr-defined]
SubTest = unittest.case._SubTest  # type: ignore[attr-defined]


def file_of(module: str) -> str:
    """Find a module's file without importing it: it may be the one that does not load."""
    loaded = getattr(sys.modules.get(module), "__file__", None)
    stems = [os.path.join(folder, *module.split(".")) for folder in sys.path]
    files = [stem + ending for stem in stems for ending in (".py", os.sep + "__init__.py")]
    found = loaded or next(filter(os.path.isfile, files), "")
    if found:
        return os.path.abspath(found)
    return file_of(module.rpartition(".")[0]) if "." in module else ""


def importable(name: str) -> str:
    """Give a dotted name in a script the name that it has when the script is imported."""
    module, dot, rest = name.partition(".")
    if module == "__main__":
        module = os.path.splitext(os.path.relpath(file_of(module)))[0].replace(os.sep, ".")
    return module + dot + rest


def identify_doctest(test: Any) -> dict[str, Any]:
    file = os.path.abspath(test.filename or "")
    return {"file": file, "name": test.name, "title": test.name, "line": (test.lineno or 0) + 1, "selector": "doctest"}


def identify(test: Any) -> dict[str, Any]:
    if hasattr(test, "_dt_test"):
        return identify_doctest(test._dt_test)
    owner = getattr(test, "_testFunc", type(test))
    method = "" if hasattr(test, "_testFunc") else test._testMethodName
    path = [*owner.__qualname__.split("."), *filter(None, [method])]
    module = owner.__module__
    selector = ".".join([importable(module), *path])
    return {"file": file_of(module), "name": "::".join(path), "title": path[-1], "selector": selector}


def unloaded(test: Any) -> str | None:
    """Return the file behind the stand-in that discovery makes for a module that it could not use."""
    return file_of(test._testMethodName) if type(test).__module__ == "unittest.loader" else None


class Listener:
    def __init__(self, suite: Any) -> None:
        self.known: dict[int, dict[str, Any]] = {}
        self.subtests = Subtests()
        self.began = monotonic()
        self.reported = False
        self.below: set[str] = set()
        self.uses: dict[tuple[str, str], int] = {}
        self.select(suite)

    def select(self, suite: Any) -> None:
        """Name the tests, and drop those that are not wanted."""
        if isinstance(suite, unittest.BaseTestSuite):
            suite._tests = [test for test in suite if self.keep(test)]  # type: ignore[misc]

    def keep(self, test: Any) -> bool:
        if isinstance(test, unittest.BaseTestSuite):
            self.select(test)
            return True
        if unloaded(test) is not None:
            return True
        identity = identify(test)
        key = identity["file"], identity["name"]
        count = self.uses[key] = self.uses.get(key, 0) + 1
        if count > 1:
            identity["name"] += f" #{count}"
        if not wanted(identity["file"], identity["name"]):
            return False
        self.known[id(test)] = identity
        emit("test", status="not-run", **identity)
        return True

    def record(self, test: Any, status: str, text: str = "") -> None:
        file = unloaded(test)
        if file is not None:
            emit("skip" if status == "skipped" else "fault", text, file=file, name="load")
        elif isinstance(test, SubTest):
            self.subtest(test, status, text)
        elif isinstance(test, unittest.TestCase):
            self.reported = True
            emit("test", text, status=status, seconds=monotonic() - self.began, **self.identity(test))
        else:
            self.fixture(str(test), status, text)
        tick()

    def identity(self, test: Any) -> dict[str, Any]:
        return self.known.get(id(test)) or identify(test)

    def subtest(self, test: Any, status: str, text: str) -> None:
        parent = self.identity(test.test_case)
        if hasattr(test.test_case, "_dt_test"):  # From Python 3.15, each example is a subtest.
            if status == "failed":
                self.record(test.test_case, status, text)
            return
        message = None if type(test._message) is object else test._message
        name = self.subtests.name(parent["file"], parent["name"], message, {key: repr(value) for key, value in test.params.items()})
        self.below.add(status)
        emit("test", text, status=status, **{**parent, "name": name, "title": name.rpartition("::")[2], "parent": parent["name"]})

    def fixture(self, description: str, status: str, text: str) -> None:
        """Report on a class or module fixture, which unittest describes as `setUpClass (module.Class)`."""
        owner = description.partition("(")[2].rstrip(")")
        if status != "skipped":
            emit("fault", f"{description}\n{text}", file=file_of(owner), name="hook")
            return
        for identity in self.known.values():
            if identity["selector"].startswith(importable(owner) + "."):
                emit("test", text, status=status, **identity)

    def start(self, _test: Any) -> None:
        self.began, self.below, self.reported = monotonic(), set(), False

    def stop(self, test: Any) -> None:
        # unittest says nothing of a test whose subtests failed or were skipped.
        if not self.reported and self.below:
            status = next(status for status in ("failed", "passed", "skipped") if status in self.below)
            emit("test", status=status, inherited=status == "failed", seconds=monotonic() - self.began, **self.identity(test))

    def attach(self, result: Any) -> Any:
        listeners: dict[str, Callable[..., None]] = {
            "startTest": self.start,
            "stopTest": self.stop,
            "addSuccess": lambda test: self.record(test, "passed"),
            "addError": lambda test, error: self.record(test, "failed", result._exc_info_to_string(error, test)),
            "addFailure": lambda test, error: self.record(test, "failed", result._exc_info_to_string(error, test)),
            "addSkip": lambda test, reason: self.record(test, "skipped", str(reason)),
            "addExpectedFailure": lambda test, _: self.record(test, "skipped"),
            "addUnexpectedSuccess": lambda test: self.record(test, "failed", "It passed, but is marked expectedFailure."),
            "addSubTest": lambda _, test, error: self.record(
                test, "failed" if error else "passed", result._exc_info_to_string(error, test) if error else ""
            ),
        }
        for name, listener in listeners.items():
            setattr(result, name, both(listener, getattr(result, name)))
        return result


def both(listener: Callable[..., None], original: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any) -> Any:
        listener(*args)
        return original(*args)

    return call


def attach() -> None:
    runner, loader = unittest.TextTestRunner, unittest.TestLoader
    run, load, discover = runner.run, loader.loadTestsFromName, loader.discover
    begun = running = False

    def begin() -> None:
        """Mark the start before tests load, since loading one may end the process."""
        nonlocal begun
        if not begun:
            begun = True
            start()

    def marked_discover(self: Any, *args: Any, **options: Any) -> Any:
        begin()
        return discover(self, *args, **options)

    def listening_run(self: Any, test: Any) -> Any:
        nonlocal begun, running
        if running:
            return run(self, test)
        # Tests may run suites of their own, here or in a new process.
        running = True
        os.environ.pop("TRUEGREEN_UNITTEST", None)
        begin()
        listener, make_result = Listener(test), self._makeResult
        self.failfast = False
        self._makeResult = lambda: listener.attach(make_result())
        result = run(self, test)
        del self._makeResult
        begun = running = False
        emit("end")
        emit("exit", code=0 if result.wasSuccessful() else 1)
        return result

    def guarded_load(self: Any, name: str, module: Any = None) -> Any:
        # Only an ImportError is caught for a module that is named on the command line.
        begin()
        try:
            return load(self, name, module)
        except (Exception, SystemExit):
            if running:
                raise
            return self.suiteClass([FailedLoad(name, ImportError(traceback.format_exc()))])

    runner.run = listening_run  # type: ignore[method-assign]
    loader.discover = marked_discover  # type: ignore[method-assign]
    loader.loadTestsFromName = guarded_load  # type: ignore[method-assign]


def doctest_main() -> int:
    """Run `python -m doctest`, one file at a time, as it stops at the first that fails."""
    import doctest

    run = doctest.DocTestRunner.run

    def listening_run(self: Any, test: Any, compileflags: Any = None, out: Any = None, clear_globs: bool = True) -> Any:
        output: list[str] = []
        identity, began = identify_doctest(test), monotonic()
        if not test.examples or not wanted(identity["file"], identity["name"]):
            return doctest.TestResults(0, 0)
        emit("test", status="not-run", **identity)
        results = run(self, test, compileflags, output.append, clear_globs)
        print("".join(output), end="")
        status = "failed" if results.failed else "passed" if results.attempted > getattr(results, "skipped", 0) else "skipped"
        emit("test", "".join(output) if results.failed else "", status=status, seconds=monotonic() - began, **identity)
        return results

    doctest.DocTestRunner.run = listening_run  # type: ignore[method-assign]
    program, *args = sys.argv
    files, code = [arg for arg in args if os.path.isfile(arg)], 0
    start()
    for file in files:
        sys.argv = [program, *(arg for arg in args if arg not in files), file]
        try:
            code |= doctest._test()  # type: ignore[attr-defined]
        except (Exception, SystemExit):
            emit("fault", traceback.format_exc(), file=os.path.abspath(file), name="load")
            code = 1
    emit("end")
    return code


if __name__ == "__main__":
    sys.exit(doctest_main())
