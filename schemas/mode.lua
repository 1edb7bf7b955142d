---@meta
-- Annotations of the script API, for the Lua language server. docs/modes.md has the details.

---@alias Point { x: number, y: number }|[number, number]
---@alias Place Car|Object|Zone|Point|string  A string is a zone's name.
---@alias Team string|Car
---@alias OptionRule boolean|number|string|{ default: number, min: number?, max: number? }

---The table that a script returns.
---@class Mode
---@field start? fun(match: Match) Once, when play begins.
---@field turn? fun(match: Match, events: Event[]) After each turn's damage.
---@field goal? fun(match: Match, car: Car): Goal? For each car that the AI is about to drive.
---@field reload? fun(match: Match) The match has adopted a new script or map.
---@field objective? string How to win, in a line.
---@field zones? string[] That a map must have.
---@field options? table<string, OptionRule> What `create` may set.
---@field teams? integer
---@field cars? integer
---@field turns? integer
---@field sight_m? number Fog.

---One of the first five. With no goal, a driver fights as in an arena.
---@class Goal
---@field go_to? Place
---@field hold? Place
---@field attack? Car
---@field escort? Car
---@field flee? Place
---@field radius? number How near is there.

---@class (exact) Car
---@field id integer
---@field team string
---@field chassis string
---@field driver string
---@field status "active"|"wrecked"|"retired"
---@field x number
---@field y number
---@field heading number Radians, anticlockwise from +x.
---@field speed number
---@field condition number From 1, new, to 0.
---@field ammo number The share of a full load that its aimed weapons have.
---@field out_turns integer 0 while it is active.
---@field carrying Object?
---@field seated boolean Whether it is a player's.

---@class (exact) Object
---@field id integer
---@field exists boolean
---@field kind string
---@field x number
---@field y number
---@field radius number
---@field team string?
---@field carrier Car?
---@field owner Car?
---@field weapon string?
---@field turns_left integer?

---@class (exact) Event
---@field type "kill"|"hit"|"impact"|"touch"|"shot"|"drop"|"blast"|"service"|"retire"|"route"
---@field t number From 0 to 1 within the turn.
---@field car Car?
---@field other Car?
---@field object Object?
---@field at { x: number, y: number }?
---@field weapon string?
---@field side "front"|"left"|"rear"|"right"?
---@field damage number?
---@field other_damage number?
---@field speed number?
---@field reason string?

---@class (exact) Zone
---@field name string
---@field x number
---@field y number
---@field radius number The room round x and y.
---@field meta table

---@class NewCar
---@field at Place
---@field heading? number
---@field team? string
---@field driver? string
---@field chassis? string
---@field tyres? string
---@field weapons? { weapon: string, mount: string? }[]

---@class NewObject
---@field at Place
---@field kind? string Needed unless there is a weapon.
---@field radius? number
---@field team? Team
---@field owner? Car
---@field turns? integer
---@field single_use? boolean
---@field effects? table[] As in the catalogue.
---@field weapon? string A dropped weapon of the catalogue.

---@class Match
---@field memory table All that a script remembers: plain data, cars and objects.
---@field cars Car[]
---@field objects Object[]
---@field teams string[]
---@field scores table<string, number>
---@field zones table<string, Zone>
---@field options table<string, any>
---@field turn integer
---@field turns integer
---@field map string
local Match = {}

---@param place Place
---@param zone Zone|string
---@return boolean
function Match:inside(place, zone) end

---Whether the car was in the zone at any moment of the turn.
---@param car Car
---@param zone Zone|string
---@return boolean
function Match:crossed(car, zone) end

---@param a Place
---@param b Place
---@return number metres
function Match:distance(a, b) end

---Whether no wall stands between them.
---@param a Place
---@param b Place
---@return boolean
function Match:clear(a, b) end

---@generic T
---@param place Place
---@param list T[]
---@param test? fun(item: T): any
---@return T? nearest
---@return number metres
function Match:nearest(place, list, test) end

---Adds to a team's score.
---@param team Team
---@param points number
---@return number total
function Match:score(team, points) end

---Ends the match after this turn. With no winners named, the top score wins.
---@param winners? Team|Team[]
---@param reason? string
function Match:finish(winners, reason) end

---Sets the line that clients show.
---@param text string?
function Match:say(text) end

---Sends clients an event.
---@param name string
---@param event? { car: Car?, other: Car?, object: Object?, at: Place?, data: table? }
function Match:emit(name, event) end

---Puts a car back in play, whole and loaded.
---@param car Car
---@param place? Place By default, where it started.
---@param heading? number
---@return boolean done
function Match:respawn(car, place, heading) end

---@param car NewCar
---@return Car? car Absent if there is no room.
function Match:spawn(car) end

---@param car Car
---@param share? number
function Match:repair(car, share) end

---@param car Car
---@param share? number
function Match:rearm(car, share) end

---@param car Car
---@param points number
function Match:damage(car, points) end

---@param car Car
function Match:wreck(car) end

---@param object NewObject
---@return Object
function Match:place(object) end

---@param object Object
---@param car Car
---@return boolean done
function Match:carry(object, car) end

---@param object Object
---@param place? Place
function Match:drop(object, place) end

---@param object Object
function Match:remove(object) end
