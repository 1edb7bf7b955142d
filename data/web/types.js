// The shapes of the protocol's messages, as far as this page uses them.

/**
 * @typedef {[number, number]} Point
 * @typedef {{x: number, y: number, heading: number}} Pose
 * @typedef {[number, number, number]} Placing x, y and heading
 * @typedef {[number, number, number, number]} Rectangle lowest x and y, then highest
 * @typedef {"front" | "left" | "rear" | "right"} Side
 * @typedef {{steer: number, throttle: number}} Move
 * @typedef {{weapon: number, target?: string, chance?: number}} Shot
 * @typedef {{car: string, move?: Move, via?: Point[], fire: Shot[]}} Orders
 * @typedef {{type: string, [field: string]: any}} Message
 */

/**
 * @typedef {object} Car
 * @property {number} x
 * @property {number} y
 * @property {number} heading
 * @property {number} vx
 * @property {number} vy
 * @property {"active" | "finished" | "wrecked" | "retired"} status
 * @property {string} team
 * @property {string} chassis
 * @property {string} driver
 * @property {Record<Side, number>} armour
 * @property {{engine: number, tyres: number, driver: number}} health
 * @property {{weapon: string, mount: Side}[]} weapons
 * @property {number} [place]
 * @property {number} [laps_done]
 * @property {number} [next_checkpoint]
 * @property {string} [role]
 * @property {boolean} [leader]
 */

/**
 * @typedef {{kind: string, x: number, y: number, radius: number}} Hazard
 * @typedef {{cars: string[], name?: string, connected: boolean, ai: boolean}} Seat
 * @typedef {{ammo: number, reload_turns: number, health: number}} WeaponState
 */

/**
 * @typedef {object} State
 * @property {"waiting" | "running" | "finished"} phase
 * @property {string} mode
 * @property {{name: string, version: string}} map
 * @property {{turns?: number, sight_m?: number, seed?: number}} rules
 * @property {{laps?: number, wave?: number, waves?: number, destination?: Point}} progress
 * @property {Record<string, Seat>} seats
 * @property {Record<string, Car>} cars
 * @property {Record<string, Hazard>} hazards
 * @property {Record<string, Record<string, Point>>} trails
 * @property {{reason: string, winners: string[], places: string[]}} [result]
 * @property {{cars: string[], weapons: Record<string, Record<string, WeaponState>>,
 *   via: Record<string, Point[]>}} [you]
 */

/**
 * @typedef {object} GameEvent
 * @property {string} type
 * @property {number} t
 * @property {string} [car]
 * @property {string} [other]
 * @property {Point} [at]
 * @property {Point} [to]
 * @property {string} [weapon]
 * @property {string} [hazard]
 * @property {number} [damage]
 * @property {number} [speed]
 * @property {number} [seconds]
 * @property {number} [number]
 * @property {string} [reason]
 */

/**
 * @typedef {object} GameMap
 * @property {string} name
 * @property {string} version
 * @property {string} mode
 * @property {Rectangle} extent
 * @property {Rectangle} [bounds]
 * @property {Point} [repeat]
 * @property {string} ground
 * @property {{loop: boolean, surface: string, centre: Point[], left: Point[], right: Point[]}[]} roads
 * @property {{surface: string, polygon: Point[], under_roads: boolean}[]} surfaces
 * @property {{polygon: Point[]}[]} obstacles
 * @property {Point[][]} walls
 * @property {[Point, Point]} [finish]
 * @property {{gates: {left: Point, right: Point}[]}[]} [checkpoints] absent from old recordings
 * @property {{name: string, stop: Point, radius: number, offers: string[]}[]} stations
 * @property {{at: Point, radius: number}} [destination]
 */

/**
 * @typedef {{length_m: number, width_m: number, armour: Record<Side, number>}} Chassis
 * @typedef {{kind: string, range_m?: number}} Weapon
 * @typedef {{chassis: Record<string, Chassis>, weapons: Record<string, Weapon>,
 *   drivers: Record<string, object>}} Catalogue
 * @typedef {{track: number[], end: Placing, shots: Shot[]}} Preview
 * @typedef {{decision: string, why: string, look_ahead: Placing[]}} Decision
 */

/**
 * @typedef {object} Overlay
 * @property {{name: string, waypoints: Point[]}[]} paths
 * @property {{points: Point[], speeds: number[]}} [racing_line]
 * @property {Point[][]} roads
 * @property {{at: Point, exits: number}[]} junctions
 * @property {{at: Point, width: number}[]} choke_points
 * @property {{origin: Point, cell: number, columns: number, rows: number, clearance: number[],
 *   flow?: number[]}} grid
 */

export {};
