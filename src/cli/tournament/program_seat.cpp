#include "program_seat.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "wreckon/core/refusal.hpp"
#include "wreckon/protocol/messages.hpp"

namespace wreckon::cli::tournament {
namespace {

namespace request = protocol::request;
namespace message = protocol::message;
using protocol::write_message;

constexpr auto hosted_match_id = "tournament";

ChildProcess::Deadline from_now(std::chrono::milliseconds wait) {
  return std::chrono::steady_clock::now() + wait;
}

}  // namespace

ProgramSeat::ProgramSeat(HostedMatch& hosted, std::size_t seat, const Entrant& entrant,
                         const std::filesystem::path& folder)
    : hosted_(hosted), seat_(seat), name_(entrant.name), process_(entrant.command, folder) {}

void ProgramSeat::wait_for_join() {
  serve_until([this] { return has_joined_; }, "join");
}

void ProgramSeat::send_first_snapshot() { process_.send(snapshot()); }

void ProgramSeat::wait_for_orders() {
  const auto in_play = [this](CarId car) { return hosted_.match.takes_orders(car); };
  if (std::ranges::none_of(hosted_.match.seats()[seat_].cars, in_play)) return;
  // A program whose cars are all on routes is not waited for, but what it has sent counts.
  if (!is_awaited() && process_.exchange(from_now({}))) {
    while (const auto line = process_.take_line()) answer(*line);
  }
  serve_until([this] { return !is_awaited() && !process_.has_unsent(); }, "give orders");
}

void ProgramSeat::tell(const protocol::Broadcast& broadcast) {
  if (const protocol::Push& push = broadcast.to(seat_)) process_.send(push.text());
}

void ProgramSeat::finish() {
  constexpr std::chrono::milliseconds time_to_exit{500};
  process_.finish(from_now(std::min(time_to_exit, hosted_.deadline)));
}

void ProgramSeat::serve_until(const std::function<bool()>& is_done, std::string_view awaited) {
  const ChildProcess::Deadline deadline = from_now(hosted_.deadline);
  while (!is_done()) {
    if (std::chrono::steady_clock::now() > deadline) {
      const std::string hint = last_refusal_.empty() ? "" : "; it was last told " + last_refusal_;
      throw ProgramFault(
          fmt::format("did not {} within {} ms{}", awaited, hosted_.deadline.count(), hint), true);
    }
    if (const auto line = process_.take_line()) {
      answer(*line);
    } else {
      process_.exchange(deadline);
    }
  }
  last_refusal_.clear();
}

void ProgramSeat::answer(const std::string& line) {
  if (line.find_first_not_of(" \t\r") == std::string::npos) return;
  id_ = {};
  try {
    const protocol::Request asked = protocol::parse_request(line, id_);
    if (!has_greeted_ && !std::holds_alternative<request::Hello>(asked) &&
        !std::holds_alternative<request::Ping>(asked)) {
      throw Refusal("hello_required", R"(first send {"type":"hello","protocol":1})");
    }
    const std::string reply = std::visit([this](const auto& one) { return reply_to(one); }, asked);
    if (!reply.empty()) process_.send(reply);
  } catch (const Refusal& refusal) {
    last_refusal_ = fmt::format("{}: {}", refusal.code(), refusal.what());
    process_.send(write_message(message::Error{refusal.code(), refusal.what()}, id_));
  }
}

bool ProgramSeat::is_awaited() const {
  return std::ranges::any_of(hosted_.match.seats()[seat_].cars, [this](CarId car) {
    return hosted_.match.awaits(car) &&
           std::ranges::count(hosted_.orders, car, &game::PlayerOrders::car) == 0;
  });
}

CarId ProgramSeat::own_car(CarId asked) const {
  if (!has_joined_) throw Refusal("not_in_match", "join the match first");
  const std::vector<CarId>& cars = hosted_.match.seats()[seat_].cars;
  if (asked == 0) return cars.front();
  if (std::ranges::count(cars, asked) > 0) return asked;
  throw Refusal("not_your_car", fmt::format("car {} is not in your seat", asked));
}

std::string ProgramSeat::snapshot() const {
  if (!has_joined_) throw Refusal("not_in_match", "join the match first");
  const auto deadline_ms = static_cast<int>(hosted_.deadline.count());
  return hosted_.broadcaster.snapshot(seat_,
                                      {.match = hosted_match_id,
                                       .remaining_ms = deadline_ms,
                                       .orders = hosted_.orders,
                                       .deadline_ms = deadline_ms},
                                      id_);
}

std::string ProgramSeat::reply_to(const request::Hello& /*hello*/) {
  if (has_greeted_) throw Refusal("already_greeted", "hello comes only once");
  has_greeted_ = true;
  return write_message(message::Welcome{.player = protocol::seat_name(seat_),
                                        .name = name_,
                                        .token = hosted_match_id,
                                        .matches = {hosted_match_id}},
                       id_);
}

std::string ProgramSeat::reply_to(const request::List& /*list*/) const {
  const game::Match& match = hosted_.match;
  const content::Map& map = match.atlas()->map();
  return write_message(
      message::List{.maps = {{.name = map.name, .version = map.version, .mode = map.mode}},
                    .matches = {{.match = hosted_match_id,
                                 .map = map.name,
                                 .mode = *match.setup().mode,
                                 .phase = match.phase(),
                                 .turn = match.turn(),
                                 .cars = *match.setup().cars,
                                 .players = static_cast<int>(match.seats().size()),
                                 .open_seats = has_joined_ ? 0 : 1,
                                 .spectators = false}}},
      id_);
}

/// So that a bot which makes its own match plays here as it is.
std::string ProgramSeat::reply_to(const request::Create& /*create*/) const {
  return write_message(message::Created{hosted_match_id}, id_);
}

std::string ProgramSeat::reply_to(const request::Join& join) {
  if (has_joined_) return snapshot();
  if (join.loadout) hosted_.match.equip(seat_, *join.loadout);
  has_joined_ = true;
  return "";
}

std::string ProgramSeat::reply_to(const request::Sync& /*sync*/) const { return snapshot(); }

std::string ProgramSeat::reply_to(const request::Map& /*map*/) const {
  return protocol::write_map(*hosted_.match.atlas(), id_);
}

std::string ProgramSeat::reply_to(const request::Catalogue& /*catalogue*/) const {
  return protocol::write_catalogue(hosted_.match.atlas()->catalogue(), id_);
}

std::string ProgramSeat::reply_to(const request::Preview& preview) const {
  game::PlayerOrders orders = preview.orders;
  orders.car = own_car(orders.car);
  return protocol::write_preview(orders, hosted_.match.preview(orders), id_);
}

std::string ProgramSeat::reply_to(const request::Orders& orders) {
  game::PlayerOrders given = orders.orders;
  given.car = own_car(given.car);
  if (orders.turn != hosted_.match.turn()) {
    throw Refusal("stale_turn", fmt::format("the open turn is {}", hosted_.match.turn()));
  }
  hosted_.match.check(given);
  std::erase_if(hosted_.orders, [&](const auto& earlier) { return earlier.car == given.car; });
  hosted_.orders.push_back(std::move(given));
  return write_message(message::Ack{orders.turn}, id_);
}

std::string ProgramSeat::reply_to(const request::Ping& /*ping*/) const {
  return write_message(message::Pong{}, id_);
}

std::string ProgramSeat::reply_to(const request::Leave& /*leave*/) const {
  throw ProgramFault("left the match");
}

std::string ProgramSeat::reply_to(const request::Resign& /*resign*/) const {
  throw ProgramFault("resigned");
}

template <class Other>
std::string ProgramSeat::reply_to(const Other& /*other*/) const {
  throw Refusal("forbidden", "a tournament has no use for this request");
}

}  // namespace wreckon::cli::tournament
