// Draws a map.
/** @import { Pen, View } from "./paint.js" */
/** @import { Scenery, Shape } from "./scenery.js" */
/** @import { GameMap, Point, Rectangle } from "wreckon/protocol" */
import { distance } from "../numbers.js";
import { counted, spaced } from "../words.js";
import { ACCENT, SERVICE, at, circle, disc, glow, label, noise, stroke } from "./paint.js";
import { overlap } from "./scenery.js";

/** @type {Record<string, string>} */
const SURFACE_COLOURS = {
  tarmac: "#3d4350",
  dirt: "#85623f",
  grass: "#3a5a32",
  sand: "#b08a55",
  mud: "#4b382a",
  ice: "#8fb9cc",
};
const ZONE = "#dfe5ee";
const VOID = "#0d1016";
const ROAD_TARMAC = "#282c35";
const NEON_FLOOR = "#0f1830";
const NEON_GRID_M = 12;
const ROOF_COLOURS = ["#7d8694", "#9a6b52", "#58798a", "#93865f"];
const GRAIN_M = 64;
const GRAIN_PX = 512;
/** Below this many pixels a metre, fine markings are left out. */
const DETAIL_SCALE = 1.5;

/** @type {CanvasPattern | undefined} */
let grain;

/** @param {View} view @param {Scenery} scenery @param {string} mode */
export function drawGround(view, scenery, mode) {
  const { pen, camera } = view;
  const { map, fence, roads, surfaces } = scenery;
  const isDetailed = camera.scale > DETAIL_SCALE;
  const ground = mode === "trails" ? NEON_FLOOR : SURFACE_COLOURS[groundShownOn(map)];
  pen.fillStyle = fence ? VOID : ground;
  pen.fillRect(0, 0, camera.width, camera.height);

  // Each layer is drawn in every tile before the next, since shapes overhang their tiles.
  inEachTile(view, scenery, (seen) => {
    if (fence) fill(pen, fence, ground);
    drawSurfaces(
      pen,
      surfaces.filter((area) => area.under_roads && seen(area)),
    );
  });
  inEachTile(view, scenery, (seen) => {
    for (const road of roads.filter(({ surface }) => surface === "tarmac")) {
      for (const { path } of road.edges.filter(seen)) stroke(pen, "#c9cfdb80", 0.5, { path });
    }
  });
  inEachTile(view, scenery, (seen) => {
    for (const { surface, slabs } of roads) {
      const colour = surface === "tarmac" ? ROAD_TARMAC : SURFACE_COLOURS[surface];
      for (const slab of slabs.filter(seen)) {
        fill(pen, slab, colour);
        stroke(pen, colour, 1 / camera.scale, slab);
      }
    }
  });
  inEachTile(view, scenery, (seen) => {
    for (const { surface, centre } of isDetailed ? roads : []) {
      for (const { path } of centre.filter(seen)) {
        if (surface === "tarmac") stroke(pen, "#ffd97a66", 0.22, { path, dash: [3, 5] });
        else stroke(pen, "#00000014", 2.4, { path });
      }
    }
    drawSurfaces(
      pen,
      surfaces.filter((area) => !area.under_roads && seen(area)),
    );
    if (map.finish && mode === "race") drawFinish(pen, map.finish);
    if (mode === "trails") drawNeonGrid(pen, map.extent, 1 / camera.scale);
  });
  if (isDetailed && mode !== "trails") drawGrain(view);
  drawPlaces(view, scenery);
}

/** The gates that a racer has to cross next.
 * @param {View} view @param {Scenery} scenery @param {number | undefined} checkpoint */
export function drawGates(view, scenery, checkpoint) {
  const { pen, camera } = view;
  const gates = scenery.map.checkpoints[checkpoint ?? -1]?.gates ?? [];
  const pixel = 1 / camera.scale;
  inEachTile(view, scenery, () => {
    for (const { left, right } of gates) {
      pen.beginPath();
      pen.moveTo(...left);
      pen.lineTo(...right);
      stroke(pen, `${ACCENT}33`, Math.max(3, 4 * pixel));
      stroke(pen, ACCENT, Math.max(0.4, 1.5 * pixel), { dash: [1.5, 1.5] });
      for (const post of [left, right]) disc(pen, ...post, Math.max(0.8, 2 * pixel), ACCENT);
    }
  });
}

/** A map's named shapes, which its mode's script gives their meaning. @param {View} view @param {Scenery} scenery */
export function drawZones(view, scenery) {
  const { pen, camera } = view;
  inEachTile(view, scenery, (seen) => {
    for (const zone of scenery.zones.filter(seen)) {
      fill(pen, zone, `${ZONE}22`);
      stroke(pen, ZONE, 2 / camera.scale, { path: zone.path, dash: [2, 1.5] });
    }
  });
}

/** Walls and obstacles, which stand above tyre marks. @param {View} view @param {Scenery} scenery */
export function drawSolids(view, scenery) {
  const { pen, camera } = view;
  const pixel = 1 / camera.scale;
  inEachTile(view, scenery, (seen) => {
    const obstacles = scenery.obstacles.filter(seen);
    const walls = scenery.walls.filter(seen);
    pen.save();
    pen.translate(0.9, -1.1);
    for (const obstacle of obstacles) fill(pen, obstacle, "#00000059");
    pen.translate(-0.6, 0.7);
    for (const wall of walls) stroke(pen, "#00000059", 0.9, wall);
    pen.restore();
    for (const obstacle of obstacles) drawObstacle(pen, obstacle, camera.scale);
    for (const { path } of walls) {
      stroke(pen, "#e6e8ee", Math.max(0.6, 0.6 * pixel), { path });
      if (camera.scale > DETAIL_SCALE) stroke(pen, "#d93a32", 0.6, { path, dash: [3, 3] });
    }
    if (scenery.fence) {
      const { path } = scenery.fence;
      stroke(pen, "#15171c", Math.max(0.9, 2 * pixel), { path });
      stroke(pen, ACCENT, Math.max(0.6, pixel), { path, dash: [2.5, 2.5] });
    }
  });
}

/** Cars never leave a walled circuit, so the land round one is shown as grass. @param {GameMap} map */
function groundShownOn({ finish, walls, bounds, ground }) {
  return finish && walls.length > 0 && !bounds && ground === "tarmac" ? "grass" : ground;
}

/** @param {View} view @param {Scenery} scenery
 * @param {(seen: (shape: Shape) => boolean) => void} draw in the map's own coordinates */
function inEachTile(view, scenery, draw) {
  const margin = 4;
  const [left, bottom, right, top] = view.camera.area;
  for (const [x, y] of scenery.shiftsIn(view.camera.area)) {
    /** @type {Rectangle} */
    const area = [left - x - margin, bottom - y - margin, right - x + margin, top - y + margin];
    at(view, { x, y }, () => draw((shape) => overlap(shape.box, area)));
  }
}

/** @param {Pen} pen @param {Shape} shape @param {string} colour */
function fill(pen, { path }, colour) {
  pen.fillStyle = colour;
  pen.fill(path);
}

/** @param {Pen} pen @param {(Shape & {surface: string})[]} areas */
function drawSurfaces(pen, areas) {
  for (const area of areas) {
    fill(pen, area, SURFACE_COLOURS[area.surface]);
    stroke(pen, `${SURFACE_COLOURS[area.surface]}66`, 1.6, area);
  }
}

/** @param {Pen} pen @param {Shape} obstacle @param {number} scale */
function drawObstacle(pen, obstacle, scale) {
  const [left, bottom, right, top] = obstacle.box;
  fill(pen, obstacle, ROOF_COLOURS[Math.floor(noise(left, bottom) * ROOF_COLOURS.length)]);
  if (scale < DETAIL_SCALE) return;
  pen.save();
  pen.clip(obstacle.path);
  pen.fillStyle = pen.createLinearGradient(left, top, right, bottom);
  pen.fillStyle.addColorStop(0, "#ffffff1c");
  pen.fillStyle.addColorStop(1, "#00000040");
  pen.fill(obstacle.path);
  stroke(pen, "#00000030", 2, obstacle);
  stroke(pen, "#ffffff40", 1.1, obstacle);
  pen.restore();
  stroke(pen, "#14161b", 0.18, obstacle);
}

/** @param {Pen} pen @param {Rectangle} extent @param {number} pixel */
function drawNeonGrid(pen, [left, bottom, right, top], pixel) {
  if (NEON_GRID_M < 4 * pixel) return;
  pen.beginPath();
  for (let x = left; x < right; x += 2 * NEON_GRID_M)
    pen.rect(x, bottom, Math.min(NEON_GRID_M, right - x), top - bottom);
  for (let y = bottom; y < top; y += 2 * NEON_GRID_M)
    pen.rect(left, y, right - left, Math.min(NEON_GRID_M, top - y));
  stroke(pen, "#22c3ff2e", pixel);
}

/** @param {View} view @param {Scenery} scenery */
function drawPlaces(view, scenery) {
  const { stations, destination, zones } = scenery.map;
  drawZones(view, scenery);
  for (const [dx, dy] of scenery.shiftsIn(view.camera.area)) {
    for (const { name, stop, radius, offers, turns } of stations) {
      const use = `stop ${counted(turns, "turn")}: ${offers.join(", ")}`;
      drawRing(view, [stop[0] + dx, stop[1] + dy], radius, SERVICE, name, use);
    }
    for (const { name, centre } of view.camera.scale > 1 ? zones : []) {
      label(view, spaced(name), [centre[0] + dx, centre[1] + dy], {
        colour: `${ZONE}cc`,
        rise: -26,
        size: 13,
      });
    }
  }
  if (destination) drawRing(view, destination.at, destination.radius, ACCENT, "Destination", "");
}

/** @param {Pen} pen @param {[Point, Point]} line */
function drawFinish(pen, [from, to]) {
  const width = distance(from, to);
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

/** @param {View} view @param {Point} centre @param {number} radius @param {string} colour
 * @param {string} title @param {string} detail */
function drawRing(view, centre, radius, colour, title, detail) {
  const { pen, camera } = view;
  const [x, y] = centre;
  if (!camera.sees(x, y, radius)) return;
  at(view, { x, y }, () => {
    disc(pen, 0, 0, radius, `${colour}26`);
    circle(pen, 0, 0, radius);
    stroke(pen, colour, 2 / camera.scale, { dash: [2, 1.5] });
  });
  if (camera.scale < 0.5) return;
  label(view, title, centre, { colour, rise: 8, size: 14 });
  label(view, detail, centre, { rise: -8, size: 11 });
}

/** Specks and stains give the ground a texture, and the eye a sense of speed. @param {View} view */
function drawGrain(view) {
  const { pen, camera } = view;
  const pattern = (grain ??= makeGrain());
  const [x, y] = [camera.x, camera.y].map((value) => Math.round(value / GRAIN_M) * GRAIN_M);
  const [left, bottom, right, top] = camera.area;
  at(view, { x, y }, () => {
    pen.fillStyle = pattern;
    pen.fillRect(left - x, bottom - y, right - left, top - bottom);
  });
}

function makeGrain() {
  const tile = Object.assign(document.createElement("canvas"), {
    width: GRAIN_PX,
    height: GRAIN_PX,
  });
  const pen = /** @type {Pen} */ (tile.getContext("2d"));
  const stains = 70;
  for (let i = 0; i < 4000; i++) {
    const [x, y] = [1, 2].map((axis) => noise(i, axis) * GRAIN_PX);
    const colour = i % 3 ? "#000000" : "#ffffff";
    pen.globalAlpha = i >= stains ? 0.09 : i % 3 ? 0.07 : 0.018;
    if (i >= stains) disc(pen, x, y, 0.4 + 0.7 * noise(i, 3), colour);
    // A stain is repeated across the tile's edges, so that no seam shows.
    for (const dx of i < stains ? [-GRAIN_PX, 0, GRAIN_PX] : []) {
      for (const dy of [-GRAIN_PX, 0, GRAIN_PX])
        glow(pen, x + dx, y + dy, 25 + 60 * noise(i, 3), colour);
    }
  }
  const pattern = /** @type {CanvasPattern} */ (pen.createPattern(tile, "repeat"));
  pattern.setTransform(new DOMMatrix().scale(GRAIN_M / GRAIN_PX));
  return pattern;
}
