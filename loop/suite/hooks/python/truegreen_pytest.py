"""The pytest plugin: it narrows the run, keeps it going, and reports each test."""

from __future__ import annotations

import os
import re
import traceback
from typing import Any, Iterator

import pytest
from _pytest.assertion import rewrite
from truegreen_events import FILES, SHARE, Subtests, emit, start, steady, tick, wanted

# What would narrow the run or end it early, wait for a person, or rewrite expectations.
OVERRIDES = {
    "maxfail": 0,
    "stepwise": False,
    "stepwise_skip": False,
    "stepwise_reset": False,
    "lf": False,
    "usepdb": False,
    "trace": False,
    "looponfail": False,
    "continue_on_collection_errors": True,
    "no-testmon": True,  # pytest-testmon
    "picked": None,  # pytest-picked
    "update_snapshots": False,  # syrupy
    "update_new_snapshots_only": False,
    "snapshot_update": False,  # pytest-snapshot
    "inline_snapshot": "disable",  # inline-snapshot
    "insta": "update-none",  # pytest-insta
    "force_regen": False,  # pytest-regressions
    "regen_all": False,
    "regtest_reset": False,  # pytest-regtest
    "update_goldens": False,  # pytest-golden
    "accept": False,  # pytest-accept
    "accept_copy": False,
}
# A project may have its own option by one of these names. It is the plugin's only beside another of the plugin's.
KNOWN_BY = {"accept": "accept_copy", "picked": "picked_mode"}

RUNNER_FRAME = re.compile(r"^.*/(_pytest/|pluggy/|truegreen_pytest).*: in .*\n(    .*\n)*", re.MULTILINE)
IN_WORKER = "PYTEST_XDIST_WORKER" in os.environ
WANTED_FOLDERS = {file[:end] for file in FILES or () for end, char in enumerate(file) if char == os.sep}


def for_libraries_only(use_cache: Any) -> Any:
    """pytest too caches test modules by their size and second, which an edit can keep."""
    return lambda path, *rest: use_cache(path, *rest) if "-packages" + os.sep in str(path) else None


rewrite._read_pyc = for_libraries_only(rewrite._read_pyc)
rewrite.try_makedirs = for_libraries_only(rewrite.try_makedirs)


def path_of(node: Any) -> str:
    return os.path.abspath(str(getattr(node, "path", None) or node.fspath))


def identify(item: Any) -> dict[str, Any]:
    file = path_of(item)
    name = steady(item.nodeid.partition("::")[2]) or item.name
    declared, line, _ = item.reportinfo()
    identity = {"file": file, "name": name, "title": steady(item.name)}
    if line is not None and line >= 0 and os.path.abspath(str(declared)) == file:
        identity["line"] = line + 1
    identity["selector"] = item.nodeid.partition("::")[2]
    if hasattr(item, "callspec"):
        identity["parent"] = name.split("[")[0]
    return identity


def frames_of(error: BaseException, depth: int = 0) -> list[dict[str, Any]]:
    """List the places that an error passed through, innermost first."""
    frames = [
        {"file": os.path.abspath(frame.f_code.co_filename), "line": line, "label": frame.f_code.co_name}
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError):
        frames.append({"file": error.filename, "line": error.lineno})
    failure: Any = error
    if type(failure).__name__ == "MultipleDoctestFailures":
        failure = failure.failures[0]
    if type(failure).__module__ == "doctest" and failure.test.lineno is not None:
        frames.append({"file": failure.test.filename, "line": failure.test.lineno + failure.example.lineno + 1})
    cause = frames_of(error.__cause__, depth + 1) if error.__cause__ and depth < 3 else []
    places = cause + frames[::-1]
    return places if len(places) <= 200 else places[:100] + places[-100:]


def load_fault(file: str, error: BaseException, text: str) -> None:
    emit("fault", RUNNER_FRAME.sub("", text), file=file, name="load", frames=frames_of(error))


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any, args: list[str]) -> Iterator[None]:
    # Marked before any of the project's code loads, since that may end the process.
    if not IN_WORKER and {"--version", "--help", "-h"}.isdisjoint(args):
        start()
    # pytest-cov reads its options this early. A part of the suite cannot reach its threshold.
    if FILES is not None:
        early_config.known_args_namespace.cov_fail_under = 0
    outcome: Any = yield
    error = outcome.excinfo and outcome.excinfo[1]
    if type(error).__name__ == "ConftestImportFailure":
        cause = getattr(error, "cause", None) or error.excinfo[1]
        load_fault(str(error.path), cause, "".join(traceback.format_exception_only(type(cause), cause)))
        emit("end")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: Any) -> None:
    for option, value in OVERRIDES.items():
        if hasattr(config.option, option) and hasattr(config.option, KNOWN_BY.get(option, option)):
            setattr(config.option, option, value)


def pytest_configure(config: Any) -> None:
    config.pluginmanager.register(Collector(), "truegreen-collector")
    if not IN_WORKER:
        config.pluginmanager.register(Reporter(config), "truegreen-reporter")


def ignored(path: str) -> bool | None:
    skip = FILES is not None and path not in FILES and path not in WANTED_FOLDERS
    return True if skip and os.path.basename(path) != "__init__.py" else None


if int(pytest.__version__.split(".")[0]) >= 7:

    def pytest_ignore_collect(collection_path: Any) -> bool | None:
        return ignored(str(collection_path))

else:

    def pytest_ignore_collect(path: Any) -> bool | None:  # type: ignore[misc]
        return ignored(str(path))


def withdraw() -> None:
    """Hide the plugin from the processes that tests start, which may be pytest too."""
    others = [name for name in os.environ.pop("PYTEST_PLUGINS", "").split(",") if name and name != __name__]
    if others:
        os.environ["PYTEST_PLUGINS"] = ",".join(others)


class Collector:
    """The part that works where the tests do, which is in the workers under xdist."""

    def pytest_collectstart(self, collector: Any) -> None:
        withdraw()
        collect = collector.collect

        def guarded() -> list[Any]:
            try:
                return list(collect())
            except SystemExit as error:
                raise RuntimeError(f"sys.exit({error.code!r}) was called during import") from error

        if isinstance(collector, pytest.Module):
            collector.collect = guarded

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Iterator[None]:
        outcome: Any = yield
        report, file = outcome.get_result(), path_of(collector)
        if report.skipped:  # It is a file, or a folder whose conftest.py skips.
            emit("skip", report.longreprtext, file=file)
        elif report.failed:
            call = getattr(report, "call", None)
            error: Any = call.excinfo.value if call and call.excinfo else RuntimeError()
            if type(error).__name__ == "ConftestImportFailure":
                file = str(error.path)
            load_fault(file, error, report.longreprtext)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        if FILES is not None or SHARE is not None:
            items[:] = [item for item in items if wanted(path_of(item), identify(item)["name"])]

    def pytest_collection_finish(self, session: Any) -> None:
        for item in session.items:
            emit("test", status="not-run", **identify(item))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Iterator[None]:
        outcome: Any = yield
        report = outcome.get_result()
        # The report carries these from a worker to the controller.
        report.truegreen = identify(item)
        if call.excinfo:
            report.truegreen["frames"] = frames_of(call.excinfo.value)


class Reporter:
    def __init__(self, config: Any) -> None:
        self.folder = str(config.rootdir)
        self.subtests = Subtests()
        self.retried: set[str] = set()
        self.failed_below: set[str] = set()

    def status(self, report: Any) -> str:
        if report.failed:
            return "failed"
        if report.skipped or hasattr(report, "wasxfail"):
            return "skipped"
        return "flaky" if report.nodeid in self.retried else "passed"

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.outcome == "rerun":
            self.retried.add(report.nodeid)
            return
        if report.passed and report.when != "call":
            return
        file, _, name = report.nodeid.partition("::")
        # A report on a worker that crashed is made by the controller.
        test = dict(getattr(report, "truegreen", None) or {"file": os.path.join(self.folder, file), "name": steady(name)})
        status = self.status(report)
        context = getattr(report, "context", None)
        if context is not None:
            name = self.subtests.name(test["file"], test["name"], context.msg, context.kwargs)
            test.update(parent=test["name"], name=name, title=name.rpartition("::")[2])
            if report.failed:
                self.failed_below.add(report.nodeid)
        elif report.nodeid in self.failed_below and "frames" not in test:
            status, test["inherited"] = "failed", True
        emit("test", "" if report.passed else report.longreprtext, status=status, seconds=report.duration, **test)
        tick()

    def pytest_internalerror(self, excrepr: Any) -> None:
        emit("error", str(excrepr))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: Any) -> Iterator[None]:
        yield
        if SHARE is not None and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK  # Other shards may have them all, and a wrapper would hide the code.
        emit("end")
        emit("exit", code=int(session.exitstatus))
