"""Edits, undo and redo, applied in a worker one after another."""

from collections import deque
from collections.abc import Callable

from ..engine import text
from ..engine.edits import Edit, Edited, apply_edit
from ..engine.errors import EigensurfError
from ..engine.progress import Progress
from .state import Frame, Notice
lazy from .document import Document

# Up to this many links, an edit is ranked before it is shown, so that nothing blinks.
_RANKED_AT_ONCE = 200_000
_Applied = tuple[Edited, Frame | None, "text.Match | None"]


class History:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.undos: list[Edit] = []
        self.redos: list[Edit] = []
        self._queue: deque[Callable[[], None]] = deque()

    def clear(self) -> None:
        self._document.jobs.cancel("edit")
        for items in (self.undos, self.redos, self._queue):
            items.clear()

    def do(self, edit: Edit, then: Callable[[], object] | None = None) -> None:
        def record(inverse: Edit) -> None:
            self.undos.append(inverse)
            self.redos.clear()

        self._enqueue(lambda: self._apply(edit, record, then))

    def moved(self, back: Edit) -> None:
        """A page has been moved, and `back` returns it. One drag is one step to undo."""
        if self._document.jobs.active("edit"):
            return  # An undo on its way expects the stacks to stay as they are.
        self.redos.clear()
        if not (self.undos and back.moves_same(self.undos[-1])):
            self.undos.append(back)

    def undo(self) -> None:
        self._enqueue(lambda: self._replay(self.undos, self.redos))

    def redo(self) -> None:
        self._enqueue(lambda: self._replay(self.redos, self.undos))

    def _replay(self, source: list[Edit], target: list[Edit]) -> None:
        def record(inverse: Edit) -> None:
            source.pop()
            target.append(inverse)

        if source:
            self._apply(source[-1], record)

    def _enqueue(self, start: Callable[[], None]) -> None:
        self._queue.append(start)
        self._next()

    def _next(self) -> None:
        while self._queue and not self._document.jobs.active("edit"):
            self._queue.popleft()()

    def _apply(
        self,
        edit: Edit,
        record: Callable[[Edit], None],
        then: Callable[[], object] | None = None,
    ) -> None:
        document = self._document
        web, positions, rules = document.web, document.positions, document.rules
        query, terms = document.query, document.terms
        solve = document.solving.solver("auto") if document.solver == "auto" else None

        def work(progress: Progress) -> _Applied:
            edited = apply_edit(web, edit, positions, rules.repeats)
            new = edited.web
            if len(new.sources) + new.size > _RANKED_AT_ONCE:
                return edited, None, None
            can_solve = solve is not None and (new.find(rules.teleport_to) >= 0).all()
            frame = solve(new, progress) if solve and can_solve else None
            return (
                edited,
                frame,
                text.match(new, query, progress, terms=terms) if query.strip() else None,
            )

        def done(result: _Applied) -> None:
            edited, frame, found = result
            record(edited.inverse)
            document.notify("edit", None)
            same_search = (query, terms) == (document.query, document.terms)
            document.adopt_edit(edited, frame, found if same_search else None)
            if then:
                then()
            self._next()

        def failed(refusal: EigensurfError) -> None:
            document.notify("edit", Notice(str(refusal), problem=True, seconds=8))
            self._next()

        document.jobs.start(
            "edit", work, done, failed=failed, stopped=self._queue.clear, label=edit.label
        )
