#include "bot.hpp"

#include <fmt/core.h>

#include <charconv>

#include "table.hpp"
#include "wreckon/core/name_hash.hpp"
#include "wreckon/protocol/requests.hpp"

namespace wreckon::loadtest {
namespace {

constexpr auto reconnect_delay = std::chrono::milliseconds(200);
constexpr int turns_between_checks = 10;
constexpr int turns_between_brakes = 7;
constexpr int most_steer_hundredths = 30;

/// The number that follows `prefix`, if the text starts with it.
std::optional<int> number_after(std::string_view prefix, std::string_view text) {
  if (!text.starts_with(prefix)) return std::nullopt;
  int number = 0;
  std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number);
  return number;
}

bool mentions(std::string_view text, std::string_view word) {
  return memmem(text.data(), text.size(), word.data(), word.size()) != nullptr;
}

}  // namespace

Bot::Bot(Trial& trial, Table& table, int number, Target server, bool sampled)
    : trial_(trial),
      table_(table),
      number_(number),
      sampled_(sampled),
      server_(std::move(server)),
      next_server_(number) {}

void Bot::enter() {
  if (!link_) return connect();
  if (!is_welcome_ || is_seated_ || is_joining_) return;
  if (!table_.match().empty()) {
    is_joining_ = true;
    link_->send(Json{{"type", "join"}, {"match", table_.match()}}.dump());
  } else if (table_.is_created_by(*this)) {
    link_->send(table_.create_request());
  }
}

void Bot::leave() {
  is_seated_ = has_begun_ = is_finished_ = false;
  turn_ = ordered_turn_ = acked_turn_ = 0;
  link_->send(R"({"type":"leave"})");
}

bool Bot::give_orders() {
  ordered_turn_ = turn_;
  for (const std::string& car : cars_) {
    if (trial_.plan.fire) {
      link_->send(
          fmt::format(R"({{"type":"preview","id":"{0}","car":"{0}",{1}}})", car, move_of(car)));
    } else {
      send_orders(car);
    }
  }
  return !cars_.empty();
}

void Bot::check_state() {
  if (!sampled_ || !is_seated_) return;
  ++checks_asked_;
  link_->send(R"({"type":"sync","id":"check"})");
}

void Bot::connect() {
  if (link_) link_->close();
  is_welcome_ = is_seated_ = is_joining_ = false;
  checks_asked_ = 0;
  link_ = trial_.network.connect(server_, *this);
  Json hello{{"type", "hello"},
             {"protocol", protocol::protocol_version},
             {"name", fmt::format("load-{}", number_)}};
  if (!token_.empty()) hello["token"] = token_;
  if (!trial_.plan.key.empty()) hello["key"] = trial_.plan.key;
  link_->send(hello.dump());
}

void Bot::come_back_after(Clock::duration delay) {
  link_->close();
  if (is_welcome_) ++trial_.report.reconnections;
  is_welcome_ = is_seated_ = false;
  trial_.network.at(Clock::now() + delay, [this] { connect(); });
}

void Bot::on_message(std::string_view text, std::size_t wire_bytes) {
  // Parsing every message would cost more than the server spends on it.
  const auto acked = number_after(R"({"type":"ack","turn":)", text);
  const auto played = number_after(R"({"type":"turn","turn":)", text);
  if (trial_.is_measuring && (acked || played)) trial_.bytes_received += wire_bytes;
  if (acked) {
    acked_turn_ = is_seated_ ? *acked : 0;
    return;
  }
  if (played && !sampled_ && !mentions(text, R"("status")") && !mentions(text, R"("phase")")) {
    return on_turn(*played);
  }

  Json message = Json::parse(text);
  const std::string type = message.at("type");
  if (type == "welcome") {
    on_welcome(message);
  } else if (type == "created") {
    table_.on_created(message.at("match"));
  } else if (type == "redirect") {
    ++trial_.report.redirects;
    server_ = target_of(message);
    connect();
  } else if (type == "snapshot") {
    on_snapshot(message);
  } else if (type == "turn" && is_seated_) {
    take_patch(message.at("patch"));
    on_turn(message.at("turn"));
  } else if (type == "update" && is_seated_) {
    take_patch(message.at("patch"));
    table_.move_on();
  } else if (type == "preview" && is_seated_) {
    on_preview(message);
  } else if (type == "error") {
    on_error(message);
  } else if (type == "notice") {
    trial_.last_trouble = message.value("message", "");
  }
}

void Bot::on_closed(const std::string& why) {
  if (!trial_.was_welcomed && next_server_ >= number_ + trial_.servers.size() - 1) {
    throw std::runtime_error("cannot reach a server at " + why);
  }
  trial_.last_trouble = why;
  server_ = trial_.servers[++next_server_ % trial_.servers.size()];
  come_back_after(reconnect_delay);
}

void Bot::on_welcome(const Json& welcome) {
  trial_.was_welcomed = is_welcome_ = true;
  token_ = welcome.value("token", token_);
  for (const Json& node : welcome.value("nodes", Json::array())) {
    const Target target = target_of(node);
    if (std::ranges::count(trial_.servers, target) == 0) trial_.servers.push_back(target);
  }
  enter();
}

void Bot::on_snapshot(Json& snapshot) {
  Json& state = snapshot.at("state");
  if (snapshot.contains("id")) {
    --checks_asked_;
    ++trial_.report.states_checked;
    if (state != state_) {
      record_fault("its patches do not add up to a fresh snapshot: " +
                   Json::diff(state_, state).front().dump());
    }
  } else {
    const int turn = snapshot.at("turn");
    const bool has_orders = !snapshot.at("orders").empty();
    if (turn < turn_) record_fault(fmt::format("the match went back to turn {}", turn));
    if (turn == acked_turn_ && !has_orders && state.at("phase") == "running") {
      record_fault("an acknowledged order was lost");
    }
    turn_ = turn;
    is_seated_ = true;
    is_joining_ = false;
    cars_ = state.at("you").at("cars");
    take_patch(state);
    if (turn == ordered_turn_ && !is_finished_) give_orders();
  }
  if (sampled_) state_ = std::move(state);
  table_.move_on();
}

void Bot::on_turn(int turn) {
  if (!is_seated_) return;
  if (turn != turn_) record_fault(fmt::format("it was sent turn {}", turn));
  turn_ = turn + 1;
  if (turn % turns_between_checks == 0 && !is_finished_) check_state();
  table_.on_turn(turn);
}

void Bot::on_preview(const Json& preview) {
  const Json& shots = preview.at("shots");
  const auto best = std::ranges::max_element(
      shots, {}, [](const Json& shot) { return shot.at("chance").get<double>(); });
  if (best == shots.end()) return send_orders(preview.at("id"));
  Json shot = *best;
  shot.erase("chance");
  send_orders(preview.at("id"), R"(,"fire":[)" + shot.dump() + ']');
}

void Bot::on_error(const Json& error) {
  const std::string code = error.at("code");
  trial_.last_trouble = fmt::format("{} ({})", error.value("message", ""), code);
  // After a break, the turn may resolve while orders are being sent again.
  if (code == "stale_turn") return;
  if (!error.contains("retry_ms")) {
    throw std::runtime_error("the server refused a request: " + trial_.last_trouble);
  }
  // Starting afresh is right whichever request it was.
  come_back_after(std::chrono::milliseconds(error.at("retry_ms").get<int>()));
}

void Bot::take_patch(const Json& patch) {
  if (sampled_) state_.merge_patch(patch);
  if (const auto phase = patch.find("phase"); phase != patch.end()) {
    has_begun_ = *phase != "waiting";
    is_finished_ = *phase == "finished";
  }
  const auto cars = patch.find("cars");
  if (cars == patch.end()) return;
  std::erase_if(cars_, [&](const std::string& id) {
    const auto car = cars->find(id);
    return car != cars->end() && (car->is_null() || car->value("status", "active") != "active");
  });
}

void Bot::send_orders(const std::string& car, std::string_view fire) {
  link_->send(fmt::format(R"({{"type":"orders","turn":{},"car":"{}",{}{}}})", ordered_turn_, car,
                          move_of(car), fire));
}

// Mostly full throttle, with a little steer: the same for the same match, car and turn.
std::string Bot::move_of(const std::string& car) const {
  const auto chance = name_hash(fmt::format("{} {} {}", ordered_turn_, car, table_.number()));
  const int steer = static_cast<int>(chance % (2 * most_steer_hundredths + 1));
  const bool brakes = (ordered_turn_ + std::stoi(car)) % turns_between_brakes == 0;
  return fmt::format(R"("move":{{"steer":{},"throttle":{}}})",
                     (steer - most_steer_hundredths) / 100.0, brakes ? -1 : 1);
}

Target Bot::target_of(const Json& node) const {
  if (server_.websocket) return read_target(node.at("url"));
  return read_target((server_.tls ? "tls://" : "") + node.at("address").get<std::string>());
}

void Bot::record_fault(std::string_view what) {
  trial_.record_fault(
      fmt::format("match {}, turn {}, player load-{}: {}", table_.match(), turn_, number_, what));
}

}  // namespace wreckon::loadtest
