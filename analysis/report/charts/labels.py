"""Place labels by rule: each goes to the nearest spot that covers no line, point or label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox
from scipy.spatial import KDTree

from analysis.report.colours import readable

DISTANCES = (5, 12, 20, 32, 46, 64, 86, 112, 150)
"""In points, from the anchor to the label's nearest edge."""
ANGLES = np.radians(np.arange(0, 360, 22.5))
NEEDS_A_LEADER = 10
PAD = 1.5
NEAR_A_LINE, AGAINST_THE_FRAME, BESIDE_A_POINT = 5, 10, 900
OVER_A_LABEL, OVER_A_POINT, ACROSS_A_LABEL, OVER_A_LINE = 1e4, 2e3, 300, 400


@dataclass(frozen=True)
class Label:
    text: str
    anchors: Sequence[tuple[float, float]]
    """Where it may point, in data units, best first: a point, or several along a line."""
    colour: str
    bold: bool = False
    area: bool = False
    """It names a region, so it sits on an anchor and points at nothing."""
    leader: bool = False
    """It names one of several lines that run close together, so it always points."""


def place(ax: Axes, labels: Sequence[Label]) -> None:
    """Write the labels on a chart whose lines and limits are final."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    dpi, figure.dpi = figure.dpi, 72  # so that display units are points
    try:
        _place(ax, labels)
    finally:
        figure.dpi = dpi


def _place(ax: Axes, labels: Sequence[Label]) -> None:
    frame = ax.get_window_extent().padded(-2 * PAD)
    lines, points = _ink(ax)
    taken = [text.get_window_extent().padded(PAD).extents for text in ax.texts]
    leaders = np.empty((0, 2))
    for label in (each for each in labels if len(each.anchors)):
        weight = "bold" if label.bold else "normal"
        text = ax.annotate(
            label.text,
            (0, 0),
            annotation_clip=False,
            color=readable(label.colour),
            weight=weight,
            size=8.5,
            parse_math=False,
        )
        text.set(in_layout=False, ha="center", va="center", multialignment="left", linespacing=1.05)
        half = np.array(text.get_window_extent().size) / 2 + PAD
        anchors = ax.transData.transform(np.array(label.anchors, dtype=float))
        start, end, centre, cost = _spots(label, anchors, half, frame)
        boxes = np.hstack([centre - half, centre + half])
        cost += OVER_A_LINE * np.log1p(_covered(boxes, lines))
        cost += NEAR_A_LINE * np.log1p(_covered(boxes + [-8, -8, 8, 8], lines))
        cost += OVER_A_POINT * _covered(boxes + [-3, -3, 3, 3], points)
        cost += ACROSS_A_LABEL * (_covered(boxes, leaders) > 0)
        paths = np.linspace(start, end, 24, axis=1)
        for other in taken:
            cost += OVER_A_LABEL * ((boxes[:, :2] < other[2:]) & (boxes[:, 2:] > other[:2])).all(1)
            cost += ACROSS_A_LABEL * np.all((paths > other[:2]) & (paths < other[2:]), axis=2).any(
                1
            )
        if not label.area:
            cost += _mistaken(boxes, paths, points[np.hypot(*(points - anchors[0]).T) > 1])
        if len(leaders):
            cost += ACROSS_A_LABEL * (_nearest(paths[:, 3:], leaders) < 2)
        best = int(cost.round(6).argmin())
        to_data = ax.transData.inverted().transform
        text.set_position(tuple(to_data(centre[best])))
        text.xy = tuple(to_data(start[best]))
        taken.append(boxes[best])
        if np.hypot(*(end[best] - start[best])) > NEEDS_A_LEADER:
            ends = to_data(np.array([start[best], end[best]])).T
            ax.plot(*ends, color=label.colour, lw=0.5, scalex=False, scaley=False, zorder=2.5)
            leaders = np.vstack([leaders, paths[best]])


def _spots(
    label: Label, anchors: np.ndarray, half: np.ndarray, frame: Bbox
) -> tuple[np.ndarray, ...]:
    """For each candidate: its anchor, the label's near edge, its centre and a cost for distance."""
    grid = np.meshgrid(np.arange(len(anchors)), DISTANCES, ANGLES)
    which, reach, angle = (each.ravel() for each in grid)
    direction = np.column_stack([np.cos(angle), np.sin(angle)])
    start = anchors[which]
    if label.area:
        centre = (start + (reach[:, None] - DISTANCES[0]) * direction).clip(
            frame.min + half, frame.max - half
        )
        return centre, centre, centre, reach + 2.0 * which
    centre = (
        start + reach[:, None] * direction + half * direction / np.abs(direction).max(1)[:, None]
    )
    wanted, centre = centre, centre.clip(frame.min + half, frame.max - half)
    end = start.clip(centre - half, centre + half)
    distance = np.hypot(*(end - start).T)
    pushed = AGAINST_THE_FRAME * (centre != wanted).any(axis=1)
    too_near = distance < (NEEDS_A_LEADER + 1 if label.leader else DISTANCES[0] - 1)
    return start, end, centre, distance + 2.0 * which + OVER_A_POINT * too_near + pushed


def _mistaken(boxes: np.ndarray, paths: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The cost of seeming to name another point: by standing beside it, or by pointing over it."""
    if not len(others):
        return np.zeros(len(boxes))
    edges = others.clip(boxes[:, None, :2], boxes[:, None, 2:])
    away = np.linalg.norm(others - edges, axis=2).min(axis=1)
    own = np.linalg.norm(paths[:, -1] - paths[:, 0], axis=1)
    is_beside = away < np.where(own > NEEDS_A_LEADER, NEEDS_A_LEADER, 2 * own)
    return BESIDE_A_POINT * is_beside + ACROSS_A_LABEL * (_nearest(paths[:, 4:], others) < 3)


def _nearest(paths: np.ndarray, points: np.ndarray) -> np.ndarray:
    """How close each path comes to any of the points."""
    return KDTree(points).query(paths)[0].min(axis=1)


def _covered(boxes: np.ndarray, points: np.ndarray) -> np.ndarray:
    x, y = points.T
    left, low, right, high = boxes.T[..., None]
    return ((x > left) & (x < right) & (y > low) & (y < high)).sum(axis=1)


def _ink(ax: Axes) -> tuple[np.ndarray, np.ndarray]:
    """Points every so often along each line, and the markers."""
    along, marks = [np.empty((0, 2))], [np.empty((0, 2))]
    frame: Bbox = ax.get_window_extent().padded(20)
    for line in ax.lines:
        xy = line.get_transform().transform(np.asarray(line.get_path().vertices))
        xy = xy[np.isfinite(xy).all(axis=1)]  # a line may have gaps
        if line.get_marker() != "None":
            marks.append(xy)
        if line.get_linestyle() != "None" and len(xy) > 1:
            length = np.concatenate([[0], np.hypot(*np.diff(xy, axis=0).T).cumsum()])
            at = np.arange(0, length[-1], max(4.0, length[-1] / 1e5))
            along.append(np.column_stack([np.interp(at, length, each) for each in xy.T]))
    ink = np.vstack(along)
    return ink[((ink > frame.min) & (ink < frame.max)).all(axis=1)], np.vstack(marks)
