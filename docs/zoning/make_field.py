"""Writes the made-up field of docs/zoning.md into the current folder."""

import math
import random
from collections.abc import Callable
from pathlib import Path

WEST, SOUTH = 500_000, 4_650_000
WIDTH, HEIGHT = 1000, 500  # Metres.
# For each soil: t/ha in a wet and a dry year, and conductivity in mS/m.
SOILS = [(5.6, 3.4, 14.0), (6.4, 7.3, 44.0), (8.1, 6.0, 24.0), (9.4, 8.3, 33.0)]

Layer = Callable[[float, float], float]
generator = random.Random(1)


def noise(spread: float) -> float:
    """From random() alone, which every Python draws alike."""
    return spread * (sum(generator.random() for _ in range(12)) - 6)


def is_in_field(x: float, y: float) -> bool:
    return 20 + 0.15 * y < x < 985 and 15 + 0.03 * x < y < 465 + 20 * math.sin(x / 140)


def soil(x: float, y: float) -> tuple[float, float, float]:
    lie = x / 260 + 0.55 * math.sin(y / 75 + x / 170) + 0.45 * math.sin(x / 90 - y / 130)
    return SOILS[(0, 2, 3, 1)[min(max(int(lie + noise(0.13)), 0), 3)]]


def wet_year(x: float, y: float) -> float:
    return soil(x, y)[0] + noise(0.45)


def write_grid(name: str, layer: Layer, cell: int) -> None:
    lines = [f"ncols {WIDTH // cell}", f"nrows {HEIGHT // cell}", f"xllcorner {WEST}", f"yllcorner {SOUTH}"]
    lines += [f"cellsize {cell}", "NODATA_value -9999"]
    for y in range(HEIGHT - cell // 2, 0, -cell):
        across = range(cell // 2, WIDTH, cell)
        lines.append(" ".join(f"{layer(x, y):.2f}" if is_in_field(x, y) else "-9999" for x in across))
    Path(f"{name}.asc").write_text("\n".join(lines) + "\n")
    Path(f"{name}.prj").write_text("Projection UTM\nZone 15\nDatum WGS84\nUnits METERS\n")


def write_points() -> None:
    """A harvester that slows down reports a yield that cannot be."""
    places = [(x, y) for y in range(0, HEIGHT, 12) for x in range(0, WIDTH, 8) if is_in_field(x, y)]
    lines = ["X,Y,Yield"]
    for index, (x, y) in enumerate(places):
        lines.append(f"{WEST + x},{SOUTH + y},{wet_year(x, y) * (40 if index % 1500 == 700 else 1):.2f}")
    Path("monitor.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write_grid("wet", wet_year, 5)
    write_grid("dry", lambda x, y: soil(x, y)[1] + noise(0.45), 5)
    write_grid("soil", lambda x, y: soil(x, y)[2] + noise(3), 10)
    write_grid("wet2", lambda x, y: wet_year(x, y) + 0.2, 5)
    write_points()
