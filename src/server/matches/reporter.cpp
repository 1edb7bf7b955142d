#include "matches/reporter.hpp"

#include <fmt/format.h>

#include "status/log.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::server {
namespace {

/// The same on any node and after any restart. The date is there since `once` may repeat an id.
std::string report_id(const std::string& match, const Header& header, std::string_view subject) {
  return "msg_" + digest(fmt::format("{} {} {}", match, header.created_us, subject));
}

store::Report result_report(const std::string& match, const Header& header, std::string body) {
  return {report_id(match, header, "result"), true, std::move(body)};
}

}  // namespace

protocol::MatchFacts facts_of(const std::string& id, const Header& header,
                              std::span<const SeatHolder> holders, const System& system) {
  protocol::MatchFacts facts{.match = id, .meta = header.meta, .now_us = system.unix_time_us()};
  if (header.creator != backend_creator) facts.creator = header.creator;
  for (const SeatHolder& holder : holders) {
    const bool was_kicked = !holder.kicked.empty();
    facts.players.push_back(
        {was_kicked ? holder.kicked : holder.player, was_kicked || holder.left, holder.resigned});
  }
  return facts;
}

Reporter::Reporter(const MatchServices& services, const std::string& id, const Header& header,
                   const game::Match& match)
    : services_(services),
      id_(id),
      header_(header),
      reported_turn_(match.phase() == game::Phase::waiting ? 0 : match.turn()) {}

std::vector<store::Report> Reporter::due(const game::Match& match, const Seats& seats) {
  const auto facts = [&] {
    return facts_of(id_, header_, seats.seating().holders(), services_.system);
  };
  // The journal keeps only the first.
  if (match.phase() == game::Phase::finished) {
    return {result_report(id_, header_, protocol::write_result(facts(), match))};
  }
  if (match.phase() == game::Phase::waiting || !header_.is_slow() ||
      services_.settings.webhook.url.empty() ||
      std::exchange(reported_turn_, match.turn()) == match.turn()) {
    return {};
  }
  const std::vector<std::string> players = seats.awaited_players();
  if (players.empty()) return {};
  return {{report_id(id_, header_, std::to_string(match.turn())), false,
           protocol::write_awaiting(facts(), match.turn(), players, header_.deadline_ms)}};
}

store::Report Reporter::failure(std::span<const game::Seat> seats,
                                std::span<const SeatHolder> holders) const {
  return result_report(
      id_, header_,
      protocol::write_failed_result(facts_of(id_, header_, holders, services_.system), seats));
}

store::Report result_when_set_aside(const std::string& id, const std::string& state,
                                    const System& system) {
  SavedMatch saved;
  std::vector<game::Seat> seats;
  try {
    saved = decode<SavedMatch>(state);
    seats = game::seats_in(saved.state);
  } catch (const std::runtime_error& error) {
    log::error("the result of match {} cannot name its players: {}", id, error.what());
  }
  return result_report(
      id, saved.header,
      protocol::write_failed_result(facts_of(id, saved.header, saved.seats, system), seats));
}

}  // namespace wreckon::server
