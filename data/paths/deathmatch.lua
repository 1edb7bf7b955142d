-- Deathmatch: a point for each kill, wrecks come back, and pickups repair and rearm.
-- Pickups lie in the zones whose names begin with "repair" or "ammunition". A map need have none.

local effects = {
  repair = { { effect = "repair", share = 0.5 } },
  ammunition = { { effect = "rearm", share = 1 } },
}

local function find_spots(match)
  for _, spot in ipairs(match.memory.spots or {}) do
    if spot.pickup then match:remove(spot.pickup) end
  end
  match.memory.spots = {}
  for name in pairs(match.zones) do
    local kind = name:match("^repair") or name:match("^ammunition")
    if kind then table.insert(match.memory.spots, { zone = name, kind = kind, due = 0 }) end
  end
end

local function restock(match)
  for _, spot in ipairs(match.memory.spots) do
    if spot.pickup and not spot.pickup.exists then
      spot.pickup, spot.due = nil, match.turn + match.options.pickup_turns
    elseif not spot.pickup and match.turn >= spot.due then
      spot.pickup = match:place {
        kind = spot.kind, at = spot.zone, radius = 2.5, single_use = true, effects = effects[spot.kind],
      }
    end
  end
end

local function lay_out(match)
  find_spots(match)
  restock(match)
end

---@type Mode
return {
  objective = "Wreck other cars to score. Wrecks come back, and pickups repair and rearm.",
  turns = 600,
  options = {
    kills = { default = 5, min = 1, max = 100000 },
    respawn_turns = { default = 5, min = 1, max = 1000 },
    pickup_turns = { default = 20, min = 1, max = 1000 },
  },

  start = lay_out,
  reload = lay_out,

  turn = function(match, events)
    for _, event in ipairs(events) do
      local what = event.type
      if what == "kill" and event.other and event.other.team ~= event.car.team then
        match:say(("Car %d has wrecked car %d."):format(event.other.id, event.car.id))
        if match:score(event.other.team, 1) >= match.options.kills then match:finish() end
      elseif what == "touch" and effects[event.object.kind] then
        match:emit("pickup", { car = event.car, at = event.at, data = { kind = event.object.kind } })
      end
    end
    restock(match)
    for _, car in ipairs(match.cars) do
      if car.out_turns >= match.options.respawn_turns then match:respawn(car) end
    end
  end,

  -- With no goal, a driver fights as it would in an arena.
  goal = function(match, car)
    local need = car.ammo < 0.15 and "ammunition" or car.condition < 0.7 and "repair"
    if not need then return nil end
    local pickup, distance = match:nearest(car, match.objects, function(object) return object.kind == need end)
    return distance < 90 and { go_to = pickup } or nil
  end,
}
