"""Meshes and aerofoils, and the files that other programs make of them."""
import itertools

import numpy as np


def sphere(splits):
    """Of diameter 1: an octahedron whose faces are each cut in four, so many times."""
    faces = np.array([np.diag(signs) for signs in itertools.product((1.0, -1.0), repeat=3)])
    for _ in range(splits):
        middles = faces + np.roll(faces, -1, 1)
        middles /= np.linalg.norm(middles, axis=-1, keepdims=True)
        corners = np.stack([faces, middles, np.roll(middles, 1, 1)], 2).reshape(-1, 3, 3)
        faces = np.concatenate([corners, middles])
    return faces / 2


def box(size, centre=(0, 0, 0)):
    halves = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]])
    faces = [np.insert(halves, axis, end, -1) for axis in range(3) for end in (0, 1)]
    return (np.concatenate(faces) - 0.5) * size + centre


def wheel(radius, width, centre, sides=48, turn=2 * np.pi):
    """About y. With less than a whole turn it is just that much of the tread, as a thin arch."""
    angles = np.linspace(0, turn, sides + 1)
    rim = radius * np.stack([np.cos(angles), 0 * angles, np.sin(angles)], -1).round(12)
    half = np.array([0, width / 2, 0])
    a, b = rim[:-1], rim[1:]
    faces = [(a - half, b - half, b + half), (a - half, b + half, a + half)]
    if turn == 2 * np.pi:
        faces += [(a + end, b + end, 0 * a + end) for end in (half, -half)]
    return np.concatenate([np.stack(face, 1) for face in faces]) + centre


def binary_stl(faces, header=b"binary"):
    records = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("", "<u2")])
    records["corners"] = faces
    return header.ljust(80) + len(faces).to_bytes(4, "little") + records.tobytes()


def ascii_stl(faces, name="part"):
    facet = " facet normal 0 0 0\n  outer loop\n" + "   vertex %.15g %.15g %.15g\n" * 3
    facets = "".join(facet % tuple(face.flat) + "  endloop\n endfacet\n" for face in faces)
    return f"solid {name}\n{facets}endsolid {name}\n"


def naca(points, thickness=0.12, camber=0.04, closed=True):
    """The upper surface and the lower one, each from the nose."""
    x = (1 - np.cos(np.linspace(0, np.pi, points))) / 2
    half = 5 * thickness * (0.2969 * x**0.5 - 0.126 * x - 0.3516 * x**2 + 0.2843 * x**3 -
                            (0.1036 if closed else 0.1015) * x**4)
    return [np.stack([x, 4 * camber * x * (1 - x) + sign * half], 1) for sign in (1, -1)]


def lines(points, form=" %.7f  %.7f\n"):
    return "".join(form % tuple(point) for point in points)


def selig(surfaces, *form):
    return "NACA 4512\n" + lines([*surfaces[0][::-1], *surfaces[1][1:]], *form)


def lednicer(surfaces):
    return (f"NACA 4512\n {len(surfaces[0])}.  {len(surfaces[1])}.\n\n" +
            "\n".join(map(lines, surfaces)))
