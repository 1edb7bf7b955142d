#include "matches/chat.hpp"

#include <fmt/format.h>

#include "wreckon/core/refusal.hpp"

namespace wreckon::server {
namespace {

constexpr double chat_burst_lines = 5;
constexpr std::size_t most_kept_lines = 32;

/// Not the empty seats, since a player of another team could take one to read what was kept for it.
std::vector<std::size_t> team_mates(const game::Match& match, const Seating& seating,
                                    std::size_t own) {
  const auto team_of = [&](std::size_t seat) -> std::optional<TeamId> {
    for (const CarId id : match.seats()[seat].cars) {
      if (const sim::Car* car = match.world().find(id)) return car->team;
    }
    return std::nullopt;
  };
  const std::optional<TeamId> team = team_of(own);
  std::vector<std::size_t> seats;
  for (std::size_t seat = 0; seat < match.seats().size(); ++seat) {
    if (seating.holders()[seat].player.empty()) continue;
    if (seat == own || (team && team_of(seat) == team)) seats.push_back(seat);
  }
  return seats;
}

bool chat_reaches(const ChatLine& line, protocol::Viewer viewer) {
  if (!viewer) return line.for_spectators;
  return !line.seats || std::ranges::binary_search(*line.seats, *viewer);
}

}  // namespace

ChatLine Chat::compose(const Speaker& speaker, const protocol::request::Chat& said,
                       const game::Match& match, const Seating& seating, net::Time now) {
  using protocol::Audience;
  if (lines_per_minute_ == 0) throw Refusal("forbidden", "this server has no chat");
  const protocol::Viewer seat = speaker.member.seat;
  if (!seat && said.to_team) throw Refusal("not_seated", "a spectator has no team");
  // A new connection, a new guest or another seat in the waiting room gets no new allowance.
  const bool keeps_seat = seat && match.phase() != game::Phase::waiting;
  require_within_rate(keeps_seat ? protocol::seat_name(*seat) : speaker.owner, now);
  speaker.member.wants_chat = true;

  // A spectator may see what players may not, and nobody has chosen to play with them.
  protocol::message::Chat message{.player = speaker.player,
                                  .name = speaker.name,
                                  .to = Audience::spectators,
                                  .text = said.text};
  ChatLine line{.seats = std::vector<std::size_t>{}, .for_spectators = !said.to_team};
  if (seat) {
    message.name = seating.holders()[*seat].name;
    message.seat = protocol::seat_name(*seat);
    message.to = said.to_team ? Audience::team : Audience::all;
    line.seats = said.to_team ? std::optional(team_mates(match, seating, *seat)) : std::nullopt;
  }
  line.message = protocol::write_message(message);
  return line;
}

void Chat::require_within_rate(const std::string& speaker, net::Time now) {
  constexpr double minute_s = 60;
  sweeper_.sweep(rates_, [now](RateLimit& rate) { return rate.is_full(now); });
  RateLimit& rate = rates_.try_emplace(speaker, lines_per_minute_ / minute_s, chat_burst_lines, now)
                        .first->second;
  if (rate.admit(now)) return;
  throw Refusal("rate_limited", fmt::format("you may say {} lines a minute", lines_per_minute_));
}

void Chat::deliver(const ChatLine& line, const std::vector<Member*>& members,
                   const PendingWritePtr& after) {
  const auto text = std::make_shared<const std::string>(line.message);
  for (Member* member : members) {
    if (member->wants_chat && member->has_snapshot && chat_reaches(line, member->seat))
      member->deliver({text, {}, after});
  }
}

void Chat::keep(const ChatLine& line) {
  if (kept_.size() == most_kept_lines) kept_.erase(kept_.begin());
  kept_.push_back(line);
}

std::vector<std::string_view> Chat::kept_for(std::size_t seat) const {
  std::vector<std::string_view> messages;
  for (const ChatLine& line : kept_) {
    if (chat_reaches(line, seat)) messages.emplace_back(line.message);
  }
  return messages;
}

}  // namespace wreckon::server
