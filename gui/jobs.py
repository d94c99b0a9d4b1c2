"""Engine calls on worker threads. The newest request of a kind wins."""

import functools
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Thread
from typing import Any, Literal

from PySide6.QtCore import QObject, Qt, Signal

from ..engine.errors import Cancelled, EigensurfError
from .heap import hand_back_free_memory

URGENT = ("rank", "frame", "listing", "search", "edit")
"""The kinds of job whose results the user is waiting for."""
type Outcome = Literal["done", "failed", "cancelled"]

# A cancelled job may be inside a call that cannot be interrupted. Its successor starts beside it,
# but a third must wait, or dragging a slider would pile up threads.
_MOST_OF_A_KIND = 2
# A job that defers rests this many times as long as it has worked. It must not stop altogether:
# it may hold the lock of something that the other job needs.
_RESTS = 8
_LINGER = 0.1
"""Seconds for which an ended job still counts as running, to bridge the gaps between frames."""
_LONG = 1.0
"""Seconds of work after which handing memory back costs nothing to speak of."""


@dataclass(eq=False)
class Job:
    """One request. The work gets it as its progress callback."""

    kind: str
    number: int
    work: Callable[[Job], Any]
    done: Callable[[Any], object]
    failed: Callable[[EigensurfError], object] | None
    stopped: Callable[[], object] | None
    partial: Callable[[Any], object] | None
    label: str
    paced: bool
    writes: bool
    post: Callable[[Callable[[], None]], None]
    in_the_way: Callable[[], bool]
    share: float = 0.0
    stage: str = ""
    cancelled: bool = False
    outcome: Outcome | None = None
    started: float = field(default_factory=time.monotonic)
    _resumed: float = field(default_factory=time.monotonic)

    def __call__(self, share: float, stage: str) -> None:
        self.share, self.stage = share, stage
        if (worked := time.monotonic() - self._resumed) > 0.01:
            end = time.monotonic() + min(_RESTS * worked, 1)
            while not self.cancelled and self.in_the_way() and time.monotonic() < end:
                time.sleep(0.02)
            self._resumed = time.monotonic()
        if self.cancelled:
            raise Cancelled

    def show(self, value: Any) -> None:
        """From the worker: hand an early result to the request's `partial`."""

        def deliver() -> None:
            if self.partial and not self.cancelled:
                self.partial(value)

        self.post(deliver)


def _family(kind: str) -> str:
    return kind.partition(" ")[0]


class Jobs(QObject):
    """Runs work on threads and calls back on the GUI thread. Kinds never wait for each other."""

    changed = Signal()
    """A job with a label has started or ended."""
    refused = Signal(str, str)
    """The kind and message of a refusal that its request did not handle."""
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._count = 0
        self._running: dict[Job, Thread] = {}
        self._waiting: dict[str, Job] = {}
        self._ended: dict[str, float] = {}
        self._closed = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def start[T](
        self,
        kind: str,
        work: Callable[[Job], T],
        done: Callable[[T], object],
        *,
        failed: Callable[[EigensurfError], object] | None = None,
        stopped: Callable[[], object] | None = None,
        partial: Callable[[Any], object] | None = None,
        label: str = "",
        paced: bool = False,
        writes: bool = False,
        defers_to: tuple[str, ...] = (),
    ) -> Job:
        """Run `work(progress)`, which must touch no shared Qt object, and then `done(result)`.

        An older request of this kind is cancelled and its result dropped. `paced` is for
        animation: the running paced request still delivers, then the newest one runs. A job with
        a `label` shows its progress and a Cancel button, which calls `stopped`. The window
        does not close before a job that `writes` a file has ended. While a kind that it
        `defers_to` is running, a job leaves it the cores, by pausing in its progress callback.
        """
        self._count += 1
        job = Job(
            kind,
            self._count,
            work,
            done,
            failed,
            stopped,
            partial,
            label,
            paced,
            writes,
            self._post,
            lambda: self._lately_ran(defers_to),
        )
        self._cancel(lambda old: old.kind == kind and not (paced and old.paced))
        if skipped := self._waiting.pop(kind, None):
            skipped.outcome = "cancelled"
        if self._closed:
            job.outcome = "cancelled"
        else:
            self._waiting[kind] = job
            self._launch(kind)
        if label:
            self.changed.emit()
        return job

    def cancel(self, *kinds: str) -> None:
        """Drop the requests of these kinds without a word."""
        self._cancel(lambda job: job.kind in kinds)

    def stop_visible(self) -> None:
        """The Cancel button."""
        for job in self._cancel(lambda job: bool(job.label)):
            if job.stopped:
                job.stopped()

    def active(self, kind: str | None = None) -> list[Job]:
        """The requests whose results are still wanted, oldest first."""
        jobs = [*self._running, *self._waiting.values()]
        wanted = (job for job in jobs if not job.cancelled and kind in (None, job.kind))
        return sorted(wanted, key=lambda job: job.number)

    def close(self, patience: float = 2.0) -> None:
        """Cancel everything and wait up to `patience` seconds for the threads."""
        self._closed = True
        self._cancel(lambda job: True)
        deadline = time.monotonic() + patience
        for thread in self._running.values():
            thread.join(max(deadline - time.monotonic(), 0))

    @property
    def threads_left(self) -> bool:
        return any(thread.is_alive() for thread in self._running.values())

    def _lately_ran(self, kinds: tuple[str, ...]) -> bool:
        """Workers ask this too. A kind goes by its first word."""
        since = time.monotonic() - _LINGER
        running = [_family(job.kind) for job in list(self._running) if not job.cancelled]
        return any(kind in running or self._ended.get(kind, 0) > since for kind in kinds)

    def _cancel(self, chosen: Callable[[Job], bool]) -> list[Job]:
        jobs = [job for job in self.active() if chosen(job)]
        for job in jobs:
            job.cancelled, job.outcome = True, "cancelled"
            if self._waiting.get(job.kind) is job:
                del self._waiting[job.kind]
        if any(job.label for job in jobs):
            self.changed.emit()
        return jobs

    def _launch(self, kind: str) -> None:
        alike = [job for job in self._running if job.kind == kind]
        if len(alike) >= _MOST_OF_A_KIND or any(not job.cancelled for job in alike):
            return
        if job := self._waiting.pop(kind, None):
            thread = Thread(target=self._run, args=(job,), name=f"job: {kind}", daemon=True)
            self._running[job] = thread
            thread.start()

    def _run(self, job: Job) -> None:
        try:
            result = job.work(job)
        except BaseException as error:  # polars' panics are no Exception, and every job must end
            # The traceback would keep the work's arrays until the next full garbage collection.
            traceback.clear_frames(error.__traceback__)
            self._post(functools.partial(self._finish, job, None, error))
        else:
            result = None if job.cancelled else result  # Freed here, not on the GUI thread.
            if job.label and time.monotonic() - job.started > _LONG:
                hand_back_free_memory()
            self._post(functools.partial(self._finish, job, result, None))

    def _post(self, call: Callable[[], None]) -> None:
        if not self._closed:
            self._posted.emit(call)

    def _call(self, call: Callable[[], None]) -> None:
        if not self._closed:
            call()

    def _finish(self, job: Job, result: Any, error: BaseException | None) -> None:
        del self._running[job]
        self._ended[_family(job.kind)] = time.monotonic()
        self._launch(job.kind)
        if job.cancelled:
            return
        job.outcome = "failed" if error else "done"
        if job.label:
            self.changed.emit()
        if isinstance(error, MemoryError):
            error = EigensurfError("There is not enough free memory for this.")
        if error is None:
            job.done(result)
        elif not isinstance(error, EigensurfError):
            sys.excepthook(type(error), error, error.__traceback__)
            if job.stopped:
                job.stopped()
        elif job.failed:
            job.failed(error)
        else:
            self.refused.emit(job.kind, str(error))
