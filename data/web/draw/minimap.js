/** @import { Picture } from "./paint.js" */
/** @import { Scenery } from "./scenery.js" */
import { find } from "../dom.js";
import { targetOf } from "../panels/goal.js";
import { Camera } from "./camera.js";
import { ACCENT, SERVICE, at, colourOf, disc, markerColourOf, stroke, trace } from "./paint.js";
import { colourOfObject } from "./objects.js";
import { drawGround, drawSolids, drawZones } from "./terrain.js";

const SHARPNESS = 2;

/** Clears a small canvas, and fits a map into it. @param {HTMLCanvasElement} canvas @param {Scenery} scenery */
function viewOfWhole(canvas, scenery) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const camera = new Camera();
  camera.resize(canvas.width / SHARPNESS, canvas.height / SHARPNESS);
  camera.fit(scenery.map.extent);
  pen.setTransform(SHARPNESS, 0, 0, SHARPNESS, 0, 0);
  pen.clearRect(0, 0, camera.width, camera.height);
  return { pen, camera };
}

/** @param {HTMLCanvasElement} canvas @param {Scenery} scenery */
export function drawThumbnail(canvas, scenery) {
  const view = viewOfWhole(canvas, scenery);
  drawGround(view, scenery, scenery.map.mode);
  drawSolids(view, scenery);
}

/** The whole map, or on an endless one a tile's worth round the camera. @param {Picture} picture */
export function drawMinimap(picture) {
  const { scenery } = picture;
  const { pen, camera } = viewOfWhole(find("minimap", HTMLCanvasElement), scenery);
  if (scenery.map.repeat) [camera.x, camera.y] = [picture.camera.x, picture.camera.y];
  for (const [x, y] of scenery.shiftsIn(camera.area)) {
    at({ pen, camera }, { x, y }, () => {
      for (const line of scenery.roads.flatMap((road) => road.centre)) {
        stroke(pen, "#69738a", 2 / camera.scale, line);
      }
      if (scenery.fence) stroke(pen, "#69738a", 1 / camera.scale, scenery.fence);
      pen.fillStyle = "#4a5366";
      for (const { path } of scenery.obstacles) pen.fill(path);
      for (const { stop } of scenery.map.stations) disc(pen, ...stop, 2.5 / camera.scale, SERVICE);
    });
  }

  const [left, bottom, right, top] = picture.camera.area;
  pen.beginPath();
  pen.rect(
    ...camera.toScreen(left, top),
    (right - left) * camera.scale,
    (top - bottom) * camera.scale,
  );
  stroke(pen, "#ffffff44", 1);

  const { frame, t } = picture;
  const { state } = picture.timeline.now();
  drawZones({ pen, camera }, scenery);
  for (const [id, points] of Object.entries(state.trails)) {
    trace({ pen, camera }, Object.values(points));
    if (state.cars[id]) stroke(pen, colourOf(state.cars[id]), 1.2);
  }
  // Those that a mode has placed, such as flags, and not what cars have dropped.
  for (const object of Object.values(state.objects).filter(({ weapon }) => !weapon)) {
    const [x, y] = camera.toScreen(object.x, object.y);
    pen.fillStyle = colourOfObject(object);
    pen.fillRect(x - 2.5, y - 2.5, 5, 5);
  }
  for (const [id, car] of Object.entries(frame.after.cars)) {
    if (!camera.sees(car.x, car.y, 0)) continue;
    const { x, y } = frame.poseAt(id, t);
    disc(pen, ...camera.toScreen(x, y), 3, markerColourOf(car));
    if (frame.after.you?.cars.includes(id)) stroke(pen, "#fff", 1.5);
  }
  const target = targetOf(picture);
  if (target) {
    // One that is beyond the edge shows at the edge, so it gives a bearing.
    const { left, top } = camera.toEdge(target.at, 7);
    disc(pen, left, top, 5, `${ACCENT}55`);
    stroke(pen, ACCENT, 2);
  }
}
