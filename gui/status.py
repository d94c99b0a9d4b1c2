"""The foot of the window: how the scores came about, and what is being worked on."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from .document import Document
from .widgets.basics import ElidedLabel, box, button, described, label, row, tooltip

_PATIENCE = 0.3
"""Seconds before a job shows, so that quick ones do not flicker."""


class StatusLine(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.result = ElidedLabel(role="caption")
        self._stage = label(role="caption")
        self._bar = described(QProgressBar(textVisible=False, maximum=1000), "Progress")
        self._bar.setFixedWidth(140)
        self.cancel = button("Cancel", document.jobs.stop_visible, role="link")
        self.work = box(row(self._stage, self._bar, self.cancel))
        layout = row((self.result, 1), self.work)
        layout.setContentsMargins(8, 0, 0, 0)
        self.setLayout(layout)
        self.setFixedHeight(28)
        self.work.hide()
        self._poll = QTimer(self, interval=100)
        self._poll.timeout.connect(self._show_work)
        document.jobs.changed.connect(self._watch)
        for signal in (document.frame_changed, document.settings_changed):
            signal.connect(self._show_result)

    def _show_result(self) -> None:
        document = self._document
        if document.ranking is not None:
            how = document.ranking.summary
        else:
            how = "Following the slider" if document.frame else "No scores yet"
        rules = " · ".join([*document.rules.describe(), "scores sum to 1"])
        rules = rules if document.rules.smoothing else rules[0].upper() + rules[1:]
        self.result.setText(f"{how}       {rules}")
        self.result.setToolTip(
            tooltip(
                f"{how}. The error is the sum of the differences from the exact scores.\n{rules}."
            )
        )

    def _watch(self) -> None:
        if not self._poll.isActive():
            self._poll.start()

    def _show_work(self) -> None:
        jobs = [job for job in self._document.jobs.active() if job.label]
        slow = [job for job in jobs if time.monotonic() - job.started > _PATIENCE]
        self.work.setVisible(bool(slow))
        if slow:
            job, more = slow[-1], len(slow) - 1
            self._stage.setText((job.stage or job.label) + (f" (and {more} more)" if more else ""))
            self._bar.setValue(round(1000 * job.share))
        if not jobs:
            self._poll.stop()
