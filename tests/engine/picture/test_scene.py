import base64
import struct
import zlib
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from hypothesis import given

from eigensurf.engine import Network, Rules, pagerank
from eigensurf.engine.picture import graph_svg, layout, raster, warm_up
from eigensurf.engine.picture.arrows import along_curves
from eigensurf.engine.picture.composer import Composer
from eigensurf.engine.picture.labels import percent_text
from eigensurf.engine.picture.palette import LIGHT
from eigensurf.engine.picture.shading import colouring, column_areas
from eigensurf.engine.picture.shapes import Box, Curves, Image, Polygons, Text, shortened
from eigensurf.engine.picture.subject import Style, Subject
from support import course_web, dense_google, random_web, small_webs

STYLE = Style(940, 460, top_margin=44)
SVG = "{http://www.w3.org/2000/svg}"


def scene_of(web, alpha=0.85, positions=None, **fields):
    positions = layout(web) if positions is None else np.array(positions, float)
    subject = Subject(web, positions, pagerank(web, alpha).scores, alpha=alpha)
    return Composer().compose(replace(subject, **fields), STYLE)


def shapes(scene, kind):
    return [shape for shape in scene.shapes if isinstance(shape, kind)]


def paths(scene):
    arrows, controls = scene.arrows[0]
    points = along_curves(controls[:, None, :], np.linspace(0, 1, 41))
    return dict(zip(zip(arrows.sources, arrows.targets, strict=True), points, strict=True))


def test_area_is_score_on_one_scale_for_every_alpha():
    web = course_web()
    scenes = [scene_of(web, alpha) for alpha in (0, 0.5, 0.85)]
    ratios = np.concatenate([scene.radii**2 / scene.subject.scores for scene in scenes])
    assert ratios == pytest.approx(ratios[0], rel=1e-5)
    assert len({scene.camera for scene in scenes}) == 1


@pytest.mark.parametrize("rules", [Rules(), Rules(smoothing=0.05)])
def test_a_link_passes_on_its_share_of_the_google_matrix(rules):
    web = Network.from_links([("A", "B", 3), ("A", "C", 1), ("B", "C", 2), ("C", "A", 1)])
    scene = scene_of(web, rules=rules)
    arrows = scene.arrows[0][0]
    google = dense_google(web, smoothing=rules.smoothing)
    by_link = google - google.min(axis=1, keepdims=True)
    expected = scene.subject.scores[arrows.sources] * by_link[arrows.sources, arrows.targets]
    assert scene.passed_on(arrows) == pytest.approx(expected)
    assert np.array_equal(np.argsort(shapes(scene, Curves)[0].widths), np.argsort(expected))


@given(small_webs())
def test_arrows_run_from_rim_to_rim_and_all_is_in_view(web):
    scene = scene_of(web)
    drawn = paths(scene)
    assert set(drawn) == set(zip(web.sources, web.targets, strict=True))
    for (source, target), path in drawn.items():
        assert abs(path[0] - scene.centres[source]) == pytest.approx(scene.radii[source], abs=0.1)
        assert -0.1 < abs(path[-1] - scene.centres[target]) - scene.radii[target] < 2.1
    assert (np.abs(scene.centres.real - 470) + scene.radii <= 470).all()
    assert (scene.centres.imag - scene.radii >= 44).all()
    assert (scene.centres.imag + scene.radii <= scene.legend.top).all()


@pytest.mark.parametrize("seed", range(12))
def test_no_link_of_a_class_web_runs_over_a_foreign_disc(seed):
    scene = scene_of(random_web(8 + seed // 2, 14 + seed, seed))
    for ends, path in paths(scene).items():
        clear = np.abs(path[:, None] - scene.centres).min(axis=0) > scene.radii
        assert np.delete(clear, ends).all()


def test_a_link_bends_round_a_page_that_was_put_in_its_way():
    scene = scene_of(Network.from_links(["AC"], "ABC"), 0, [(0, 0), (6, 0), (12, 0)])
    assert np.abs(paths(scene)[0, 2] - scene.centres[1]).min() > scene.radii[1]


def test_two_way_links_and_self_links_are_apart():
    scene = scene_of(Network.from_links(["AB", "BA", "AA"]))
    drawn = paths(scene)
    for first, second in combinations(drawn.values(), 2):
        assert np.abs(first[:, None] - second).min() > 8
    assert abs(drawn[0, 0][20] - scene.centres[0]) > scene.radii[0] + 12
    assert len(shapes(scene, Polygons)[0].corners) == 3


def test_picking_finds_what_is_drawn():
    scene = scene_of(course_web())
    assert [scene.page_at(centre + 10) for centre in scene.centres] == list(range(12))
    assert scene.page_at(1 + 1j) is None
    assert scene.link_at(1 + 1j) is None
    for (source, target), path in paths(scene).items():
        assert scene.link_at(path[20]) == (source, target)
        ends = np.full(3, source), np.full(3, target)
        start, middle, end = scene.along_links(*ends, np.array([0, 0.5, 1]))
        assert (start, end) == pytest.approx(scene.centres[[source, target]], abs=1e-3)
        assert np.abs(path - middle).min() < 3


@pytest.mark.parametrize(("pages", "links"), [(14, 25), (90, 200), (2000, 6000)])
def test_labels_do_not_collide_and_name_the_top_page(pages, links):
    web = random_web(pages, links)
    web = web.with_pages(web.pages.with_columns(title=pl.format("The page called {}", "id")))
    scene = scene_of(web)
    boxes = shapes(scene, Box)
    assert len(boxes) >= 10
    for a, b in combinations(boxes, 2):
        apart, room = a.corner + a.size / 2 - b.corner - b.size / 2, (a.size + b.size) / 2
        assert abs(apart.real) >= room.real or abs(apart.imag) >= room.imag
    top = web.label(scene.subject.scores.argmax())
    assert top in [text.text.split(" · ")[0] for text in shapes(scene, Text)]


def test_a_drag_of_alpha_reuses_the_links_and_equals_a_fresh_picture(monkeypatch):
    web, composer = random_web(1500, 5000), Composer()
    subject = Subject(web, layout(web), pagerank(web).scores)
    first = composer.compose(subject, STYLE)
    moved = replace(subject, scores=pagerank(web, 0.3).scores)
    fresh = Composer().compose(moved, STYLE)
    monkeypatch.delattr(raster, "link_density")
    images = [shapes(scene, Image)[0].pixels for scene in (first, fresh)]
    assert np.array_equal(shapes(composer.compose(moved, STYLE), Image)[0].pixels, images[1])
    assert not np.array_equal(*images)


def test_zooming_in_on_a_large_web_brings_arrows():
    web = random_web(1500, 5000)
    whole = scene_of(web)
    assert not whole.arrows
    close = Composer().compose(whole.subject, STYLE, whole.camera.zoomed(8, 470 + 230j))
    assert 0 < len(close.rows) < 300
    arrows = close.arrows[0][0]
    links = set(zip(web.sources, web.targets, strict=True))
    among = {link for link in links if np.isin(link, close.rows).all()}
    assert set(zip(arrows.sources, arrows.targets, strict=True)) == among


@pytest.mark.parametrize("end", [70.5 + 10.5j, 10.5 + 45.5j, 50 + 40j, -4000 - 900j, 90 + 1e6j])
def test_a_rasterised_link_lies_on_its_line_inside_the_image(end):
    start = 10.5 + 10.5j
    graph = np.array([0, 0, 1]), np.array([0], np.int32), np.array([start, end], np.complex64)
    density = raster.link_density(*graph, np.ones(2, bool), 1, (50, 80), 1)
    y, x = np.nonzero(density)
    across = ((x + 0.5 + 1j * (y + 0.5) - start) / (end - start)).imag * abs(end - start)
    assert len(x) > 8
    assert np.abs(across).max() < 1.5


@pytest.mark.parametrize("radius", [0.4, 2, 11.3])
def test_a_rasterised_disc_has_its_area(radius):
    pixels = np.full((40, 40), 0xFF000000, np.uint32)
    disc = np.array([20.3 + 19.6j], np.complex64), np.array([radius], np.float32)
    plain = np.zeros(1, np.uint8)
    raster.draw_discs(pixels, *disc, plain, plain, ("#0000ff",), LIGHT, 1.0, False)
    assert (pixels & 0xFF).sum() / 255 == pytest.approx(np.pi * radius**2, rel=0.05)


def test_columns_colour_by_category_or_along_a_ramp():
    kinds = colouring(pl.Series("side", ["right", None, "left", "right"]), LIGHT)
    assert [text for _, text in kinds.key] == ["left", "right", "no value"]
    assert [kinds.colours[shade] for shade in kinds.shades[:3]] == [
        LIGHT.series[1],
        LIGHT.link,
        LIGHT.series[0],
    ]
    assert colouring(pl.Series("group", range(30)), LIGHT).key[-1][1] == "other"
    ramp = colouring(pl.Series("x", [2.0, float("nan"), 4.0]), LIGHT)
    assert [ramp.colours[k] for k in ramp.shades] == [LIGHT.page_low, LIGHT.link, LIGHT.page_high]
    assert column_areas(pl.Series([1, None, 5])) == pytest.approx([0.5, 0, 2.5])


@pytest.mark.parametrize(
    "values", [[True, False], [None, None], [["a"], []], [1.0, 1.0], [float("inf"), -1.0]]
)
def test_any_column_can_colour(values):
    scene = scene_of(Network.from_links(["AB"]), colour_by=pl.Series("odd", values))
    assert any(text.startswith("odd") for text in scene.legend.texts)


def test_short_texts():
    scores = (1, 0.1002, 0.0041, 2.7e-5, 0)
    assert list(map(percent_text, scores)) == ["100%", "10.0%", "0.41%", "0.0027%", "0%"]
    assert shortened("two\nlines\x00") == "two lines"
    assert shortened("http://www.example.org/a/very/long/path/page.html", 20) == (
        "example.o…/page.html"
    )


def svg_texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def test_svg_has_scores_marks_and_a_legend():
    web = course_web()
    svg = graph_svg(web, pagerank(web).scores, marked=[1, 5], marked_label="has Redwood")
    assert {*web.ids, "11.4%", "area = score", "has Redwood", "dangling"} <= set(svg_texts(svg))
    groups = ElementTree.fromstring(svg).iter(f"{SVG}g")
    assert [len(group) for group in groups if group.get("stroke") == LIGHT.hit] == [2, 1]


def test_a_handout_shows_weights_and_gives_no_score_away():
    web = Network.from_links([("A", "B", 2.5), ("B", "A", 1), ("B", "C", 7)])
    svg = graph_svg(web, mark_dangling=False)
    assert "dasharray" not in svg
    assert sorted(svg_texts(svg)) == ["1", "2.5", "7", "A", "B", "C"]
    discs = next(g for g in ElementTree.fromstring(svg) if g.get("stroke") == LIGHT.card)
    assert len({(disc.get("r"), disc.get("fill")) for disc in discs}) == 1


def test_users_text_stays_text_in_svg():
    web = Network.from_links([("<script>&amp;", 'a"\x01\ufffeb')], name="</title>\x02")
    assert {"<script>&amp;", 'a" b'} <= set(svg_texts(graph_svg(web)))


@pytest.mark.parametrize("pages", [0, 1, 5, 400])
def test_webs_without_links_are_drawn(pages):
    web = Network.from_links([], range(pages))
    assert bool(svg_texts(graph_svg(web))) == bool(pages)
    assert not svg_texts(graph_svg(web, width=160, height=90, legend=False, labels=False))


def test_a_large_svg_embeds_a_sound_png():
    web = random_web(1500, 5000)
    svg = graph_svg(web, pagerank(web).scores, width=300, height=200)
    png = base64.b64decode(svg.split("base64,")[1].split('"')[0])
    assert struct.unpack(">II", png[16:24]) == (600, 400)
    lines = np.frombuffer(zlib.decompress(png[41:-16]), np.uint8).reshape(400, -1)
    red, _, blue = lines[:, 1:].reshape(-1, 3).astype(int).T
    assert (blue - red > 80).sum() > 1000


def test_warming_up_compiles_the_kernels_that_a_large_picture_uses():
    warm_up()
    kernels = raster._draw_links, raster._draw_discs, raster._tint
    before = [len(kernel.compiled.signatures) for kernel in kernels]
    scene_of(random_web(1500, 5000))
    assert 0 not in before
    assert [len(kernel.compiled.signatures) for kernel in kernels] == before


def test_each_category_has_a_symbol_of_its_own_on_its_discs_and_in_the_legend():
    scene = scene_of(course_web(), colour_by=pl.Series("group", np.arange(12) % 8))

    def outlines(drawn):
        corners = [s.corners[0] for s in drawn if isinstance(s, Polygons)][-8:]
        centred = [points - points.mean() for points in corners]
        return [tuple(np.round(points / np.abs(points).max(), 3)) for points in centred]

    assert len(set(outlines(scene.shapes))) == 8
    assert outlines(scene.shapes) == outlines(scene.legend.shapes)


def test_a_lit_pair_of_links_that_does_not_exist_yet_is_drawn_apart():
    web = Network.from_links(["AB", "BC"])
    scene = scene_of(web, lit_links=np.array([[0, 2], [2, 0]]))
    there, back = along_curves(scene.arrows[-1][1], 0.5)
    assert abs(there - back) > 10


def test_a_small_web_may_be_stretched_to_fill_a_tall_picture():
    web = course_web()
    subject = Subject(web, layout(web), pagerank(web).scores)
    plain, tall = (
        Composer().compose(subject, Style(900, 620, most_stretch=most)) for most in (1, 1.8)
    )
    assert np.ptp(tall.centres.imag) > 1.25 * np.ptp(plain.centres.imag)
    assert (tall.radii > plain.radii).all()
    assert tall.camera.to_layout(tall.centres) == pytest.approx(subject.positions @ [1, 1j])
    assert [tall.page_at(centre) for centre in tall.centres] == list(range(web.size))


def test_a_web_without_links_marks_no_page_as_dangling():
    assert "dangling" not in scene_of(Network.from_links([], "ABC")).legend.texts
    assert "dangling" in scene_of(Network.from_links(["AB"])).legend.texts


def test_labels_stand_still_for_a_tiny_change_and_follow_anything_else():
    web = random_web(1500, 5000)
    subject, composer = Subject(web, layout(web), pagerank(web).scores), Composer()
    camera = composer.compose(subject, STYLE).camera

    def boxes(alpha, camera=camera):
        shown = replace(subject, scores=pagerank(web, alpha).scores)
        return shapes(composer.compose(shown, STYLE, camera), Box)

    first = boxes(0.85)
    assert first and boxes(0.8501) == first
    assert not set(boxes(0.85, camera.panned(7))) & set(first)
    assert boxes(0.3) != first
