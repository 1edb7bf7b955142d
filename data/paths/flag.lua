-- Capture the flag: bring the other team's flag to your own base, while your own flag is there.
-- The first team has the zone base_1, and the second has base_2.

local function send_home(match, side)
  match:drop(side.flag, side.base)
  side.away, side.lying = false, 0
end

local function touch(match, car, side)
  if car.team ~= side.flag.team then
    if not match:carry(side.flag, car) then return end
    side.away, side.lying = true, 0
    match:emit("take", { car = car, at = car, data = { team = side.flag.team } })
  elseif side.away then
    match:emit("return", { car = car, at = side.flag, data = { team = car.team } })
    send_home(match, side)
  end
end

local function settle(match, side)
  local flag, carrier = side.flag, side.flag.carrier
  if carrier then
    local own = match.memory[carrier.team]
    if own.away or not match:crossed(carrier, own.base) then return end
    match:emit("capture", { car = carrier, at = carrier, data = { team = flag.team } })
    match:say(("Team %s has captured the flag."):format(carrier.team))
    send_home(match, side)
    if match:score(carrier.team, 1) >= match.options.captures then match:finish() end
  elseif side.away then
    side.lying = side.lying + 1
    if side.lying == 1 then match:emit("drop", { at = flag, data = { team = flag.team } }) end
    if side.lying <= match.options.return_turns then return end
    match:emit("return", { at = flag, data = { team = flag.team } })
    send_home(match, side)
  end
end

---@type Mode
return {
  objective = "Bring the other team's flag to your base, while your own flag is there.",
  zones = { "base_1", "base_2" },
  teams = 2,
  turns = 900,
  options = {
    captures = { default = 2, min = 1, max = 1000 },
    respawn_turns = { default = 10, min = 1, max = 1000 },
    return_turns = { default = 15, min = 1, max = 1000 },
  },

  start = function(match)
    assert(#match.teams == 2, "flag needs exactly two teams")
    for i, team in ipairs(match.teams) do
      local base = "base_" .. i
      local flag = match:place { kind = "flag", at = base, radius = 3, team = team }
      match.memory[team] = { base = base, flag = flag, lying = 0, rival = match.teams[3 - i] }
    end
    for _, car in ipairs(match.cars) do -- whoever starts on the wrong side goes home
      local own = match.memory[car.team]
      if match:distance(car, own.base) > match:distance(car, match.memory[own.rival].base) then
        match:respawn(car, own.base)
      end
    end
  end,

  reload = function(match) -- a new map may have moved the bases
    for _, team in ipairs(match.teams) do
      if not match.memory[team].away then send_home(match, match.memory[team]) end
    end
  end,

  turn = function(match, events)
    for _, event in ipairs(events) do
      local flag = event.type == "touch" and event.object
      if flag and flag.kind == "flag" and not flag.carrier and event.car.status == "active" then
        touch(match, event.car, match.memory[flag.team])
      end
    end
    for _, team in ipairs(match.teams) do settle(match, match.memory[team]) end
    for _, car in ipairs(match.cars) do
      if car.out_turns >= match.options.respawn_turns then match:respawn(car) end
    end
  end,

  goal = function(match, car)
    local own = match.memory[car.team]
    local prize = match.memory[own.rival].flag
    local thief, runner = own.flag.carrier, prize.carrier
    if runner == car and not own.away then return { go_to = own.base } end
    if thief then return { attack = thief } end
    if own.away then return { go_to = own.flag } end
    if runner then return { escort = runner } end
    return { go_to = prize }
  end,
}
