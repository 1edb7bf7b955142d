// Generated from schemas/protocol.types by tools/protocol/generate.py.

/** Of a car, a seat or an object. */
export type Id = string;

/** A position in a list, as a key. */
export type Index = string;

export type Text = string;

export type PlayerName = string;

export type Coordinate = number;

/** x and y in metres. */
export type Point = [Coordinate, Coordinate];

/** x and y in metres, and heading in radians. */
export type Pose = [number, number, number];

/** The lowest x and y, then the highest. */
export type Rectangle = [Coordinate, Coordinate, Coordinate, Coordinate];

/** Ten times dx, dy and dh: centimetres and milliradians from the pose before. */
export type Track = number[];

export type Share = number;

export type Mode = string;

export type Phase = "waiting" | "running" | "finished";

export type Side = "front" | "left" | "rear" | "right";

export type Mount = "front" | "left" | "rear" | "right" | "roof";

export type Surface = "tarmac" | "dirt" | "grass" | "sand" | "mud" | "ice";

export type Wait = "arrival" | "attack" | "always";

export type Milliseconds = number;

export type Move = {
  steer?: number;
  throttle?: number;
};

export type Shot = {
  weapon: number;
  target?: Id;
  chance?: Share;
};

export type PossibleShot = {
  weapon: number;
  target?: Id;
  chance: Share;
};

export type Mounting = {
  weapon: Text;
  mount?: Mount;
};

export type Loadout = {
  chassis?: Text;
  tyres?: Text;
  weapons?: Mounting[];
};

export type LoadoutPart = "chassis" | "tyres" | "weapons";

export type LoadoutRules = {
  budget: number;
  locked: LoadoutPart[];
  loadout: Loadout;
};

/** The damage and ammunition of a car. What is left out is as new. */
export type Condition = {
  armour?: {
    front?: number;
    left?: number;
    rear?: number;
    right?: number;
  };
  health?: {
    engine?: Share;
    tyres?: Share;
    driver?: Share;
  };
  weapons?: {
    weapon?: Text;
    ammo?: number;
    health?: Share;
  }[];
};

export type Entry = {
  chassis?: Text;
  tyres?: Text;
  weapons?: Mounting[];
  driver?: Text;
  team?: Text | number;
  /** Only on the admin address. */
  player?: string;
  condition?: Condition;
};

export type Setup = {
  map: string;
  mode?: Mode;
  options?: Record<string, number | string | boolean>;
  cars?: number;
  players?: number;
  cars_per_player?: number;
  teams?: number;
  driver?: Text | Text[];
  chassis?: Text | Text[];
  entries?: Entry[];
  budget?: number;
  locked?: boolean | LoadoutPart[];
  armed?: boolean;
  damage?: boolean;
  laps?: number;
  turns?: number;
  full_physics?: boolean;
  seed?: number;
  deadline_ms?: Milliseconds;
  pace_ms?: Milliseconds;
  paused?: boolean;
  once?: Text;
  private?: boolean;
  spectators?: boolean;
  /** Only on the admin address. */
  meta?: Record<string, unknown>;
};

/** The body of /create on the admin address. */
export type BackendSetup = {
  map: string;
  mode?: Mode;
  options?: Record<string, number | string | boolean>;
  cars?: number;
  players?: number;
  cars_per_player?: number;
  teams?: number;
  driver?: Text | Text[];
  chassis?: Text | Text[];
  entries?: Entry[];
  budget?: number;
  locked?: boolean | LoadoutPart[];
  armed?: boolean;
  damage?: boolean;
  laps?: number;
  turns?: number;
  full_physics?: boolean;
  seed?: number;
  deadline_ms?: Milliseconds;
  pace_ms?: Milliseconds;
  paused?: boolean;
  once?: Text;
  private?: boolean;
  spectators?: boolean;
  /** Only on the admin address. */
  meta?: Record<string, unknown>;
  start_after_ms?: Milliseconds;
};

export type Page = {
  after?: Text;
  limit?: number;
};

export type Course = {
  car?: Id;
  move?: Move;
  via?: Point[];
  append?: boolean;
  wait?: Wait[];
  fire?: Shot[];
};

export type HelloRequest = {
  type: "hello";
  id?: unknown;
  protocol?: 1;
  name?: PlayerName;
  token?: Text;
  key?: Text;
  pushes?: Text[];
};

export type ListRequest = {
  type: "list";
  id?: unknown;
  after?: Text;
  limit?: number;
  match?: Text;
  invite?: Text;
};

export type MatchesRequest = {
  type: "matches";
  id?: unknown;
  after?: Text;
  limit?: number;
};

export type CreateRequest = {
  type: "create";
  id?: unknown;
  map: string;
  mode?: Mode;
  options?: Record<string, number | string | boolean>;
  cars?: number;
  players?: number;
  cars_per_player?: number;
  teams?: number;
  driver?: Text | Text[];
  chassis?: Text | Text[];
  entries?: Entry[];
  budget?: number;
  locked?: boolean | LoadoutPart[];
  armed?: boolean;
  damage?: boolean;
  laps?: number;
  turns?: number;
  full_physics?: boolean;
  seed?: number;
  deadline_ms?: Milliseconds;
  pace_ms?: Milliseconds;
  paused?: boolean;
  once?: Text;
  private?: boolean;
  spectators?: boolean;
  /** Only on the admin address. */
  meta?: Record<string, unknown>;
};

export type JoinRequest = {
  type: "join";
  id?: unknown;
  match: Text;
  invite?: Text;
  loadout?: Loadout;
  name?: PlayerName;
  team?: Text;
};

export type QuickPlayRequest = {
  type: "quick_play";
  id?: unknown;
  setup: Text;
  loadout?: Loadout;
  name?: PlayerName;
};

export type WatchRequest = {
  type: "watch";
  id?: unknown;
  match: Text;
  invite?: Text;
};

export type SyncRequest = {
  type: "sync";
  id?: unknown;
};

export type StartRequest = {
  type: "start";
  id?: unknown;
};

export type MapRequest = {
  type: "map";
  id?: unknown;
  name?: Text;
};

export type CatalogueRequest = {
  type: "catalogue";
  id?: unknown;
};

export type OrdersRequest = {
  type: "orders";
  id?: unknown;
  turn: number;
  car?: Id;
  move?: Move;
  via?: Point[];
  append?: boolean;
  wait?: Wait[];
  fire?: Shot[];
};

export type PreviewRequest = {
  type: "preview";
  id?: unknown;
  turn?: number;
  car?: Id;
  move?: Move;
  via?: Point[];
  append?: boolean;
  wait?: Wait[];
  fire?: Shot[];
  moves?: Move[];
};

export type OverlayRequest = {
  type: "overlay";
  id?: unknown;
  name?: Text;
  area?: Rectangle;
  goal?: Point;
  drivers?: boolean;
};

export type ChatRequest = {
  type: "chat";
  id?: unknown;
  text: string;
  to?: "all" | "team";
};

export type ResignRequest = {
  type: "resign";
  id?: unknown;
};

export type RematchRequest = {
  type: "rematch";
  id?: unknown;
};

export type MissedRequest = {
  type: "missed";
  id?: unknown;
};

export type PauseRequest = {
  type: "pause";
  id?: unknown;
};

export type ResumeRequest = {
  type: "resume";
  id?: unknown;
};

export type StepRequest = {
  type: "step";
  id?: unknown;
};

export type PingRequest = {
  type: "ping";
  id?: unknown;
};

export type LeaveRequest = {
  type: "leave";
  id?: unknown;
};

export type StepOutRequest = {
  type: "step_out";
  id?: unknown;
};

export type ServerAddress = {
  address: string;
  url: string;
};

export type Welcome = {
  type: "welcome";
  id?: unknown;
  player: string;
  name: string;
  token: string;
  matches: string[];
  nodes?: ServerAddress[];
};

export type MapSummary = {
  name: string;
  version?: string;
  mode?: Mode;
  error?: string;
  file_unit?: {
    name: "scaled" | "pixels" | "degrees";
    metres?: number;
  };
};

export type ModeSummary = {
  name: Mode;
  objective?: string;
  version?: string;
  zones: string[];
  options: Record<string, number | string | boolean>;
  error?: string;
};

export type MatchSummary = {
  match: string;
  map: string;
  mode: Mode;
  phase: Phase;
  turn: number;
  cars: number;
  players: number;
  open_seats: number;
  spectators: boolean;
  deadline_ms: number;
  /** The setup that it was made from. */
  quick_play?: string;
  /** Those that have an open seat. */
  teams?: string[];
  /** Of the next open seat. */
  loadout_rules?: LoadoutRules;
};

export type QuickPlaySummary = {
  setup: string;
  title?: string;
  map: string;
  mode: Mode;
  players: number;
  wait_ms: number;
};

export type List = {
  type: "list";
  id?: unknown;
  maps: MapSummary[];
  modes: ModeSummary[];
  matches: MatchSummary[];
  quick_play: QuickPlaySummary[];
  next?: string;
};

export type OwnMatch = {
  match: string;
  map: string;
  mode: Mode;
  phase: Phase;
  turn: number;
  cars: number;
  players: number;
  open_seats: number;
  spectators: boolean;
  deadline_ms: number;
  /** The setup that it was made from. */
  quick_play?: string;
  /** Those that have an open seat. */
  teams?: string[];
  /** Of the next open seat. */
  loadout_rules?: LoadoutRules;
  role: "seated" | "left" | "creator";
  private: boolean;
  invite?: string;
  /** In a running match that is slow, or has a player away. */
  awaited?: {
    seat: Id;
    player: string;
    name: string;
  }[];
  remaining_ms?: number;
};

export type Matches = {
  type: "matches";
  id?: unknown;
  matches: OwnMatch[];
  next?: string;
};

export type Created = {
  type: "created";
  id?: unknown;
  match: string;
  invite?: string;
};

export type Started = {
  type: "started";
  id?: unknown;
};

export type Left = {
  type: "left";
  id?: unknown;
};

export type Done = {
  type: "done";
  id?: unknown;
};

export type Pong = {
  type: "pong";
  id?: unknown;
};

export type Redirect = {
  type: "redirect";
  id?: unknown;
  address: string;
  url: string;
};

export type ErrorCode = "bad_json" | "bad_request" | "unknown_type" | "too_large" | "rate_limited" | "too_many_connections" | "bad_protocol" | "hello_required" | "already_greeted" | "bad_key" | "bad_token" | "unknown_map" | "unknown_setup" | "bad_setup" | "bad_loadout" | "over_limit" | "too_many_matches" | "server_full" | "forbidden" | "unknown_match" | "not_invited" | "no_spectators" | "match_full" | "team_full" | "already_in_match" | "not_in_match" | "already_started" | "not_seated" | "not_running" | "not_finished" | "not_your_car" | "stale_turn" | "bad_order" | "paused" | "unavailable" | "internal_error";

export type ErrorReply = {
  type: "error";
  id?: unknown;
  code: ErrorCode;
  message: string;
  retry_ms?: number;
};

export type NoticeCode = "shutdown" | "moved" | "paused" | "resumed" | "replaced" | "kicked" | "timeout" | "map_error" | "map_reloaded" | "map_refused" | "mode_error" | "mode_reloaded" | "mode_refused" | "match_failed" | "match_closed";

export type Notice = {
  type: "notice";
  code: NoticeCode;
  message: string;
  retry_ms?: number;
  map?: string;
  mode?: Mode;
};

export type Seat = {
  cars: Id[];
  player?: string;
  name?: string;
  connected: boolean;
  /** It was empty at the start. */
  ai: boolean;
  /** The AI drives until its player joins. While the match waits: its player has yet to come. */
  left?: true;
  resigned?: true;
  reserved?: true;
  /** While the match waits. */
  team?: string;
  loadout_rules?: LoadoutRules;
};

export type CarStatus = "active" | "finished" | "wrecked" | "retired";

export type Car = {
  x: number;
  y: number;
  heading: number;
  vx: number;
  vy: number;
  status: CarStatus;
  team: string;
  chassis: string;
  tyres: string;
  driver: string;
  armour: {
    front: number;
    left: number;
    rear: number;
    right: number;
  };
  health: {
    engine: Share;
    tyres: Share;
    driver: Share;
  };
  weapons: {
    weapon: string;
    mount: Mount;
  }[];
  /** For this many more turns. */
  burning?: number;
  place?: number;
  laps_done?: number;
  next_checkpoint?: number;
  gap_m?: number;
  role?: string;
  leader?: boolean;
  cargo_sold?: number;
};

export type EffectName = "damage" | "puncture" | "blast" | "burn" | "repair" | "rearm" | "slip" | "slow" | "smoke";

export type GameObject = {
  kind: string;
  x: number;
  y: number;
  radius: number;
  effects: EffectName[];
  weapon?: string;
  owner?: Id;
  team?: string;
  carrier?: Id;
};

export type Hazard = {
  kind: "mine" | "spikes" | "oil";
  weapon: string;
  x: number;
  y: number;
  radius: number;
  owner?: Id;
};

export type Result = {
  reason: string;
  winners: Id[];
  places: Id[];
  error?: string;
};

/** What only one seat may know. */
export type You = {
  seat: Id;
  cars: Id[];
  weapons: Record<string, Record<string, OwnWeapon>>;
  via: Record<string, Point[]>;
  routes: Record<string, Route>;
};

export type OwnWeapon = {
  ammo: number;
  reload_turns: number;
  health: Share;
};

export type Route = {
  wait: Wait[];
  awaited: boolean;
};

export type State = {
  phase: Phase;
  mode: Mode;
  objective: string;
  text?: string;
  map: {
    name: string;
    version: string;
  };
  rules: {
    turns?: number;
    damage: boolean;
    budget: number;
    sight_m?: number;
    seed?: number;
  };
  progress: {
    laps?: number;
    wave?: number;
    waves?: number;
    destination?: Point;
  };
  scores?: Record<string, number>;
  seats: Record<string, Seat>;
  cars: Record<string, Car>;
  objects: Record<string, GameObject>;
  hazards: Record<string, Hazard>;
  trails: Record<string, Record<string, Point>>;
  result?: Result;
  /** The player who may start the waiting match. */
  starter?: string;
  /** The id of the match that follows this one. */
  rematch?: string;
  paused?: true;
  you?: You;
};

/** As they were accepted. */
export type Orders = {
  car: Id;
  move?: Move;
  via?: Point[];
  append?: boolean;
  wait?: Wait[];
  fire: Shot[];
};

/** Until the open turn's deadline, or until a waiting match starts by itself. */
export type RemainingMs = number | null;

export type Snapshot = {
  type: "snapshot";
  id?: unknown;
  match: string;
  turn: number;
  car?: Id;
  remaining_ms: RemainingMs;
  orders: Orders[];
  /** The seats that the open turn waits for. */
  awaited: Id[];
  deadline_ms: number;
  slow?: true;
  /** How many turns `missed` would give. */
  missed?: number;
  state: State;
};

export type Ack = {
  type: "ack";
  id?: unknown;
  turn: number;
};

export type Contact = {
  kind: "wall" | "trail" | "car" | "wreck" | "hazard";
  t: Share;
  at: Point;
  speed: number;
  car?: Id;
  hazard?: Id;
};

export type MovePreview = {
  track: Track;
  end: Pose;
  contacts: Contact[];
  shots: PossibleShot[];
};

export type Preview = {
  type: "preview";
  id?: unknown;
  car: Id;
  track: Track;
  end: Pose;
  contacts: Contact[];
  shots: PossibleShot[];
};

export type Previews = {
  type: "previews";
  id?: unknown;
  car: Id;
  previews: MovePreview[];
};

/** An RFC 7396 merge patch to the state. */
export type Patch = Record<string, unknown>;

export type Turn = {
  type: "turn";
  turn: number;
  remaining_ms: RemainingMs;
  tracks: Record<string, Track>;
  starts?: Record<string, Pose>;
  events: GameEvent[];
  patch: Patch;
};

export type Update = {
  type: "update";
  remaining_ms: RemainingMs;
  patch: Patch;
};

export type Awaited = {
  type: "awaited";
  turn: number;
  seats: Id[];
};

export type Chat = {
  type: "chat";
  player: string;
  name: string;
  seat?: Id;
  to: "all" | "team" | "spectators";
  text: string;
};

export type Missed = {
  type: "missed";
  id?: unknown;
  messages: (Snapshot | Turn)[];
  chat: Chat[];
};

export type ShotEvent = {
  type: "shot";
  t: Share;
  car: Id;
  weapon: string;
  at: Point;
  other?: Id;
  to?: Point;
  chance?: Share;
};

export type HitEvent = {
  type: "hit";
  t: Share;
  car?: Id;
  other: Id;
  at: Point;
  weapon?: string;
  object?: Id;
  hazard?: Id;
  side?: Side;
  damage: number;
  reason?: "blast" | "burn";
};

export type DropEvent = {
  type: "drop";
  t: Share;
  car: Id;
  weapon: string;
  object: Id;
  hazard?: Id;
  at: Point;
};

export type BlastEvent = {
  type: "blast";
  t: Share;
  car?: Id;
  weapon?: string;
  at: Point;
  radius: number;
};

export type TouchEvent = {
  type: "touch";
  t: Share;
  car: Id;
  object: Id;
  hazard?: Id;
  at: Point;
};

export type ImpactEvent = {
  type: "impact";
  t: Share;
  car: Id;
  other?: Id;
  at: Point;
  side?: Side;
  damage: number;
  other_damage?: number;
  speed?: number;
};

export type KillEvent = {
  type: "kill";
  t: Share;
  car: Id;
  other?: Id;
  at: Point;
};

export type LapEvent = {
  type: "lap";
  t: Share;
  car: Id;
  number: number;
  seconds: number;
};

export type FinishEvent = {
  type: "finish";
  t: Share;
  car: Id;
  number: number;
  seconds?: number;
  at?: Point;
};

export type MissedEvent = {
  type: "missed";
  t: Share;
  car: Id;
  number: number;
  at: Point;
};

export type WrongWayEvent = {
  type: "wrong_way";
  t: Share;
  car: Id;
  at: Point;
};

export type PenaltyEvent = {
  type: "penalty";
  t: Share;
  car: Id;
  seconds: number;
};

export type RetireEvent = {
  type: "retire";
  t: Share;
  car: Id;
  at: Point;
  reason: "resigned" | "no_route" | "no_room" | "towed";
};

export type SpawnEvent = {
  type: "spawn";
  t: Share;
  car: Id;
  at: Point;
  reason?: "respawn";
};

export type MovedEvent = {
  type: "moved";
  t: Share;
  car: Id;
  at: Point;
  to?: Point;
  reason?: "towed";
};

export type ServiceEvent = {
  type: "service";
  t: Share;
  car: Id;
  at: Point;
  reason: string;
};

export type LeaderEvent = {
  type: "leader";
  t: Share;
  car: Id;
  at: Point;
};

export type WaveEvent = {
  type: "wave";
  t: Share;
  number: number;
  reason: "began" | "ended";
};

export type RouteEvent = {
  type: "route";
  t: Share;
  car: Id;
  at: Point;
  reason: "arrived" | "unreachable" | "attacked";
};

export type ScriptEvent = {
  type: "script";
  t: Share;
  name: string;
  car?: Id;
  other?: Id;
  object?: Id;
  at?: Point;
  data?: unknown;
};

export type Road = {
  name: string;
  loop: boolean;
  circuit: boolean;
  closed?: true;
  surface: Surface;
  centre: Point[];
  left: Point[];
  right: Point[];
  markers: {
    at: Point;
    meta: Record<string, unknown>;
  }[];
  meta?: Record<string, unknown>;
};

export type Checkpoint = {
  distance_m: number;
  gates: {
    at: Point;
    left: Point;
    right: Point;
  }[];
  meta?: Record<string, unknown>;
};

export type Station = {
  name: string;
  stop: Point;
  radius: number;
  turns: number;
  offers: ("repair" | "ammunition" | "trade")[];
  meta?: Record<string, unknown>;
};

export type Zone = {
  name: string;
  polygon: Point[];
  centre: Point;
  meta?: Record<string, unknown>;
};

export type GameMap = {
  type: "map";
  id?: unknown;
  format: number;
  name: string;
  version: string;
  mode: Mode;
  meta?: Record<string, unknown>;
  extent: Rectangle;
  bounds?: Rectangle;
  repeat?: Point;
  ground: Surface;
  roads: Road[];
  surfaces: {
    polygon: Point[];
    surface: Surface;
    under_roads: boolean;
    meta?: Record<string, unknown>;
  }[];
  obstacles: {
    polygon: Point[];
    meta?: Record<string, unknown>;
  }[];
  walls: Point[][];
  finish?: [Point, Point];
  checkpoints: Checkpoint[];
  spawns: {
    x: number;
    y: number;
    heading: number;
    meta?: Record<string, unknown>;
  }[];
  stations: Station[];
  zones: Zone[];
  destination?: {
    at: Point;
    radius: number;
  };
};

export type Effect = {
  effect: "damage";
  points: number;
} | {
  effect: "puncture";
  points: number;
} | {
  effect: "blast";
  points: number;
  radius_m: number;
} | {
  effect: "burn";
  points: number;
  turns: number;
} | {
  effect: "repair";
  share: number;
} | {
  effect: "rearm";
  share: number;
} | {
  effect: "slip";
  grip: number;
} | {
  effect: "slow";
  speed: number;
} | {
  effect: "smoke";
  visibility_m: number;
};

/** Shares of the chassis's own grip and top speed. */
export type Traction = {
  grip: number;
  speed: number;
};

export type DamageShares = {
  engine?: number;
  tyres?: number;
  weapons?: number;
  driver?: number;
};

export type Chassis = {
  length_m: number;
  width_m: number;
  mass_kg: number;
  /** At most the length. */
  wheelbase_m: number;
  /** Of the rear axle, at full lock. */
  turn_radius_m: number;
  /** m/s^2 in all directions together. */
  grip: number;
  /** m/s^2 at full throttle. */
  drive: number;
  /** m/s^2, as far as grip allows. */
  brake: number;
  top_speed: number;
  reverse_speed: number;
  /** m/s^2 lost when coasting at top speed. */
  drag: number;
  /** The rear axle's grip over the front's. */
  rear_grip?: number;
  /** The share of the weight that full braking moves forward. */
  weight_transfer?: number;
  armour: {
    front: number;
    left: number;
    rear: number;
    right: number;
  };
  /** The most that its weapons may weigh. */
  payload_kg: number;
  stock_tyres: string;
  stock_weapons?: {
    weapon: string;
    mount?: Mount;
  }[];
  price: number;
  /** How many weapons a player may put in each place. Without it, any number. */
  mounts: {
    front?: number;
    left?: number;
    rear?: number;
    right?: number;
    roof?: number;
  };
};

export type Tyres = {
  tarmac: Traction;
  dirt: Traction;
  grass: Traction;
  sand: Traction;
  mud: Traction;
  ice: Traction;
  price: number;
};

export type Weapon = {
  delivery: "aimed" | "dropped";
  effects: Effect[];
  /** With "damage", short for a delivery and one effect. */
  kind?: "gun" | "mine" | "spikes" | "oil";
  damage?: number;
  price: number;
  mass_kg: number;
  ammo: number;
  reload_turns?: number;
  mounts: Mount[];
  range_m?: number;
  accuracy?: number;
  arc_deg?: number;
  radius_m?: number;
  lasts_turns?: number;
  slides?: boolean;
  single_use?: boolean;
};

export type Driver = {
  skill: number;
  aggression: number;
  gunnery: number;
  tactics?: "simple" | "planning";
  /** Off, it does not look ahead for obstacles. */
  two_second_check?: boolean;
  /** What a planning driver cares for in a fight. */
  weights?: {
    caution?: number;
    ramming?: number;
    closeness?: number;
    wariness?: number;
    focus?: number;
    cover?: number;
    whim?: number;
  };
};

export type Catalogue = {
  type: "catalogue";
  id?: unknown;
  version: string;
  $schema?: string;
  format: 1;
  default_chassis?: string;
  default_driver?: string;
  chassis: Record<string, Chassis>;
  tyres: Record<string, Tyres>;
  weapons: Record<string, Weapon>;
  drivers: Record<string, Driver>;
  formulas?: {
    hit?: {
      best_chance?: number;
      lost_at_full_range?: number;
      halving_crossing_speed?: number;
      full_size_m?: number;
      lost_on_a_point_target?: number;
      lost_at_full_cornering?: number;
      lost_without_gunnery?: number;
      lost_when_ruined?: number;
      gained_per_sustained_shot?: number;
      most_sustained_shots?: number;
    };
    damage?: {
      standard_mass_kg?: number;
      engine_points?: number;
      driver_points?: number;
      tyre_points?: number;
      weapon_points?: number;
      roof_exposure?: number;
      front?: DamageShares;
      flank?: DamageShares;
      rear?: DamageShares;
      ruined_engine_drive?: number;
      ruined_engine_speed?: number;
      ruined_tyres_grip?: number;
      ruined_driver_steering?: number;
    };
    impact?: {
      harmless_jolt?: number;
      points_per_jolt_from_a_wall?: number;
      points_per_jolt_from_a_car?: number;
      share_past_the_bumper?: number;
    };
  };
  budget: number;
};

export type Overlay = {
  type: "overlay";
  id?: unknown;
  version: string;
  paths: {
    name: string;
    waypoints: Point[];
    numbers: number[];
  }[];
  racing_line?: {
    points: Point[];
    speeds: number[];
  };
  roads: Point[][];
  junctions: {
    at: Point;
    exits: number;
  }[];
  choke_points: {
    at: Point;
    width: number;
  }[];
  grid: {
    origin: Point;
    cell: number;
    columns: number;
    rows: number;
    clearance: number[];
    flow?: number[];
  };
};

export type Decision = {
  decision: string;
  why: string;
  saw: string[];
  look_ahead: Pose[];
  steer: number;
  throttle: number;
  fire: Shot[];
};

export type Decisions = {
  type: "decisions";
  turn: number;
  drivers: Record<string, Decision>;
};

export type MatchFacts = {
  match: string;
  meta: Record<string, unknown>;
  /** Absent if the backend created it. */
  creator?: string;
  /** As RFC 3339 has it. */
  timestamp: string;
};

export type Tally = {
  laps_s: number[];
  kills: number;
  wall_hits: number;
  car_hits: number;
  weapons: {
    weapon: string;
    shots: number;
    hits: number;
    damage: number;
  }[];
};

/** After `match_failed`, it has only `player`, `absent` and `resigned`. */
export type CarRecord = {
  player?: string;
  /** They never came, had left, or were kicked. */
  absent?: boolean;
  resigned?: true;
  place?: number;
  team?: string;
  status?: CarStatus;
  laps_done?: number;
  cargo_sold?: number;
  tally?: Tally;
  loadout?: Loadout;
  condition?: Condition;
};

export type MatchEnded = {
  type: "match.ended";
  match: string;
  meta: Record<string, unknown>;
  /** Absent if the backend created it. */
  creator?: string;
  /** As RFC 3339 has it. */
  timestamp: string;
  map?: string;
  mode?: Mode;
  turns?: number;
  reason: string;
  winners: Id[];
  places: Id[];
  error?: string;
  scores?: Record<string, number>;
  cars: Record<string, CarRecord>;
};

export type MatchAwaiting = {
  type: "match.awaiting";
  match: string;
  meta: Record<string, unknown>;
  /** Absent if the backend created it. */
  creator?: string;
  /** As RFC 3339 has it. */
  timestamp: string;
  turn: number;
  players: string[];
  deadline: string;
};

export type MatchStanding = {
  match: string;
  meta: Record<string, unknown>;
  /** Absent if the backend created it. */
  creator?: string;
  /** As RFC 3339 has it. */
  timestamp: string;
  turn: number;
  state: State;
  cars: Record<string, CarRecord>;
};

export type ResultPage = {
  results: MatchEnded[];
  next: string;
  /** A result after the cursor is no longer kept. */
  gap?: boolean;
};

export type Request = HelloRequest | ListRequest | MatchesRequest | CreateRequest | JoinRequest | QuickPlayRequest | WatchRequest | SyncRequest | StartRequest | MapRequest | CatalogueRequest | OrdersRequest | PreviewRequest | OverlayRequest | ChatRequest | ResignRequest | RematchRequest | MissedRequest | PauseRequest | ResumeRequest | StepRequest | PingRequest | LeaveRequest | StepOutRequest;

export type Reply = Welcome | List | Matches | Created | Started | Left | Done | Pong | Redirect | ErrorReply | Snapshot | Ack | Preview | Previews | Missed | GameMap | Catalogue | Overlay;

export type Push = Notice | Turn | Update | Awaited | Chat | Decisions;

export type GameEvent = ShotEvent | HitEvent | DropEvent | BlastEvent | TouchEvent | ImpactEvent | KillEvent | LapEvent | FinishEvent | MissedEvent | WrongWayEvent | PenaltyEvent | RetireEvent | SpawnEvent | MovedEvent | ServiceEvent | LeaderEvent | WaveEvent | RouteEvent | ScriptEvent;

export type Message = Reply | Push;

/** Each request's reply, unless it is refused or redirected. */
export type Replies = {
  hello: Welcome;
  list: List;
  matches: Matches;
  create: Created;
  join: Snapshot;
  quick_play: Snapshot;
  watch: Snapshot;
  sync: Snapshot;
  start: Started;
  map: GameMap;
  catalogue: Catalogue;
  orders: Ack;
  preview: Preview | Previews;
  overlay: Overlay;
  chat: Done;
  resign: Done;
  rematch: Created;
  missed: Missed;
  pause: Done;
  resume: Done;
  step: Done;
  ping: Pong;
  leave: Left;
  step_out: Left;
};
