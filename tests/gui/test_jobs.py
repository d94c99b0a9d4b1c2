import sys
import threading
import time
import weakref

import pytest
from PySide6.QtCore import QObject

from eigensurf.engine import EigensurfError
from eigensurf.gui.jobs import Jobs


@pytest.fixture
def jobs(qtbot):
    owner = QObject()
    jobs = Jobs(owner)
    yield jobs
    jobs.close()
    assert not jobs.threads_left


def held(gate, value):
    """Work that cannot be interrupted, and ends when the gate opens."""
    return lambda job: gate.wait(10) and value


def test_a_slow_old_job_that_ends_after_a_new_one_is_dropped(jobs, qtbot):
    gate, seen = threading.Event(), []
    old = jobs.start("rank", held(gate, "old"), seen.append)
    new = jobs.start("rank", lambda job: "new", seen.append)
    qtbot.waitUntil(lambda: new.outcome == "done")
    gate.set()
    qtbot.waitUntil(lambda: not jobs.threads_left)
    qtbot.wait(10)
    assert (seen, old.outcome) == (["new"], "cancelled")


def test_requests_do_not_pile_up_threads(jobs, qtbot):
    gate, seen, before = threading.Event(), [], threading.active_count()
    requests = [jobs.start("rank", held(gate, k), seen.append) for k in range(1, 31)]
    assert threading.active_count() - before <= 2
    gate.set()
    qtbot.waitUntil(lambda: seen == [30])
    assert [job.outcome for job in requests] == ["cancelled"] * 29 + ["done"]


def test_paced_requests_deliver_the_running_one_and_then_the_newest(jobs, qtbot):
    gate, seen = threading.Event(), []
    for k in (1, 2, 3):
        jobs.start("frame", held(gate, k), seen.append, paced=True)
    gate.set()
    qtbot.waitUntil(lambda: not jobs.active())
    assert seen == [1, 3]


def test_a_long_job_holds_up_no_other_kind(jobs, qtbot):
    gate, seen = threading.Event(), []
    jobs.start("layout", held(gate, "layout"), seen.append)
    jobs.start("rank", lambda job: threading.current_thread(), seen.append)
    qtbot.waitUntil(lambda: len(seen) == 1)
    gate.set()
    assert seen[0] is not threading.main_thread()


def test_cancel_reaches_the_work_through_its_progress(jobs, qtbot):
    def endless(progress):
        while True:
            progress(0.5, "Working")

    seen = []
    jobs.start("a", endless, seen.append, stopped=lambda: seen.append("stopped"), label="Working")
    jobs.stop_visible()
    qtbot.waitUntil(lambda: not jobs.threads_left)
    assert seen == ["stopped"]


def test_a_refusal_is_reported_and_a_fault_reaches_the_funnel(jobs, qtbot, monkeypatch):
    def refuse(job):
        raise EigensurfError("Too large.")

    with qtbot.waitSignal(jobs.refused) as refusal:
        jobs.start("a", refuse, print)
    assert refusal.args == ["a", "Too large."]
    faults = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: faults.append(kind))
    job = jobs.start("b", lambda job: 1 / 0, print)
    qtbot.waitUntil(lambda: faults == [ZeroDivisionError])
    assert job.outcome == "failed"


def test_a_job_that_defers_pauses_for_the_other_but_never_stops(jobs, qtbot):
    release, beats = threading.Event(), []

    def patient(progress):
        for _ in range(3):
            time.sleep(0.02)
            before = time.monotonic()
            progress(0, "")
            beats.append(time.monotonic() - before)

    jobs.start("listing 7", lambda job: release.wait(30), lambda _: None)
    job = jobs.start("layout", patient, lambda _: release.set(), defers_to=("listing",))
    qtbot.waitUntil(lambda: job.outcome == "done", timeout=20_000)
    assert min(beats) > 0.15


def test_a_cancelled_job_frees_its_data_without_a_garbage_collection(jobs, qtbot):
    gate, kept = threading.Event(), []

    def work(progress):
        data = threading.Event()
        kept.append(weakref.ref(data))
        gate.wait(10)
        progress(0, "")

    jobs.start("big", work, print)
    jobs.cancel("big")
    gate.set()
    qtbot.waitUntil(lambda: not jobs.threads_left)
    assert kept[0]() is None
