-- King of the hill: the team with the most cars on the hill holds it, and scores each turn.
-- A tie leaves the hill with its holder, so that two even teams cannot stall the match.

---@param match Match
---@return string? team
local function holder(match)
  local counts, best, most = {}, nil, 0
  for _, car in ipairs(match.cars) do
    if car.status == "active" and match:inside(car, "hill") then
      local count = (counts[car.team] or 0) + 1
      counts[car.team] = count
      if count > most then
        best, most = car.team, count
      elseif count == most then
        best = nil
      end
    end
  end
  local last = match.memory.holder
  return counts[last] == most and last or best
end

---@type Mode
return {
  objective = "Take the hill with more cars than any other team, and hold it to score each turn.",
  zones = { "hill" },
  teams = 2,
  turns = 600,
  options = {
    points = { default = 60, min = 1, max = 100000 },
    respawn_turns = { default = 5, min = 1, max = 1000 },
  },

  turn = function(match)
    local team = holder(match)
    if team ~= match.memory.holder then
      match.memory.holder = team
      match:say(team and ("Team %s holds the hill."):format(team))
      if team then match:emit("hill", { data = { team = team } }) end
    end
    if team and match:score(team, 1) >= match.options.points then match:finish() end

    for _, car in ipairs(match.cars) do
      if car.out_turns >= match.options.respawn_turns then match:respawn(car) end
    end
  end,

  goal = function()
    return { hold = "hill" }
  end,
}
