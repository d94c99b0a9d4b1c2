"""Keeps a scene in step with the Document, and owns the camera."""

from itertools import count

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal

from ...engine.picture.camera import Camera
from ...engine.picture.composer import Composer
from ...engine.picture.scene import Scene
from ...engine.picture.sight import is_small
from ...engine.picture.subject import NO_LINKS, NO_ROWS, Style, Subject
from ..document import Document

_numbers = count()


def subject_of(document: Document) -> Subject | None:
    """What there is to draw; None until the web has positions."""
    if document.positions is None:
        return None
    frame, shown, emphasis = document.frame, document.shown_scores, document.emphasis
    scores = shown.scores if shown else frame.scores if frame else None
    return Subject(
        document.web,
        document.positions,
        None if document.scores_hidden else scores,
        shown.label if shown else "score",
        frame.rules if frame else document.rules,
        frame.parameter if frame else document.alpha,
        document.hits,
        selection=document.selection,
        lit_pages=emphasis.pages if emphasis else NO_ROWS,
        lit_links=emphasis.links if emphasis else NO_LINKS,
        lit_name=emphasis.label if emphasis else "",
        colour_by=document.encoding.colour,
        size_by=document.encoding.size,
    )


class Stage(QObject):
    """A small web's scene is made when it is asked for; a large web's in a worker.

    Until a worker delivers, the last scene stands, and `camera` may be ahead of that scene's.
    """

    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._kind = f"picture {next(_numbers)}"
        self._composer = Composer()
        self._scene: Scene | None = None
        self._style: Style | None = None
        self._camera: Camera | None = None
        """None asks for the whole web."""
        self._whole_zoom = 0.0
        self._stale = True
        self._steered = False
        """The user has chosen the view, so it is not fitted again unasked."""
        self._holding = False
        self._edited = False
        self._glide = QVariantAnimation(self, duration=260, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._glided)
        self._route = (Camera(0, 1), Camera(0, 1))

        document.web_changed.connect(self._web_changed)
        document.opened.connect(self._opened)
        document.positions_changed.connect(self._positions_changed)
        for signal in (
            document.frame_changed,
            document.hits_changed,
            document.selection_changed,
            document.look_changed,
            document.settings_changed,
        ):
            signal.connect(self.refresh)

    @property
    def scene(self) -> Scene | None:
        while self._stale and self._style and is_small(self._document.web):
            subject = subject_of(self._document)
            self._stale = False
            scene = subject and self._composer.compose(subject, self._style, self._camera)
            self._adopt(scene, fitted=self._camera is None)
        return self._scene

    @property
    def camera(self) -> Camera | None:
        scene = self.scene
        return self._camera or (scene.camera if scene else None)

    def set_style(self, style: Style | None) -> None:
        """None says that the view is hidden: nothing is drawn until it is shown again."""
        old, self._style = self._style, style
        if style is None:
            self._document.jobs.cancel(self._kind)
            self._stale, self._composer = True, Composer()
        elif style != old:
            if not self._steered:
                self._camera = None
            elif old and self._camera:
                grown = complex(style.width - old.width, style.height - old.height)
                self._camera = self._camera.panned(grown / 2)
            self.refresh()

    def refresh(self) -> None:
        self._stale = True
        if self._style is None:
            self._scene = None
            return
        subject = subject_of(self._document)
        if subject is None or is_small(subject.web):
            self.changed.emit()
            return
        composer, style, camera = self._composer, self._style, self._camera

        def deliver(scene: Scene) -> None:
            self._adopt(scene, fitted=camera is None)
            self.changed.emit()

        self._stale = False
        self._document.jobs.start(
            self._kind, lambda _: composer.compose(subject, style, camera), deliver, paced=True
        )

    def _adopt(self, scene: Scene | None, fitted: bool) -> None:
        old, self._scene = self._scene, scene
        if scene is None or self._steered:
            return
        if fitted:
            if scene.style == self._style and scene.subject.positions is self._document.positions:
                self._camera, self._whole_zoom = scene.camera, scene.camera.zoom
        elif old and scene.legend.top < old.legend.top:  # A line more would cover pages.
            self.fit()

    # The camera

    def fit(self) -> None:
        self._glide.stop()
        self._camera, self._steered = None, False
        self.refresh()

    def steer(self, camera: Camera) -> None:
        self._glide.stop()
        self._look(camera)

    def zoom(self, factor: float, about: complex) -> None:
        if camera := self.camera:
            self.steer(camera.zoomed(factor, about, min(self._whole_zoom / 4, camera.zoom)))

    def glide(self, camera: Camera) -> None:
        self._glide.stop()
        self._route = (self.camera or camera, camera)
        self._glide.start()

    def move_page(self, row: int, point: complex) -> None:
        """Move a page under a camera that stands still."""
        self._camera, self._holding = self.camera, True
        try:
            self._document.move_page(row, point.real, point.imag)
        finally:
            self._holding = False

    def _glided(self, share: float) -> None:
        self._look(self._route[0].towards(self._route[1], share))

    def _look(self, camera: Camera) -> None:
        self._camera, self._steered = camera, True
        self.refresh()
        self.changed.emit()

    # The Document

    def _web_changed(self) -> None:
        self._document.jobs.cancel(self._kind)
        self._edited = True
        self.refresh()

    def _opened(self) -> None:
        self._document.jobs.cancel(self._kind)
        self._scene, self._composer = None, Composer()
        self.fit()
        self.changed.emit()

    def _positions_changed(self) -> None:
        """A new layout is shown whole. After an edit or a move, the view stays if it can."""
        new = self._document.positions
        edited, self._edited = self._edited, False
        if new is None:
            self._scene = None
        if not (self._steered or self._holding):
            scene = self._scene
            if scene is None or new is None or not scene.still_shows(new, edited):
                self._camera = None
        self.refresh()
