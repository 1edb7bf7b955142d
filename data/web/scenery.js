/** @import { Pen, Picture } from "./paint.js" */
/** @import { GameMap, Point, Rectangle } from "./types.js" */
import { ACCENT, at, circle, disc, label, noise, stroke } from "./paint.js";

/** @type {Record<string, string | undefined>} */
const SURFACE_COLOURS = {
  tarmac: "#343943", dirt: "#7a5a3c", grass: "#33502f", sand: "#a3804f", mud: "#47362a", ice: "#8fb9cc",
};
const VOID = "#0d1016";
const ROAD_TARMAC = "#272b33";
const ROOF_COLOURS = ["#6d7480", "#7c6f66", "#5f7078", "#80756a"];
const GRAIN_M = 48;
const GRAIN_PX = 384;
/** Below this many pixels a metre, fine markings are left out. */
const DETAIL_SCALE = 1.5;
const MOST_TILES_OUT = 4;
/** Long lines are cut up, so that only the pieces on screen are stroked. */
const PIECE_POINTS = 24;

/** @typedef {{path: Path2D, box: Rectangle}} Shape */

/** A map, turned once into shapes that are quick to draw. */
export class Scenery {
  /** @type {CanvasPattern | undefined} */
  static #grain;

  /** @param {GameMap} map */
  constructor(map) {
    this.map = map;
    this.roads = map.roads.map((road) => {
      /** @param {Point[]} line */
      const closed = (line) => (road.loop ? [...line, line[0]] : line);
      const rights = piecesOf(closed(road.right));
      return {
        surface: road.surface,
        slabs: piecesOf(closed(road.left)).map((left, i) =>
          shapeOf([...left, ...[...rights[i]].reverse()], true),
        ),
        centre: linesOf(closed(road.centre)),
      };
    });
    this.surfaces = map.surfaces.map((area) => ({ ...area, ...shapeOf(area.polygon, true) }));
    this.obstacles = map.obstacles.map((obstacle) => shapeOf(obstacle.polygon, true));
    this.walls = map.walls.flatMap(linesOf);
    if (map.bounds) {
      const [left, bottom, right, top] = map.bounds;
      this.fence = shapeOf([[left, bottom], [right, bottom], [right, top], [left, top]], true);
    }
  }

  /**
   * @param {Rectangle} area
   * @returns {Point[]} the shift of each repetition of the map that reaches into `area`
   */
  shiftsIn(area) {
    const { repeat, extent } = this.map;
    if (!repeat) return [[0, 0]];
    const [columns, rows] = [0, 1].map((axis) => {
      const middle = Math.round((area[axis] + area[axis + 2]) / 2 / repeat[axis]);
      return Array.from({ length: 2 * MOST_TILES_OUT + 1 }, (_, i) => middle + i - MOST_TILES_OUT)
        .map((tile) => tile * repeat[axis])
        .filter((shift) => shift + extent[axis] - repeat[axis] / 4 < area[axis + 2])
        .filter((shift) => shift + extent[axis + 2] + repeat[axis] / 4 > area[axis]);
    });
    return columns.flatMap((x) => rows.map((y) => /** @type {Point} */ ([x, y])));
  }

  /** @param {Picture} picture */
  drawGround(picture) {
    const { pen, camera } = picture;
    const ground = SURFACE_COLOURS[this.#groundShown] ?? VOID;
    pen.fillStyle = this.fence ? VOID : ground;
    pen.fillRect(0, 0, camera.width, camera.height);
    this.#inEachTile(picture, (seen) => {
      if (this.fence) fill(pen, this.fence.path, ground);
      drawSurfaces(pen, this.surfaces.filter((area) => area.under_roads && seen(area)));
      for (const road of this.roads) {
        for (const { path } of road.slabs.filter(seen)) stroke(pen, "#00000022", 3, { path });
      }
    });
    this.#inEachTile(picture, (seen) => {
      for (const road of this.roads) {
        const colour = road.surface === "tarmac" ? ROAD_TARMAC : SURFACE_COLOURS[road.surface];
        for (const { path } of road.slabs.filter(seen)) {
          fill(pen, path, colour ?? VOID);
          stroke(pen, colour ?? VOID, 1 / camera.scale, { path });
        }
      }
    });
    this.#inEachTile(picture, (seen) => {
      if (camera.scale > DETAIL_SCALE) this.#drawMarkings(pen, seen);
      drawSurfaces(pen, this.surfaces.filter((area) => !area.under_roads && seen(area)));
      if (this.map.finish) drawFinish(pen, this.map.finish);
    });
    if (camera.scale > DETAIL_SCALE) Scenery.#drawGrain(picture);
    this.#drawPlaces(picture);
  }

  /** Walls and obstacles, which stand above tyre marks. @param {Picture} picture */
  drawSolids(picture) {
    const { pen, camera } = picture;
    const pixel = 1 / camera.scale;
    this.#inEachTile(picture, (seen) => {
      const obstacles = this.obstacles.filter(seen);
      const walls = this.walls.filter(seen);
      pen.save();
      pen.translate(0.9, -1.1);
      for (const { path } of obstacles) fill(pen, path, "#00000059");
      pen.translate(-0.6, 0.7);
      for (const { path } of walls) stroke(pen, "#00000059", 0.9, { path });
      pen.restore();
      for (const obstacle of obstacles) drawObstacle(pen, obstacle, camera.scale);
      for (const { path } of walls) {
        stroke(pen, "#e6e8ee", Math.max(0.6, pixel), { path });
        if (camera.scale > DETAIL_SCALE) stroke(pen, "#d93a32", 0.6, { path, dash: [3, 3] });
      }
      if (this.fence) {
        const { path } = this.fence;
        stroke(pen, "#15171c", Math.max(0.9, 2 * pixel), { path });
        stroke(pen, ACCENT, Math.max(0.6, pixel), { path, dash: [2.5, 2.5] });
      }
    });
  }

  /** Cars never leave a walled circuit, so the land round one is shown as grass. */
  get #groundShown() {
    const isWalledIn = this.map.finish && this.map.walls.length > 0 && !this.map.bounds;
    return isWalledIn && this.map.ground === "tarmac" ? "grass" : this.map.ground;
  }

  /** @param {Picture} picture @param {(seen: (shape: Shape) => boolean) => void} draw */
  #inEachTile(picture, draw) {
    const margin = 4;
    const [left, bottom, right, top] = picture.camera.area;
    for (const [x, y] of this.shiftsIn(picture.camera.area)) {
      /** @param {Shape} shape */
      const seen = ({ box }) =>
        box[0] + x < right + margin && box[2] + x > left - margin &&
        box[1] + y < top + margin && box[3] + y > bottom - margin;
      at(picture, { x, y }, () => draw(seen));
    }
  }

  /** @param {Pen} pen @param {(shape: Shape) => boolean} seen */
  #drawMarkings(pen, seen) {
    for (const road of this.roads) {
      for (const { path } of road.centre.filter(seen)) {
        if (road.surface === "tarmac") stroke(pen, "#ffffff38", 0.22, { path, dash: [3, 5] });
        else stroke(pen, "#00000014", 2.4, { path });
      }
    }
  }

  /** @param {Picture} picture */
  #drawPlaces(picture) {
    for (const [dx, dy] of this.shiftsIn(picture.camera.area)) {
      for (const { name, stop, radius, offers } of this.map.stations) {
        drawZone(picture, [stop[0] + dx, stop[1] + dy], radius, "#2ee6c5", name, offers.join(" · "));
      }
    }
    const goal = this.map.destination;
    if (goal) drawZone(picture, goal.at, goal.radius, ACCENT, "Destination", "");
  }

  /** @param {Picture} picture */
  static #drawGrain(picture) {
    const { pen, camera } = picture;
    const grain = (Scenery.#grain ??= makeGrain(pen));
    const [x, y] = [camera.x, camera.y].map((value) => Math.round(value / GRAIN_M) * GRAIN_M);
    const [left, bottom, right, top] = camera.area;
    at(picture, { x, y }, () => {
      pen.fillStyle = grain;
      pen.fillRect(left - x, bottom - y, right - left, top - bottom);
    });
  }
}

/** @param {Point[]} line @returns {Point[][]} neighbouring pieces share a point */
function piecesOf(line) {
  const count = Math.ceil((line.length - 1) / PIECE_POINTS);
  return Array.from({ length: count }, (_, i) =>
    line.slice(i * PIECE_POINTS, (i + 1) * PIECE_POINTS + 1),
  );
}

/** @param {Point[]} line */
function linesOf(line) {
  return piecesOf(line).map((piece) => shapeOf(piece, false));
}

/** @param {Point[]} points @param {boolean} closed @returns {Shape} */
function shapeOf(points, closed) {
  const path = new Path2D();
  /** @type {Rectangle} */
  let box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    path.lineTo(x, y);
    box = [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y)];
  }
  if (closed) path.closePath();
  return { path, box };
}

/** @param {Pen} pen @param {Path2D} path @param {string} colour */
function fill(pen, path, colour) {
  pen.fillStyle = colour;
  pen.fill(path);
}

/** @param {Pen} pen @param {{path: Path2D, surface: string}[]} areas */
function drawSurfaces(pen, areas) {
  for (const { path, surface } of areas) {
    const colour = SURFACE_COLOURS[surface] ?? VOID;
    fill(pen, path, colour);
    stroke(pen, `${colour}66`, 1.6, { path });
  }
}

/** @param {Pen} pen @param {Shape} obstacle @param {number} scale */
function drawObstacle(pen, { path, box }, scale) {
  fill(pen, path, ROOF_COLOURS[Math.floor(noise(box[0], box[1]) * ROOF_COLOURS.length)]);
  if (scale < DETAIL_SCALE) return;
  pen.save();
  pen.clip(path);
  stroke(pen, "#00000030", 2, { path });
  stroke(pen, "#ffffff40", 1.1, { path });
  pen.restore();
  stroke(pen, "#14161b", 0.18, { path });
}

/** @param {Pen} pen @param {[Point, Point]} line */
function drawFinish(pen, [from, to]) {
  const width = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const squares = Math.ceil(width);
  const side = width / squares;
  pen.save();
  pen.translate(...from);
  pen.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]));
  for (let i = 0; i < squares; i++) {
    for (const row of [0, 1, 2]) {
      pen.fillStyle = (i + row) % 2 ? "#14161b" : "#e6e8ee";
      pen.fillRect(i * side, (row - 1.5) * side, side, side);
    }
  }
  pen.restore();
}

/** @param {Picture} picture @param {Point} centre @param {number} radius @param {string} colour
 * @param {string} title @param {string} detail */
function drawZone(picture, centre, radius, colour, title, detail) {
  const { pen, camera } = picture;
  const [x, y] = centre;
  if (!camera.sees(x, y, radius)) return;
  at(picture, { x, y }, () => {
    disc(pen, 0, 0, radius, `${colour}26`);
    circle(pen, 0, 0, radius);
    stroke(pen, colour, 2 / camera.scale, { dash: [2, 1.5] });
  });
  if (camera.scale < 0.5) return;
  label(picture, title, centre, { colour, rise: 8, size: 14 });
  label(picture, detail, centre, { rise: -8, size: 11 });
}

/** Specks and stains that give the ground a texture, and the eye a sense of speed.
 * @param {Pen} forPen */
function makeGrain(forPen) {
  const tile = new OffscreenCanvas(GRAIN_PX, GRAIN_PX);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
  for (let i = 0; i < 5000; i++) {
    const isStain = i < 90;
    const radius = isStain ? 8 + 26 * noise(i, 3) : 0.4 + 0.8 * noise(i, 3);
    const [x, y] = [1, 2].map((axis) => noise(i, axis) * GRAIN_PX);
    pen.globalAlpha = isStain ? 0.014 : 0.07;
    pen.fillStyle = i % 2 ? "#fff" : "#000";
    pen.beginPath();
    for (const dx of [-GRAIN_PX, 0, GRAIN_PX]) {
      for (const dy of [-GRAIN_PX, 0, GRAIN_PX]) {
        pen.roundRect(x + dx - radius, y + dy - radius, 2 * radius, 2 * radius, radius);
      }
    }
    pen.fill();
  }
  const pattern = /** @type {CanvasPattern} */ (forPen.createPattern(tile, "repeat"));
  pattern.setTransform(new DOMMatrix().scale(GRAIN_M / GRAIN_PX));
  return pattern;
}
