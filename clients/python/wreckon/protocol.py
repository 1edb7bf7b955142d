"""Generated from schemas/protocol.types by tools/protocol/generate.py."""

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


# Of a car, a seat or an object.
Id: TypeAlias = str


# A position in a list, as a key.
Index: TypeAlias = str


Text: TypeAlias = str


PlayerName: TypeAlias = str


Coordinate: TypeAlias = float


# x and y in metres.
Point: TypeAlias = list[Coordinate]


# x and y in metres, and heading in radians.
Pose: TypeAlias = list[float]


# The lowest x and y, then the highest.
Rectangle: TypeAlias = list[Coordinate]


# Ten times dx, dy and dh: centimetres and milliradians from the pose before.
Track: TypeAlias = list[int]


Share: TypeAlias = float


Mode: TypeAlias = str


Phase: TypeAlias = Literal["waiting", "running", "finished"]


Side: TypeAlias = Literal["front", "left", "rear", "right"]


Mount: TypeAlias = Literal["front", "left", "rear", "right", "roof"]


Surface: TypeAlias = Literal["tarmac", "dirt", "grass", "sand", "mud", "ice"]


Wait: TypeAlias = Literal["arrival", "attack", "always"]


Milliseconds: TypeAlias = int


class Move(TypedDict):
    steer: NotRequired[float]
    throttle: NotRequired[float]


class Shot(TypedDict):
    weapon: int
    target: NotRequired[Id]
    chance: NotRequired[Share]


class PossibleShot(TypedDict):
    weapon: int
    target: NotRequired[Id]
    chance: Share


class Mounting(TypedDict):
    weapon: Text
    mount: NotRequired[Mount]


class Loadout(TypedDict):
    chassis: NotRequired[Text]
    tyres: NotRequired[Text]
    weapons: NotRequired[list[Mounting]]


LoadoutPart: TypeAlias = Literal["chassis", "tyres", "weapons"]


class LoadoutRules(TypedDict):
    budget: float
    locked: list[LoadoutPart]
    loadout: Loadout


class ConditionArmour(TypedDict):
    front: NotRequired[float]
    left: NotRequired[float]
    rear: NotRequired[float]
    right: NotRequired[float]


class ConditionHealth(TypedDict):
    engine: NotRequired[Share]
    tyres: NotRequired[Share]
    driver: NotRequired[Share]


class ConditionWeaponsItem(TypedDict):
    weapon: NotRequired[Text]
    ammo: NotRequired[int]
    health: NotRequired[Share]


# The damage and ammunition of a car. What is left out is as new.
class Condition(TypedDict):
    armour: NotRequired[ConditionArmour]
    health: NotRequired[ConditionHealth]
    weapons: NotRequired[list[ConditionWeaponsItem]]


class Entry(TypedDict):
    chassis: NotRequired[Text]
    tyres: NotRequired[Text]
    weapons: NotRequired[list[Mounting]]
    driver: NotRequired[Text]
    team: NotRequired[Text | int]
    # Only on the admin address.
    player: NotRequired[str]
    condition: NotRequired[Condition]


class Setup(TypedDict):
    map: str
    mode: NotRequired[Mode]
    options: NotRequired[dict[str, float | str | bool]]
    cars: NotRequired[int]
    players: NotRequired[int]
    cars_per_player: NotRequired[int]
    teams: NotRequired[int]
    driver: NotRequired[Text | list[Text]]
    chassis: NotRequired[Text | list[Text]]
    entries: NotRequired[list[Entry]]
    budget: NotRequired[float]
    locked: NotRequired[bool | list[LoadoutPart]]
    armed: NotRequired[bool]
    damage: NotRequired[bool]
    laps: NotRequired[int]
    turns: NotRequired[int]
    full_physics: NotRequired[bool]
    seed: NotRequired[int]
    deadline_ms: NotRequired[Milliseconds]
    pace_ms: NotRequired[Milliseconds]
    paused: NotRequired[bool]
    once: NotRequired[Text]
    private: NotRequired[bool]
    spectators: NotRequired[bool]
    # Only on the admin address.
    meta: NotRequired[dict[str, Any]]


# The body of /create on the admin address.
class BackendSetup(TypedDict):
    map: str
    mode: NotRequired[Mode]
    options: NotRequired[dict[str, float | str | bool]]
    cars: NotRequired[int]
    players: NotRequired[int]
    cars_per_player: NotRequired[int]
    teams: NotRequired[int]
    driver: NotRequired[Text | list[Text]]
    chassis: NotRequired[Text | list[Text]]
    entries: NotRequired[list[Entry]]
    budget: NotRequired[float]
    locked: NotRequired[bool | list[LoadoutPart]]
    armed: NotRequired[bool]
    damage: NotRequired[bool]
    laps: NotRequired[int]
    turns: NotRequired[int]
    full_physics: NotRequired[bool]
    seed: NotRequired[int]
    deadline_ms: NotRequired[Milliseconds]
    pace_ms: NotRequired[Milliseconds]
    paused: NotRequired[bool]
    once: NotRequired[Text]
    private: NotRequired[bool]
    spectators: NotRequired[bool]
    # Only on the admin address.
    meta: NotRequired[dict[str, Any]]
    start_after_ms: NotRequired[Milliseconds]


class Page(TypedDict):
    after: NotRequired[Text]
    limit: NotRequired[int]


class Course(TypedDict):
    car: NotRequired[Id]
    move: NotRequired[Move]
    via: NotRequired[list[Point]]
    append: NotRequired[bool]
    wait: NotRequired[list[Wait]]
    fire: NotRequired[list[Shot]]


class HelloRequest(TypedDict):
    type: Literal["hello"]
    id: NotRequired[Any]
    protocol: NotRequired[Literal[1]]
    name: NotRequired[PlayerName]
    token: NotRequired[Text]
    key: NotRequired[Text]
    pushes: NotRequired[list[Text]]


class ListRequest(TypedDict):
    type: Literal["list"]
    id: NotRequired[Any]
    after: NotRequired[Text]
    limit: NotRequired[int]
    match: NotRequired[Text]
    invite: NotRequired[Text]


class MatchesRequest(TypedDict):
    type: Literal["matches"]
    id: NotRequired[Any]
    after: NotRequired[Text]
    limit: NotRequired[int]


class CreateRequest(TypedDict):
    type: Literal["create"]
    id: NotRequired[Any]
    map: str
    mode: NotRequired[Mode]
    options: NotRequired[dict[str, float | str | bool]]
    cars: NotRequired[int]
    players: NotRequired[int]
    cars_per_player: NotRequired[int]
    teams: NotRequired[int]
    driver: NotRequired[Text | list[Text]]
    chassis: NotRequired[Text | list[Text]]
    entries: NotRequired[list[Entry]]
    budget: NotRequired[float]
    locked: NotRequired[bool | list[LoadoutPart]]
    armed: NotRequired[bool]
    damage: NotRequired[bool]
    laps: NotRequired[int]
    turns: NotRequired[int]
    full_physics: NotRequired[bool]
    seed: NotRequired[int]
    deadline_ms: NotRequired[Milliseconds]
    pace_ms: NotRequired[Milliseconds]
    paused: NotRequired[bool]
    once: NotRequired[Text]
    private: NotRequired[bool]
    spectators: NotRequired[bool]
    # Only on the admin address.
    meta: NotRequired[dict[str, Any]]


class JoinRequest(TypedDict):
    type: Literal["join"]
    id: NotRequired[Any]
    match: Text
    invite: NotRequired[Text]
    loadout: NotRequired[Loadout]
    name: NotRequired[PlayerName]
    team: NotRequired[Text]


class QuickPlayRequest(TypedDict):
    type: Literal["quick_play"]
    id: NotRequired[Any]
    setup: Text
    loadout: NotRequired[Loadout]
    name: NotRequired[PlayerName]


class WatchRequest(TypedDict):
    type: Literal["watch"]
    id: NotRequired[Any]
    match: Text
    invite: NotRequired[Text]


class SyncRequest(TypedDict):
    type: Literal["sync"]
    id: NotRequired[Any]


class StartRequest(TypedDict):
    type: Literal["start"]
    id: NotRequired[Any]


class MapRequest(TypedDict):
    type: Literal["map"]
    id: NotRequired[Any]
    name: NotRequired[Text]


class CatalogueRequest(TypedDict):
    type: Literal["catalogue"]
    id: NotRequired[Any]


class OrdersRequest(TypedDict):
    type: Literal["orders"]
    id: NotRequired[Any]
    turn: int
    car: NotRequired[Id]
    move: NotRequired[Move]
    via: NotRequired[list[Point]]
    append: NotRequired[bool]
    wait: NotRequired[list[Wait]]
    fire: NotRequired[list[Shot]]


class PreviewRequest(TypedDict):
    type: Literal["preview"]
    id: NotRequired[Any]
    turn: NotRequired[int]
    car: NotRequired[Id]
    move: NotRequired[Move]
    via: NotRequired[list[Point]]
    append: NotRequired[bool]
    wait: NotRequired[list[Wait]]
    fire: NotRequired[list[Shot]]
    moves: NotRequired[list[Move]]


class OverlayRequest(TypedDict):
    type: Literal["overlay"]
    id: NotRequired[Any]
    name: NotRequired[Text]
    area: NotRequired[Rectangle]
    goal: NotRequired[Point]
    drivers: NotRequired[bool]


class ChatRequest(TypedDict):
    type: Literal["chat"]
    id: NotRequired[Any]
    text: str
    to: NotRequired[Literal["all", "team"]]


class ResignRequest(TypedDict):
    type: Literal["resign"]
    id: NotRequired[Any]


class RematchRequest(TypedDict):
    type: Literal["rematch"]
    id: NotRequired[Any]


class MissedRequest(TypedDict):
    type: Literal["missed"]
    id: NotRequired[Any]


class PauseRequest(TypedDict):
    type: Literal["pause"]
    id: NotRequired[Any]


class ResumeRequest(TypedDict):
    type: Literal["resume"]
    id: NotRequired[Any]


class StepRequest(TypedDict):
    type: Literal["step"]
    id: NotRequired[Any]


class PingRequest(TypedDict):
    type: Literal["ping"]
    id: NotRequired[Any]


class LeaveRequest(TypedDict):
    type: Literal["leave"]
    id: NotRequired[Any]


class StepOutRequest(TypedDict):
    type: Literal["step_out"]
    id: NotRequired[Any]


class ServerAddress(TypedDict):
    address: str
    url: str


class Welcome(TypedDict):
    type: Literal["welcome"]
    id: NotRequired[Any]
    player: str
    name: str
    token: str
    matches: list[str]
    nodes: NotRequired[list[ServerAddress]]


class MapSummaryFileUnit(TypedDict):
    name: Literal["scaled", "pixels", "degrees"]
    metres: NotRequired[float]


class MapSummary(TypedDict):
    name: str
    version: NotRequired[str]
    mode: NotRequired[Mode]
    error: NotRequired[str]
    file_unit: NotRequired[MapSummaryFileUnit]


class ModeSummary(TypedDict):
    name: Mode
    objective: NotRequired[str]
    version: NotRequired[str]
    zones: list[str]
    options: dict[str, float | str | bool]
    error: NotRequired[str]


class MatchSummary(TypedDict):
    match: str
    map: str
    mode: Mode
    phase: Phase
    turn: int
    cars: int
    players: int
    open_seats: int
    spectators: bool
    deadline_ms: int
    # The setup that it was made from.
    quick_play: NotRequired[str]
    # Those that have an open seat.
    teams: NotRequired[list[str]]
    # Of the next open seat.
    loadout_rules: NotRequired[LoadoutRules]


class QuickPlaySummary(TypedDict):
    setup: str
    title: NotRequired[str]
    map: str
    mode: Mode
    players: int
    wait_ms: int


class List(TypedDict):
    type: Literal["list"]
    id: NotRequired[Any]
    maps: list[MapSummary]
    modes: list[ModeSummary]
    matches: list[MatchSummary]
    quick_play: list[QuickPlaySummary]
    next: NotRequired[str]


class OwnMatchAwaitedItem(TypedDict):
    seat: Id
    player: str
    name: str


class OwnMatch(TypedDict):
    match: str
    map: str
    mode: Mode
    phase: Phase
    turn: int
    cars: int
    players: int
    open_seats: int
    spectators: bool
    deadline_ms: int
    # The setup that it was made from.
    quick_play: NotRequired[str]
    # Those that have an open seat.
    teams: NotRequired[list[str]]
    # Of the next open seat.
    loadout_rules: NotRequired[LoadoutRules]
    role: Literal["seated", "left", "creator"]
    private: bool
    invite: NotRequired[str]
    # In a running match that is slow, or has a player away.
    awaited: NotRequired[list[OwnMatchAwaitedItem]]
    remaining_ms: NotRequired[int]


class Matches(TypedDict):
    type: Literal["matches"]
    id: NotRequired[Any]
    matches: list[OwnMatch]
    next: NotRequired[str]


class Created(TypedDict):
    type: Literal["created"]
    id: NotRequired[Any]
    match: str
    invite: NotRequired[str]


class Started(TypedDict):
    type: Literal["started"]
    id: NotRequired[Any]


class Left(TypedDict):
    type: Literal["left"]
    id: NotRequired[Any]


class Done(TypedDict):
    type: Literal["done"]
    id: NotRequired[Any]


class Pong(TypedDict):
    type: Literal["pong"]
    id: NotRequired[Any]


class Redirect(TypedDict):
    type: Literal["redirect"]
    id: NotRequired[Any]
    address: str
    url: str


ErrorCode: TypeAlias = Literal[
    "bad_json", "bad_request", "unknown_type", "too_large", "rate_limited", "too_many_connections",
    "bad_protocol", "hello_required", "already_greeted", "bad_key", "bad_token", "unknown_map",
    "unknown_setup", "bad_setup", "bad_loadout", "over_limit", "too_many_matches", "server_full",
    "forbidden", "unknown_match", "not_invited", "no_spectators", "match_full", "team_full",
    "already_in_match", "not_in_match", "already_started", "not_seated", "not_running",
    "not_finished", "not_your_car", "stale_turn", "bad_order", "paused", "unavailable",
    "internal_error"]


class ErrorReply(TypedDict):
    type: Literal["error"]
    id: NotRequired[Any]
    code: ErrorCode
    message: str
    retry_ms: NotRequired[int]


NoticeCode: TypeAlias = Literal[
    "shutdown", "moved", "paused", "resumed", "replaced", "kicked", "timeout", "map_error",
    "map_reloaded", "map_refused", "mode_error", "mode_reloaded", "mode_refused", "match_failed",
    "match_closed"]


class Notice(TypedDict):
    type: Literal["notice"]
    code: NoticeCode
    message: str
    retry_ms: NotRequired[int]
    map: NotRequired[str]
    mode: NotRequired[Mode]


class Seat(TypedDict):
    cars: list[Id]
    player: NotRequired[str]
    name: NotRequired[str]
    connected: bool
    # It was empty at the start.
    ai: bool
    # The AI drives until its player joins. While the match waits: its player has yet to come.
    left: NotRequired[Literal[True]]
    resigned: NotRequired[Literal[True]]
    reserved: NotRequired[Literal[True]]
    # While the match waits.
    team: NotRequired[str]
    loadout_rules: NotRequired[LoadoutRules]


CarStatus: TypeAlias = Literal["active", "finished", "wrecked", "retired"]


class CarArmour(TypedDict):
    front: float
    left: float
    rear: float
    right: float


class CarHealth(TypedDict):
    engine: Share
    tyres: Share
    driver: Share


class CarWeaponsItem(TypedDict):
    weapon: str
    mount: Mount


class Car(TypedDict):
    x: float
    y: float
    heading: float
    vx: float
    vy: float
    status: CarStatus
    team: str
    chassis: str
    tyres: str
    driver: str
    armour: CarArmour
    health: CarHealth
    weapons: list[CarWeaponsItem]
    # For this many more turns.
    burning: NotRequired[int]
    place: NotRequired[int]
    laps_done: NotRequired[int]
    next_checkpoint: NotRequired[int]
    gap_m: NotRequired[int]
    role: NotRequired[str]
    leader: NotRequired[bool]
    cargo_sold: NotRequired[int]


EffectName: TypeAlias = Literal[
    "damage", "puncture", "blast", "burn", "repair", "rearm", "slip", "slow", "smoke"]


class GameObject(TypedDict):
    kind: str
    x: float
    y: float
    radius: float
    effects: list[EffectName]
    weapon: NotRequired[str]
    owner: NotRequired[Id]
    team: NotRequired[str]
    carrier: NotRequired[Id]


class Hazard(TypedDict):
    kind: Literal["mine", "spikes", "oil"]
    weapon: str
    x: float
    y: float
    radius: float
    owner: NotRequired[Id]


class Result(TypedDict):
    reason: str
    winners: list[Id]
    places: list[Id]
    error: NotRequired[str]


class OwnWeapon(TypedDict):
    ammo: int
    reload_turns: int
    health: Share


class Route(TypedDict):
    wait: list[Wait]
    awaited: bool


# What only one seat may know.
class You(TypedDict):
    seat: Id
    cars: list[Id]
    weapons: dict[str, dict[str, OwnWeapon]]
    via: dict[str, list[Point]]
    routes: dict[str, Route]


class StateMap(TypedDict):
    name: str
    version: str


class StateRules(TypedDict):
    turns: NotRequired[int]
    damage: bool
    budget: float
    sight_m: NotRequired[float]
    seed: NotRequired[int]


class StateProgress(TypedDict):
    laps: NotRequired[int]
    wave: NotRequired[int]
    waves: NotRequired[int]
    destination: NotRequired[Point]


class State(TypedDict):
    phase: Phase
    mode: Mode
    objective: str
    text: NotRequired[str]
    map: StateMap
    rules: StateRules
    progress: StateProgress
    scores: NotRequired[dict[str, float]]
    seats: dict[str, Seat]
    cars: dict[str, Car]
    objects: dict[str, GameObject]
    hazards: dict[str, Hazard]
    trails: dict[str, dict[str, Point]]
    result: NotRequired[Result]
    # The player who may start the waiting match.
    starter: NotRequired[str]
    # The id of the match that follows this one.
    rematch: NotRequired[str]
    paused: NotRequired[Literal[True]]
    you: NotRequired[You]


# As they were accepted.
class Orders(TypedDict):
    car: Id
    move: NotRequired[Move]
    via: NotRequired[list[Point]]
    append: NotRequired[bool]
    wait: NotRequired[list[Wait]]
    fire: list[Shot]


# Until the open turn's deadline, or until a waiting match starts by itself.
RemainingMs: TypeAlias = int | None


class Snapshot(TypedDict):
    type: Literal["snapshot"]
    id: NotRequired[Any]
    match: str
    turn: int
    car: NotRequired[Id]
    remaining_ms: RemainingMs
    orders: list[Orders]
    # The seats that the open turn waits for.
    awaited: list[Id]
    deadline_ms: int
    slow: NotRequired[Literal[True]]
    # How many turns `missed` would give.
    missed: NotRequired[int]
    state: State


class Ack(TypedDict):
    type: Literal["ack"]
    id: NotRequired[Any]
    turn: int


class Contact(TypedDict):
    kind: Literal["wall", "trail", "car", "wreck", "hazard"]
    t: Share
    at: Point
    speed: float
    car: NotRequired[Id]
    hazard: NotRequired[Id]


class MovePreview(TypedDict):
    track: Track
    end: Pose
    contacts: list[Contact]
    shots: list[PossibleShot]


class Preview(TypedDict):
    type: Literal["preview"]
    id: NotRequired[Any]
    car: Id
    track: Track
    end: Pose
    contacts: list[Contact]
    shots: list[PossibleShot]


class Previews(TypedDict):
    type: Literal["previews"]
    id: NotRequired[Any]
    car: Id
    previews: list[MovePreview]


# An RFC 7396 merge patch to the state.
Patch: TypeAlias = dict[str, Any]


class ShotEvent(TypedDict):
    type: Literal["shot"]
    t: Share
    car: Id
    weapon: str
    at: Point
    other: NotRequired[Id]
    to: NotRequired[Point]
    chance: NotRequired[Share]


class HitEvent(TypedDict):
    type: Literal["hit"]
    t: Share
    car: NotRequired[Id]
    other: Id
    at: Point
    weapon: NotRequired[str]
    object: NotRequired[Id]
    hazard: NotRequired[Id]
    side: NotRequired[Side]
    damage: float
    reason: NotRequired[Literal["blast", "burn"]]


class DropEvent(TypedDict):
    type: Literal["drop"]
    t: Share
    car: Id
    weapon: str
    object: Id
    hazard: NotRequired[Id]
    at: Point


class BlastEvent(TypedDict):
    type: Literal["blast"]
    t: Share
    car: NotRequired[Id]
    weapon: NotRequired[str]
    at: Point
    radius: float


class TouchEvent(TypedDict):
    type: Literal["touch"]
    t: Share
    car: Id
    object: Id
    hazard: NotRequired[Id]
    at: Point


class ImpactEvent(TypedDict):
    type: Literal["impact"]
    t: Share
    car: Id
    other: NotRequired[Id]
    at: Point
    side: NotRequired[Side]
    damage: float
    other_damage: NotRequired[float]
    speed: NotRequired[float]


class KillEvent(TypedDict):
    type: Literal["kill"]
    t: Share
    car: Id
    other: NotRequired[Id]
    at: Point


class LapEvent(TypedDict):
    type: Literal["lap"]
    t: Share
    car: Id
    number: int
    seconds: float


class FinishEvent(TypedDict):
    type: Literal["finish"]
    t: Share
    car: Id
    number: int
    seconds: NotRequired[float]
    at: NotRequired[Point]


class MissedEvent(TypedDict):
    type: Literal["missed"]
    t: Share
    car: Id
    number: int
    at: Point


class WrongWayEvent(TypedDict):
    type: Literal["wrong_way"]
    t: Share
    car: Id
    at: Point


class PenaltyEvent(TypedDict):
    type: Literal["penalty"]
    t: Share
    car: Id
    seconds: float


class RetireEvent(TypedDict):
    type: Literal["retire"]
    t: Share
    car: Id
    at: Point
    reason: Literal["resigned", "no_route", "no_room", "towed"]


class SpawnEvent(TypedDict):
    type: Literal["spawn"]
    t: Share
    car: Id
    at: Point
    reason: NotRequired[Literal["respawn"]]


class MovedEvent(TypedDict):
    type: Literal["moved"]
    t: Share
    car: Id
    at: Point
    to: NotRequired[Point]
    reason: NotRequired[Literal["towed"]]


class ServiceEvent(TypedDict):
    type: Literal["service"]
    t: Share
    car: Id
    at: Point
    reason: str


class LeaderEvent(TypedDict):
    type: Literal["leader"]
    t: Share
    car: Id
    at: Point


class WaveEvent(TypedDict):
    type: Literal["wave"]
    t: Share
    number: int
    reason: Literal["began", "ended"]


class RouteEvent(TypedDict):
    type: Literal["route"]
    t: Share
    car: Id
    at: Point
    reason: Literal["arrived", "unreachable", "attacked"]


class ScriptEvent(TypedDict):
    type: Literal["script"]
    t: Share
    name: str
    car: NotRequired[Id]
    other: NotRequired[Id]
    object: NotRequired[Id]
    at: NotRequired[Point]
    data: NotRequired[Any]


GameEvent: TypeAlias = (
    ShotEvent | HitEvent | DropEvent | BlastEvent | TouchEvent | ImpactEvent | KillEvent | LapEvent
    | FinishEvent | MissedEvent | WrongWayEvent | PenaltyEvent | RetireEvent | SpawnEvent |
    MovedEvent | ServiceEvent | LeaderEvent | WaveEvent | RouteEvent | ScriptEvent)


class Turn(TypedDict):
    type: Literal["turn"]
    turn: int
    remaining_ms: RemainingMs
    tracks: dict[str, Track]
    starts: NotRequired[dict[str, Pose]]
    events: list[GameEvent]
    patch: Patch


class Update(TypedDict):
    type: Literal["update"]
    remaining_ms: RemainingMs
    patch: Patch


class Awaited(TypedDict):
    type: Literal["awaited"]
    turn: int
    seats: list[Id]


class Chat(TypedDict):
    type: Literal["chat"]
    player: str
    name: str
    seat: NotRequired[Id]
    to: Literal["all", "team", "spectators"]
    text: str


class Missed(TypedDict):
    type: Literal["missed"]
    id: NotRequired[Any]
    messages: list[Snapshot | Turn]
    chat: list[Chat]


class RoadMarkersItem(TypedDict):
    at: Point
    meta: dict[str, Any]


class Road(TypedDict):
    name: str
    loop: bool
    circuit: bool
    closed: NotRequired[Literal[True]]
    surface: Surface
    centre: list[Point]
    left: list[Point]
    right: list[Point]
    markers: list[RoadMarkersItem]
    meta: NotRequired[dict[str, Any]]


class CheckpointGatesItem(TypedDict):
    at: Point
    left: Point
    right: Point


class Checkpoint(TypedDict):
    distance_m: float
    gates: list[CheckpointGatesItem]
    meta: NotRequired[dict[str, Any]]


class Station(TypedDict):
    name: str
    stop: Point
    radius: float
    turns: int
    offers: list[Literal["repair", "ammunition", "trade"]]
    meta: NotRequired[dict[str, Any]]


class Zone(TypedDict):
    name: str
    polygon: list[Point]
    centre: Point
    meta: NotRequired[dict[str, Any]]


class GameMapSurfacesItem(TypedDict):
    polygon: list[Point]
    surface: Surface
    under_roads: bool
    meta: NotRequired[dict[str, Any]]


class GameMapObstaclesItem(TypedDict):
    polygon: list[Point]
    meta: NotRequired[dict[str, Any]]


class GameMapSpawnsItem(TypedDict):
    x: float
    y: float
    heading: float
    meta: NotRequired[dict[str, Any]]


class GameMapDestination(TypedDict):
    at: Point
    radius: float


class GameMap(TypedDict):
    type: Literal["map"]
    id: NotRequired[Any]
    format: int
    name: str
    version: str
    mode: Mode
    meta: NotRequired[dict[str, Any]]
    extent: Rectangle
    bounds: NotRequired[Rectangle]
    repeat: NotRequired[Point]
    ground: Surface
    roads: list[Road]
    surfaces: list[GameMapSurfacesItem]
    obstacles: list[GameMapObstaclesItem]
    walls: list[list[Point]]
    finish: NotRequired[list[Point]]
    checkpoints: list[Checkpoint]
    spawns: list[GameMapSpawnsItem]
    stations: list[Station]
    zones: list[Zone]
    destination: NotRequired[GameMapDestination]


class DamageEffect(TypedDict):
    effect: Literal["damage"]
    points: float


class PunctureEffect(TypedDict):
    effect: Literal["puncture"]
    points: float


class BlastEffect(TypedDict):
    effect: Literal["blast"]
    points: float
    radius_m: float


class BurnEffect(TypedDict):
    effect: Literal["burn"]
    points: float
    turns: int


class RepairEffect(TypedDict):
    effect: Literal["repair"]
    share: float


class RearmEffect(TypedDict):
    effect: Literal["rearm"]
    share: float


class SlipEffect(TypedDict):
    effect: Literal["slip"]
    grip: float


class SlowEffect(TypedDict):
    effect: Literal["slow"]
    speed: float


class SmokeEffect(TypedDict):
    effect: Literal["smoke"]
    visibility_m: float


Effect: TypeAlias = (
    DamageEffect | PunctureEffect | BlastEffect | BurnEffect | RepairEffect | RearmEffect |
    SlipEffect | SlowEffect | SmokeEffect)


# Shares of the chassis's own grip and top speed.
class Traction(TypedDict):
    grip: float
    speed: float


class DamageShares(TypedDict):
    engine: NotRequired[float]
    tyres: NotRequired[float]
    weapons: NotRequired[float]
    driver: NotRequired[float]


class ChassisArmour(TypedDict):
    front: float
    left: float
    rear: float
    right: float


class ChassisStockWeaponsItem(TypedDict):
    weapon: str
    mount: NotRequired[Mount]


class ChassisMounts(TypedDict):
    front: NotRequired[int]
    left: NotRequired[int]
    rear: NotRequired[int]
    right: NotRequired[int]
    roof: NotRequired[int]


class Chassis(TypedDict):
    length_m: float
    width_m: float
    mass_kg: float
    # At most the length.
    wheelbase_m: float
    # Of the rear axle, at full lock.
    turn_radius_m: float
    # m/s^2 in all directions together.
    grip: float
    # m/s^2 at full throttle.
    drive: float
    # m/s^2, as far as grip allows.
    brake: float
    top_speed: float
    reverse_speed: float
    # m/s^2 lost when coasting at top speed.
    drag: float
    # The rear axle's grip over the front's.
    rear_grip: NotRequired[float]
    # The share of the weight that full braking moves forward.
    weight_transfer: NotRequired[float]
    armour: ChassisArmour
    # The most that its weapons may weigh.
    payload_kg: float
    stock_tyres: str
    stock_weapons: NotRequired[list[ChassisStockWeaponsItem]]
    price: float
    # How many weapons a player may put in each place. Without it, any number.
    mounts: ChassisMounts


class Tyres(TypedDict):
    tarmac: Traction
    dirt: Traction
    grass: Traction
    sand: Traction
    mud: Traction
    ice: Traction
    price: float


class Weapon(TypedDict):
    delivery: Literal["aimed", "dropped"]
    effects: list[Effect]
    # With "damage", short for a delivery and one effect.
    kind: NotRequired[Literal["gun", "mine", "spikes", "oil"]]
    damage: NotRequired[float]
    price: float
    mass_kg: float
    ammo: int
    reload_turns: NotRequired[int]
    mounts: list[Mount]
    range_m: NotRequired[float]
    accuracy: NotRequired[float]
    arc_deg: NotRequired[float]
    radius_m: NotRequired[float]
    lasts_turns: NotRequired[int]
    slides: NotRequired[bool]
    single_use: NotRequired[bool]


class DriverWeights(TypedDict):
    caution: NotRequired[float]
    ramming: NotRequired[float]
    closeness: NotRequired[float]
    wariness: NotRequired[float]
    focus: NotRequired[float]
    cover: NotRequired[float]
    whim: NotRequired[float]


class Driver(TypedDict):
    skill: float
    aggression: float
    gunnery: float
    tactics: NotRequired[Literal["simple", "planning"]]
    # Off, it does not look ahead for obstacles.
    two_second_check: NotRequired[bool]
    # What a planning driver cares for in a fight.
    weights: NotRequired[DriverWeights]


class CatalogueFormulasHit(TypedDict):
    best_chance: NotRequired[float]
    lost_at_full_range: NotRequired[float]
    halving_crossing_speed: NotRequired[float]
    full_size_m: NotRequired[float]
    lost_on_a_point_target: NotRequired[float]
    lost_at_full_cornering: NotRequired[float]
    lost_without_gunnery: NotRequired[float]
    lost_when_ruined: NotRequired[float]
    gained_per_sustained_shot: NotRequired[float]
    most_sustained_shots: NotRequired[int]


class CatalogueFormulasDamage(TypedDict):
    standard_mass_kg: NotRequired[float]
    engine_points: NotRequired[float]
    driver_points: NotRequired[float]
    tyre_points: NotRequired[float]
    weapon_points: NotRequired[float]
    roof_exposure: NotRequired[float]
    front: NotRequired[DamageShares]
    flank: NotRequired[DamageShares]
    rear: NotRequired[DamageShares]
    ruined_engine_drive: NotRequired[float]
    ruined_engine_speed: NotRequired[float]
    ruined_tyres_grip: NotRequired[float]
    ruined_driver_steering: NotRequired[float]


class CatalogueFormulasImpact(TypedDict):
    harmless_jolt: NotRequired[float]
    points_per_jolt_from_a_wall: NotRequired[float]
    points_per_jolt_from_a_car: NotRequired[float]
    share_past_the_bumper: NotRequired[float]


class CatalogueFormulas(TypedDict):
    hit: NotRequired[CatalogueFormulasHit]
    damage: NotRequired[CatalogueFormulasDamage]
    impact: NotRequired[CatalogueFormulasImpact]


Catalogue = TypedDict("Catalogue", {
    "type": Literal["catalogue"],
    "id": NotRequired[Any],
    "version": str,
    "$schema": NotRequired[str],
    "format": Literal[1],
    "default_chassis": NotRequired[str],
    "default_driver": NotRequired[str],
    "chassis": dict[str, Chassis],
    "tyres": dict[str, Tyres],
    "weapons": dict[str, Weapon],
    "drivers": dict[str, Driver],
    "formulas": NotRequired[CatalogueFormulas],
    "budget": float,
})


class OverlayPathsItem(TypedDict):
    name: str
    waypoints: list[Point]
    numbers: list[int]


class OverlayRacingLine(TypedDict):
    points: list[Point]
    speeds: list[float]


class OverlayJunctionsItem(TypedDict):
    at: Point
    exits: int


class OverlayChokePointsItem(TypedDict):
    at: Point
    width: float


class OverlayGrid(TypedDict):
    origin: Point
    cell: float
    columns: int
    rows: int
    clearance: list[float]
    flow: NotRequired[list[float]]


class Overlay(TypedDict):
    type: Literal["overlay"]
    id: NotRequired[Any]
    version: str
    paths: list[OverlayPathsItem]
    racing_line: NotRequired[OverlayRacingLine]
    roads: list[list[Point]]
    junctions: list[OverlayJunctionsItem]
    choke_points: list[OverlayChokePointsItem]
    grid: OverlayGrid


class Decision(TypedDict):
    decision: str
    why: str
    saw: list[str]
    look_ahead: list[Pose]
    steer: float
    throttle: float
    fire: list[Shot]


class Decisions(TypedDict):
    type: Literal["decisions"]
    turn: int
    drivers: dict[str, Decision]


class MatchFacts(TypedDict):
    match: str
    meta: dict[str, Any]
    # Absent if the backend created it.
    creator: NotRequired[str]
    # As RFC 3339 has it.
    timestamp: str


class TallyWeaponsItem(TypedDict):
    weapon: str
    shots: int
    hits: int
    damage: float


class Tally(TypedDict):
    laps_s: list[float]
    kills: int
    wall_hits: int
    car_hits: int
    weapons: list[TallyWeaponsItem]


# After `match_failed`, it has only `player`, `absent` and `resigned`.
class CarRecord(TypedDict):
    player: NotRequired[str]
    # They never came, had left, or were kicked.
    absent: NotRequired[bool]
    resigned: NotRequired[Literal[True]]
    place: NotRequired[int]
    team: NotRequired[str]
    status: NotRequired[CarStatus]
    laps_done: NotRequired[int]
    cargo_sold: NotRequired[int]
    tally: NotRequired[Tally]
    loadout: NotRequired[Loadout]
    condition: NotRequired[Condition]


class MatchEnded(TypedDict):
    type: Literal["match.ended"]
    match: str
    meta: dict[str, Any]
    # Absent if the backend created it.
    creator: NotRequired[str]
    # As RFC 3339 has it.
    timestamp: str
    map: NotRequired[str]
    mode: NotRequired[Mode]
    turns: NotRequired[int]
    reason: str
    winners: list[Id]
    places: list[Id]
    error: NotRequired[str]
    scores: NotRequired[dict[str, float]]
    cars: dict[str, CarRecord]


class MatchAwaiting(TypedDict):
    type: Literal["match.awaiting"]
    match: str
    meta: dict[str, Any]
    # Absent if the backend created it.
    creator: NotRequired[str]
    # As RFC 3339 has it.
    timestamp: str
    turn: int
    players: list[str]
    deadline: str


class MatchStanding(TypedDict):
    match: str
    meta: dict[str, Any]
    # Absent if the backend created it.
    creator: NotRequired[str]
    # As RFC 3339 has it.
    timestamp: str
    turn: int
    state: State
    cars: dict[str, CarRecord]


class ResultPage(TypedDict):
    results: list[MatchEnded]
    next: str
    # A result after the cursor is no longer kept.
    gap: NotRequired[bool]


Request: TypeAlias = (
    HelloRequest | ListRequest | MatchesRequest | CreateRequest | JoinRequest | QuickPlayRequest |
    WatchRequest | SyncRequest | StartRequest | MapRequest | CatalogueRequest | OrdersRequest |
    PreviewRequest | OverlayRequest | ChatRequest | ResignRequest | RematchRequest | MissedRequest |
    PauseRequest | ResumeRequest | StepRequest | PingRequest | LeaveRequest | StepOutRequest)


Reply: TypeAlias = (
    Welcome | List | Matches | Created | Started | Left | Done | Pong | Redirect | ErrorReply |
    Snapshot | Ack | Preview | Previews | Missed | GameMap | Catalogue | Overlay)


Push: TypeAlias = Notice | Turn | Update | Awaited | Chat | Decisions


Message: TypeAlias = Reply | Push
