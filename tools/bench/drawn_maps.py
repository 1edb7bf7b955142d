"""Random content in every format. `size` is 1 for a usual file, and 10 for ten times as much."""

import json
import math
import random
from typing import Any

Point = tuple[float, float]


def loop_points(size: int, step_m: float) -> list[Point]:
    """A winding loop of about 5 km for each `size`, whose bends are alike at any size."""
    dice = random.Random(size)
    radius = 700.0 * size
    waves = [(dice.randint(3, 6) * size, 90, dice.random()),
             (dice.randint(11, 17) * size, 22, dice.random())]
    count = int(math.tau * radius / step_m)
    points = []
    for angle in (math.tau * i / count for i in range(count)):
        reach = radius + sum(depth * math.sin(n * angle + phase) for n, depth, phase in waves)
        points.append((round(reach * math.cos(angle), 3), round(reach * math.sin(angle), 3)))
    return points


def circuit_csv(size: int) -> str:
    rows = (f"{x},{y},{6 + math.sin(i / 40):.3f},6.5\n"
            for i, (x, y) in enumerate(loop_points(size, 5)))
    return "# x_m,y_m,w_tr_right_m,w_tr_left_m\n" + "".join(rows)


def race_line_csv(size: int) -> str:
    rows = (f"{2 * i};{x};{y};0.0;0.0;30.0;0.0\n" for i, (x, y) in enumerate(loop_points(size, 2)))
    return "# s_m; x_m; y_m; psi_rad; kappa_radpm; vx_mps; ax_mps2\n" + "".join(rows)


def town(size: int) -> dict[str, Any]:
    """Streets round 64 blocks for each `size`, with four buildings on each block."""
    dice = random.Random(size)
    blocks = round(8 * math.sqrt(size))
    paths = {}
    for i in range(blocks + 1):
        street = [[100 * j, 100 * i + round(dice.uniform(-2, 2), 2)] for j in range(blocks + 1)]
        paths[f"street {i}"] = {"waypoints": street}
        paths[f"avenue {i}"] = {"waypoints": [point[::-1] for point in street]}
    corners = [100 * i + inset for i in range(blocks) for inset in (16, 54)]
    obstacles = [{"polygon": [[x + dx + dice.randint(0, 6), y + dy + dice.randint(0, 6)]
                              for dx, dy in ((0, 0), (24, 0), (24, 24), (0, 24))]}
                 for x in corners for y in corners]
    far = 100 * blocks + 30
    return {"format": 1, "bounds": [-30, -30, far, far], "ground": "grass", "paths": paths,
            "obstacles": obstacles}


def town_json(size: int) -> str:
    return json.dumps(town(size), indent=1)


def town_tiled(size: int) -> str:
    drawn = town(size)
    shapes = [("path", "polyline", path["waypoints"]) for path in drawn["paths"].values()]
    shapes += [("obstacle", "polygon", obstacle["polygon"]) for obstacle in drawn["obstacles"]]
    objects = [{"id": i, "name": "", "type": kind, "x": 0, "y": 0, "rotation": 0, "visible": True,
                shape: [{"x": x, "y": -y} for x, y in points]}
               for i, (kind, shape, points) in enumerate(shapes)]
    tiles = {"type": "tilelayer", "data": [1] * 10_000 * size}
    return json.dumps({"orientation": "orthogonal",
                       "layers": [tiles, {"type": "objectgroup", "objects": objects}]})


def cell_rows(side: int, free: str, blocked: str) -> list[str]:
    """Blocks of 4 x 4 cells, of which a fifth are solid. The edges are free."""
    dice = random.Random(side)
    count = side // 4
    rows = ["".join(4 * (blocked if 0 < x < count - 1 and 0 < y < count - 1 and dice.random() < 0.2
                         else free) for x in range(count)) for y in range(count)]
    return [row for row in rows for _ in range(4)]


def moving_ai(size: int) -> str:
    rows = cell_rows(round(512 * math.sqrt(size)), ".", "@")
    return f"type octile\nheight {len(rows)}\nwidth {len(rows)}\nmap\n" + "\n".join(rows) + "\n"


def trails(size: int) -> str:
    rows = cell_rows(round(24 * math.sqrt(size)), " ", "#")
    rows[1], rows[-2] = " 1" + rows[1][2:], rows[-2][:-2] + "2 "
    walled = ["#" * (len(rows) + 2), *(f"#{row}#" for row in rows), "#" * (len(rows) + 2)]
    return f"{len(walled)} {len(walled)}\n" + "\n".join(walled) + "\n"


def catalogue(shipped: dict[str, Any], size: int) -> str:
    """Each entry `size` times, with each chassis a little unlike its copies."""
    grown = dict(shipped)
    for kind in ("chassis", "tyres", "weapons", "drivers"):
        grown[kind] = {f"{name}{copy or ''}": dict(entry)
                       for copy in range(size) for name, entry in shipped[kind].items()}
    for i, chassis in enumerate(grown["chassis"].values()):
        chassis["width_m"] += i / 1000
    return json.dumps(grown)


def queries(count: int, ends: list[list[float]]) -> str:
    dice = random.Random(count)
    return "".join(json.dumps(dict(zip(("from", "to"), dice.sample(ends, 2)))) + "\n"
                   for _ in range(count))
