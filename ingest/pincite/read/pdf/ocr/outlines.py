"""The detector marks the core of each line of text. Each patch that it is sure of is grown to the line's full size."""

import cv2
import numpy as np

_WARM, _SURE = 0.3, 0.5
_THINNEST_CORE, _BLUR = 3, 0.5
"""In the detector's pixels."""
_GROWTH = 1.6
"""The margin that the detector was trained to leave out, in the core's area over its perimeter."""


def heat_to_lines(heat: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The four corners of each line, clockwise from the top left, in an image of this width and height."""
    cores = cv2.dilate((heat > _WARM).astype(np.uint8), np.ones((2, 2), np.uint8))
    found = []
    for contour in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (width, height), angle = cv2.minAreaRect(contour)
        is_hole = cv2.contourArea(contour, oriented=True) > 0
        if min(width, height) >= _THINNEST_CORE and not is_hole and _mean_within(heat, contour) >= _SURE:
            margins = _GROWTH * width * height / (width + height) + _BLUR
            found.append(_from_top_left(cv2.boxPoints((centre, (width + margins, height + margins), angle))))
    lines = np.array(found, np.float64).reshape(-1, 4, 2) * size / heat.shape[::-1]
    lines = lines.round().clip(0, np.subtract(size, 1))
    return lines[(np.linalg.norm(lines[:, [1, 3]] - lines[:, :1], axis=2) > _THINNEST_CORE).all(axis=1)]


def _mean_within(heat: np.ndarray, contour: np.ndarray) -> float:
    """Not within its rectangle, of which a line that sags fills too little."""
    left, top, width, height = cv2.boundingRect(contour)
    mask = cv2.fillPoly(np.zeros((height, width), np.uint8), [contour], [1], offset=(-left, -top))
    return cv2.mean(heat[top : top + height, left : left + width], mask)[0]


def _from_top_left(corners: np.ndarray) -> np.ndarray:
    """The top edge is the one that points most to the right."""
    edges = np.roll(corners, -1, axis=0) - corners
    return np.roll(corners, -int((edges[:, 0] / np.linalg.norm(edges, axis=1)).argmax()), axis=0)
