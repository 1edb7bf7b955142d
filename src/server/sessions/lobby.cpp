#include "sessions/lobby.hpp"

#include <algorithm>

#include "matches/creation.hpp"

namespace wreckon::server {
namespace {

namespace message = protocol::message;

constexpr double rows_that_cost_a_request = 20;

/// Cuts the rows down to a page, and returns its `next` if there is more.
std::optional<std::string> cut_to_page(std::vector<Row>& rows,
                                       const protocol::request::Page& page) {
  std::erase_if(rows, [&](const Row& row) { return row.id() <= page.after; });
  if (rows.size() <= page.limit) return std::nullopt;
  rows.resize(page.limit);
  return rows.back().id();
}

void reply_with_list(Session& session, const std::vector<Row>& rows,
                     std::optional<std::string> next) {
  Services& services = session.services();
  message::List reply{.maps = map_summaries(services),
                      .next = std::move(next),
                      .quick_play = services.quick_play_setups.summaries(*services.library)};
  reply.modes = mode_summaries(services);
  for (const Row& row : rows) reply.matches.push_back(row.summary);
  session.allowance().charge(static_cast<double>(rows.size()) / rows_that_cost_a_request);
  session.reply_after(nullptr, reply);
}

void list_one(Session& session, const std::string& id, const std::string& invitation) {
  const std::optional<Row> row = session.services().directory.confirmed(id);
  if (!row) {
    return look_elsewhere(session, id,
                          [&session, id, invitation] { list_one(session, id, invitation); });
  }
  if (!row->is_found_by(session.identity().player)) require_invitation(invitation, row->invitation);
  reply_with_list(session, {*row}, std::nullopt);
}

protocol::OwnMatch as_seen_by(const std::string& player, const Row& row,
                              std::int64_t unix_time_us) {
  using protocol::Role;
  protocol::OwnMatch own{.summary = row.summary,
                         .role = Role::creator,
                         .is_private = !row.invitation.empty(),
                         .awaited = row.awaited};
  if (row.seats(player)) own.role = Role::seated;
  if (row.was_left_by(player)) own.role = Role::left;
  if (own.is_private && row.creator == player) own.invite = row.invitation;
  if (const int deadline_ms = row.summary.deadline_ms; row.awaited && deadline_ms > 0) {
    const std::int64_t spent_ms = (unix_time_us - row.opened_us) / 1000;
    own.remaining_ms =
        deadline_ms - static_cast<int>(std::clamp<std::int64_t>(spent_ms, 0, deadline_ms));
  }
  return own;
}

}  // namespace

void with_rest_of_fleet(Session& session, std::vector<Row> rows, const store::ListQuery& query,
                        const RowsHandler& then) {
  Services& services = session.services();
  if (!services.is_fleet() || !services.health.is_ready()) return then(rows);
  services.journal.list_fleet(query, [rows = std::move(rows), then, resume = session.suspend()](
                                         const std::vector<store::ListedMatch>& listed) {
    resume([rows, listed, then] { then(merge_rows(rows, listed)); });
  });
}

void look_elsewhere(Session& session, const std::string& id, const net::Task& if_here) {
  const auto follow = [&session, id, if_here](const store::Whereabouts& found) {
    using Kind = store::Whereabouts::Kind;
    if (session.services().worker_of(id) != nullptr) return if_here();
    if (found.kind == Kind::elsewhere) {
      return session.reply(message::Redirect{found.address.tcp, found.address.url});
    }
    if (found.kind == Kind::unknown || !session.services().is_fleet()) throw unknown_match(id);
    throw Refusal("unavailable", "the match is between servers; try again");
  };
  session.services().journal.locate(
      id, [&loader = session.services().loader, follow,
           resume = session.suspend()](const store::Whereabouts& found) {
        loader.post([follow, found, resume] { resume([follow, found] { follow(found); }); });
      });
}

void find_matches_of(Session& session, const std::string& player, const RowsHandler& then) {
  const auto most = static_cast<std::size_t>(session.services().settings.limits.matches);
  with_rest_of_fleet(session, session.services().directory.named(player),
                     {.limit = most, .player = player}, then);
}

void list(Session& session, const protocol::request::List& asked) {
  Directory& directory = session.services().directory;
  if (asked.match)
    return list_one(session, directory.resolve(*asked.match), asked.invite.value_or(""));
  const std::size_t one_more = asked.page.limit + 1;  // shows whether there is a next page
  with_rest_of_fleet(session, directory.page(asked.page.after, one_more, false),
                     {.after = asked.page.after, .limit = one_more},
                     [&session, page = asked.page](std::vector<Row> rows) {
                       auto next = cut_to_page(rows, page);
                       reply_with_list(session, rows, std::move(next));
                     });
}

void list_own_matches(Session& session, const protocol::request::Page& page) {
  Services& services = session.services();
  // Or else it would leave out those on other nodes, as if they were over.
  if (services.is_fleet()) services.health.require_ready();
  const std::string& player = session.identity().player;
  const auto answer = [&session, player, page](std::vector<Row> rows) {
    session.allowance().charge(static_cast<double>(rows.size()) / rows_that_cost_a_request);
    const std::optional<std::string> next = cut_to_page(rows, page);
    const std::int64_t unix_time_us = session.services().system.unix_time_us();
    std::vector<protocol::OwnMatch> matches;
    for (const Row& row : rows) {
      if (row.is_found_by(player)) matches.push_back(as_seen_by(player, row, unix_time_us));
    }
    session.deliver({nullptr, protocol::write_matches(matches, next, session.request_id())});
  };
  with_rest_of_fleet(session, services.directory.confirmed_named(player),
                     {.after = page.after, .limit = page.limit + 1, .player = player}, answer);
}

}  // namespace wreckon::server
