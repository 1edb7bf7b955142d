// Places as a map's own file gives them.
/** @import { GameMap, MapSummary, Point } from "wreckon/protocol" */

const EQUATOR_RADIUS_M = 6378137;
/** Of the WGS 84 ellipsoid. */
const ECCENTRICITY_SQUARED = 6.69437999014e-3;
const RADIANS = Math.PI / 180;

/** @param {GameMap} map @param {MapSummary["file_unit"]} unit @param {Point} point in the match */
export function placeInFile(map, unit, point) {
  const [x, y] = point.map((metres, axis) => {
    const tile = map.repeat?.[axis];
    return tile ? metres - tile * Math.floor((metres - map.extent[axis]) / tile) : metres;
  });
  const scale = unit?.metres ?? 1;
  /** @param {number[]} values @param {number} digits */
  const pair = (values, digits) => values.map((value) => value.toFixed(digits)).join(", ");
  // As many digits as tell tenths of a metre apart.
  const digits = Math.max(0, Math.ceil(1 + Math.log10(scale)));
  switch (unit?.name) {
    case "scaled":
      return `${pair([x / scale, y / scale], digits)} (×${scale} m)`;
    case "pixels":
      return `${pair([x / scale, -y / scale], digits)} px`;
    case "degrees":
      return `[${pair(degreesOf(/** @type {Point} */ (map.meta?.origin), x, y), 6)}]`;
    default:
      return `[${pair([x, y], 1)}]`;
  }
}

/** From the plane that touches the Earth at `origin`, back to longitude and latitude.
 * @param {Point} origin @param {number} east @param {number} north */
function degreesOf([longitude, latitude], east, north) {
  const [sin, cos] = [Math.sin(latitude * RADIANS), Math.cos(latitude * RADIANS)];
  const radius = EQUATOR_RADIUS_M / Math.sqrt(1 - ECCENTRICITY_SQUARED * sin ** 2);
  const up = -(east ** 2 + north ** 2) / (2 * radius);
  const outward = (radius + up) * cos - north * sin;
  const polar = (radius * (1 - ECCENTRICITY_SQUARED) + up) * sin + north * cos;
  return [
    longitude + Math.atan2(east, outward) / RADIANS,
    Math.atan2(polar, (1 - ECCENTRICITY_SQUARED) * Math.hypot(outward, east)) / RADIANS,
  ];
}
