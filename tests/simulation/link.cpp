#include "link.hpp"

namespace wreckon::simulation {
namespace {

/// Longer than a takeover.
constexpr Duration longest_wait = 4s;

}  // namespace

Link::Link(Timeline& timeline, Oracle& oracle, std::string name, std::shared_ptr<Pipe> pipe,
           OnReply on_reply)
    : timeline_(timeline),
      oracle_(oracle),
      name_(std::move(name)),
      pipe_(std::move(pipe)),
      on_reply_(std::move(on_reply)) {
  pipe_->on_bytes = [this](std::string_view bytes) { on_bytes(bytes); };
  pipe_->on_closed = [this] {
    timeline_.trace("{} is closed", name_);
    is_open_ = false;
  };
}

void Link::ask(Json request) {
  request["id"] = ++requests_;
  send_garbage(request.dump());
  unanswered_.back() = std::move(request);
}

void Link::send_garbage(const std::string& line) {
  timeline_.trace("{} > {:.200}", name_, line);
  if (unanswered_.empty()) answered_at_ = timeline_.now();
  unanswered_.push_back({{"type", "garbage"}, {"id", nullptr}});
  pipe_->send(line + '\n');
}

void Link::finish_sending() {
  timeline_.trace("{} finishes sending", name_);
  has_finished_ = true;
  pipe_->finish_sending();
}

void Link::stop_reading_for(Duration time) {
  if (reads_from_ > timeline_.now()) return;
  reads_from_ = timeline_.now() + time;
  pipe_->set_reading(false);
  timeline_.at(reads_from_, [pipe = pipe_] { pipe->set_reading(true); });
}

void Link::check_progress(Time sound_since) const {
  const Time overdue = timeline_.now() - longest_wait;
  if (!is_open_ || std::max(sound_since, reads_from_) > overdue) return;
  if (!unanswered_.empty() && answered_at_ < overdue) {
    timeline_.require(false, "stalled: {} has no reply to {}", name_, unanswered_.front().dump());
  }
  timeline_.require(!is_in_match() || deadline_.value_or(overdue) >= overdue,
                    "stalled: turn {} of {} is past its deadline", turn_, match_);
  timeline_.require(!has_finished_ || answered_at_ >= overdue, "{} was never closed", name_);
}

void Link::on_bytes(std::string_view bytes) {
  unread_ += bytes;
  std::size_t taken = 0;
  for (std::size_t end = 0; (end = unread_.find('\n', taken)) != std::string::npos;
       taken = end + 1) {
    on_line(std::string_view(unread_).substr(taken, end - taken));
  }
  unread_.erase(0, taken);
}

void Link::on_line(std::string_view line) {
  timeline_.trace("{} < {:.200}", name_, line);
  const Json message = Json::parse(line);
  const Json& type = message["type"];
  if (type == "welcome") player_ = message["player"];
  oracle_.check_no_secret(line, player_);
  const bool is_push = type == "turn" || type == "update" || type == "notice" || type == "chat" ||
                       type == "awaited" || message.value("code", "") == "too_many_connections";
  is_push ? on_push(message) : on_answer(message);
}

void Link::on_push(const Json& push) {
  if (push.contains("code")) {
    timeline_.require(push["code"] != "match_failed", "match {} failed", match_);
    if (push["code"] == "match_closed") match_.clear();
    return;
  }
  timeline_.require(is_in_match(), "{} was sent a patch with no snapshot before it", name_);
  if (!is_in_match()) return;
  if (push["type"] == "chat") return on_chat(push);
  if (push["type"] == "awaited") {
    return timeline_.require(push["turn"] == turn_, "{} is told who is awaited in another turn",
                             name_);
  }
  if (push["type"] == "turn") {
    timeline_.require(push["turn"] == turn_++, "{} missed a turn of {}", name_, match_);
    check_turn(push);
  }
  state_.merge_patch(push["patch"]);
  oracle_.check_state(match_, turn_, state_);
  note_deadline(push);
}

void Link::check_turn(const Json& turn) {
  const bool is_fogged = is_seated() && state_["rules"].contains("sight_m");
  oracle_.check_turn(match_, is_fogged ? state_["you"]["seat"].dump() : "", turn);
}

void Link::on_chat(const Json& chat) {
  if (chat["to"] == "all") return;
  timeline_.require(is_seated() == (chat["to"] == "team"), "a secret was told to {}: chat", name_);
  if (!is_seated() || !is_in_phase("running") || state_["rules"].contains("sight_m")) return;
  const auto team_of = [&](const Json& seat) {
    return state_["cars"][state_["seats"][seat.get<std::string>()]["cars"][0].get<std::string>()]
                 ["team"];
  };
  timeline_.require(team_of(chat["seat"]) == team_of(state_["you"]["seat"]),
                    "a secret was told to {}: another team's chat", name_);
}

void Link::on_missed(const Json& messages) {
  int earlier = 0;
  for (std::size_t i = 0; i < messages.size(); i += 2) {
    Json state = messages[i]["state"];
    const Json& played = messages[i + 1];
    const int turn = played["turn"];
    timeline_.require(
        messages[i]["turn"] == turn && std::exchange(earlier, turn) < turn && turn < turn_,
        "{}'s missed turns are out of order", name_);
    timeline_.require(state["you"]["seat"] == state_["you"]["seat"],
                      "a secret was told to {}: another seat's turn", name_);
    state.merge_patch(played["patch"]);
    check_turn(played);
    oracle_.check_state(match_, turn + 1, state);
  }
}

void Link::note_deadline(const Json& message) {
  const Json& remaining_ms = message["remaining_ms"];
  deadline_.reset();
  if (!remaining_ms.is_null() && !is_in_phase("waiting"))
    deadline_ = timeline_.now() + 1ms * remaining_ms.get<int>();
}

void Link::on_answer(const Json& reply) {
  const Json id = reply.value("id", Json());
  if (unanswered_.empty() || unanswered_.front()["id"] != id) {
    return timeline_.require(false, "out of order: {} got the reply to {} while it awaited {}",
                             name_, id.dump(),
                             unanswered_.empty() ? "none" : unanswered_.front().dump());
  }
  const Json request = std::move(unanswered_.front());
  unanswered_.pop_front();
  answered_at_ = timeline_.now();

  const Json& type = reply["type"];
  if (type == "snapshot") {
    on_snapshot(request, reply);
  } else if (type == "ack") {
    const int order =
        static_cast<int>(std::lround(request["move"]["steer"].get<double>() / Oracle::steer_of(1)));
    timeline_.require(is_seated(), "{} has no seat, and its orders were taken", name_);
    if (!is_seated()) return;
    oracle_.check_ack(match_, reply["turn"], std::stoi(state_["you"]["cars"][0].get<std::string>()),
                      order);
  } else if (type == "left") {
    match_.clear();
  } else if (type == "missed") {
    on_missed(reply["messages"]);
  } else if (type == "done" && request["type"] == "resign") {
    if (is_in_match()) oracle_.check_resigned(match_, player_);
  } else if (type == "done" && request["type"] != "chat") {
    timeline_.require(!is_in_match() || state_.contains("paused") == (request["type"] != "resume"),
                      "{} was not told of a pause", name_);
  } else if (type == "matches" || (type == "list" && request.contains("match"))) {
    for (const Json& row : reply["matches"]) oracle_.check_state(row["match"], row["turn"], row);
  } else if (type == "list") {
    for (const Json& row : reply["matches"]) {
      const auto known = oracle_.matches().find(row["match"]);
      timeline_.require(known == oracle_.matches().end() || known->second.invitation.empty(),
                        "a secret was told: a private match is listed");
      oracle_.check_state(row["match"], row["turn"], row);
    }
  } else if (type == "error") {
    timeline_.require(reply["code"] != "internal_error", "{} met an internal error", name_);
  }
  on_reply_(*this, request, reply);
}

void Link::on_snapshot(const Json& request, const Json& snapshot) {
  const Json& state = snapshot["state"];
  if (request["type"] == "sync") {
    timeline_.require(snapshot["match"] == match_ && snapshot["turn"] == turn_ && state == state_,
                      "{}'s patches do not add up to a snapshot of {}", name_, match_);
  }
  match_ = snapshot["match"];
  turn_ = snapshot["turn"];
  state_ = state;
  oracle_.check_state(match_, turn_, state_);
  note_deadline(snapshot);
  if (is_seated()) oracle_.on_seated(match_, player_, request.value("setup", ""));
  timeline_.require(request["type"] != "quick_play" || is_seated(), "quick play gave {} no seat",
                    name_);

  timeline_.require(request["type"] != "watch" || !is_seated(), "a secret was told to a spectator");
  for (const Json& orders : snapshot["orders"]) {
    timeline_.require(is_seated() && orders["car"] == state_["you"]["cars"][0],
                      "a secret was told to {}: another's orders", name_);
  }
}

}  // namespace wreckon::simulation
