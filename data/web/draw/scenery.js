/** @import { GameMap, Point, Rectangle } from "wreckon/protocol" */

const MOST_TILES_OUT = 4;
/** Long lines are cut up, so that only the pieces on screen are stroked. */
const PIECE_POINTS = 24;

/** @typedef {{points: Point[], path: Path2D, box: Rectangle}} Shape */

/** A map, turned once into shapes that are quick to draw. */
export class Scenery {
  /** @param {GameMap} map */
  constructor(map) {
    this.map = map;
    this.roads = map.roads.map((road) => {
      const [left, centre, right] = [road.left, road.centre, road.right].map((line) =>
        piecesOf(road.loop ? [...line, line[0]] : line),
      );
      return {
        surface: road.surface,
        slabs: left.map((piece, i) => outlineOf([...piece, ...[...right[i]].reverse()])),
        edges: [...left, ...right].map(lineOf),
        centre: centre.map(lineOf),
      };
    });
    this.surfaces = map.surfaces.map((area) => ({ ...area, ...outlineOf(area.polygon) }));
    this.obstacles = map.obstacles.map((obstacle) => outlineOf(obstacle.polygon));
    this.zones = map.zones.map((zone) => ({ ...zone, ...outlineOf(zone.polygon) }));
    this.walls = map.walls.flatMap(piecesOf).map(lineOf);
    if (map.bounds) {
      const [left, bottom, right, top] = map.bounds;
      this.fence = outlineOf([
        [left, bottom],
        [right, bottom],
        [right, top],
        [left, top],
      ]);
    }
  }

  /**
   * @param {Rectangle} area
   * @returns {Point[]} the shift of each repetition of the map that may reach into `area`
   */
  shiftsIn(area) {
    const { repeat, extent } = this.map;
    if (!repeat) return [[0, 0]];
    const [columns, rows] = [0, 1].map((axis) => {
      const [low, high, tile] = [area[axis], area[axis + 2], repeat[axis]];
      const middle = Math.round(((low + high) / 2 - extent[axis]) / tile);
      const overhang = tile / 2;
      return Array.from(
        { length: 2 * MOST_TILES_OUT + 1 },
        (_, i) => (middle + i - MOST_TILES_OUT) * tile,
      )
        .filter((shift) => shift + extent[axis] - overhang < high)
        .filter((shift) => shift + extent[axis + 2] + overhang > low);
    });
    return columns.flatMap((x) => rows.map((y) => /** @type {Point} */ ([x, y])));
  }
}

/** @param {Rectangle} a @param {Rectangle} b */
export const overlap = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];

/** @param {Point[]} line @returns {Point[][]} neighbouring pieces share a point */
function piecesOf(line) {
  const count = Math.ceil((line.length - 1) / PIECE_POINTS);
  return Array.from({ length: count }, (_, i) =>
    line.slice(i * PIECE_POINTS, (i + 1) * PIECE_POINTS + 1),
  );
}

/** @param {Point[]} points */
function boxOf(points) {
  /** @type {Rectangle} */
  let box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    box = [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y)];
  }
  return box;
}

/** @param {Point[]} points @returns {Shape} */
function lineOf(points) {
  const path = new Path2D();
  for (const point of points) path.lineTo(...point);
  return { points, path, box: boxOf(points) };
}

/** @param {Point[]} polygon */
function outlineOf(polygon) {
  const shape = lineOf([...polygon, polygon[0]]);
  shape.path.closePath();
  return shape;
}
