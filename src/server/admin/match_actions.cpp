#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "admin/action.hpp"
#include "admin/json.hpp"
#include "matches/commands.hpp"
#include "matches/creation.hpp"
#include "matches/questions.hpp"
#include "matches/secrets.hpp"
#include "sessions/accounts.hpp"
#include "status/log.hpp"
#include "wreckon/protocol/player_id.hpp"

// The actions by which a backend runs matches.
namespace wreckon::server::admin {
namespace {

using Recipients = store::Recipients::Kind;

std::string match_named(const Action& action) {
  return action.services.directory.resolve(action.text("match"));
}

template <class Number>
Number number_in(const std::string& text, const char* complaint) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  if (std::cmp_less(number, 0) || std::to_string(number) != text) {
    throw std::invalid_argument(complaint);
  }
  return number;
}

void answer_created(const Action& action, const std::string& id, const std::string& invitation) {
  Json created{{"match", id}};
  if (!invitation.empty()) created["invite"] = invitation;
  action.succeed(text_of(created));
}

void repeat_created(const Action& action, const std::string& id) {
  const Owner owner = owner_of_backend_match(id);
  const auto answer = [action, id](const std::vector<Row>& rows) {
    answer_created(action, id, rows.empty() ? "" : rows.front().invitation);
  };
  if (!action.services.is_fleet()) return answer(action.services.directory.named(owner));
  action.services.journal.list_fleet(
      {.player = owner}, [answer](const auto& fleet) { answer(merge_rows({}, fleet)); });
}

void answer_repeat(const Action& action, const std::string& id, store::Creation creation) {
  if (creation != store::Creation::dropped) return repeat_created(action, id);
  action.refuse({"unavailable", "the match may not have been stored; try again"});
}

/// On the loader. A retry waits for the first try, and so needs no reservation of its own.
void build_and_store(const Action& action, const std::string& id, protocol::request::Create wish,
                     const Arrangement& arrangement) {
  Services& services = action.services;
  if (const auto first = services.waiting_retries.find(id);
      first != services.waiting_retries.end()) {
    first->second.emplace_back(std::bind_front(answer_repeat, action, id));
    return;
  }
  // Its owner is charged for as long as the match is on this node, even while it is leaving.
  const Owner owner = owner_of_backend_match(id);
  if (services.quotas.charge(owner).total() != Usage{}) return repeat_created(action, id);

  const auto draft = std::make_shared<Draft>(services, id, std::string(backend_creator), owner,
                                             std::move(wish), arrangement);
  draft->build();
  draft->store([action, id, invitation = draft->invitation()](store::Creation creation) {
    const auto retries = action.services.waiting_retries.extract(id);
    creation == store::Creation::created ? answer_created(action, id, invitation)
                                         : answer_repeat(action, id, creation);
    for (const auto& answer : retries.mapped()) answer(creation);
  });
  services.waiting_retries.try_emplace(id);
}

void ask(const Action& action, Question question) {
  ask_match(action.services, match_named(action), std::move(question),
            [action](const Reply& reply) {
              reply.refusal.empty() ? action.succeed(reply.text)
                                    : action.refuse({reply.refusal.c_str(), reply.text});
            });
}

void end_with_winners(const Action& action) {
  Question question{Question::Kind::end};
  for (const std::string& car : action.texts("winners")) {
    question.winners.push_back(
        number_in<CarId>(car, R"("winners" must be ids of cars, such as "2")"));
  }
  log::info("the operator ends match {}, with the winners {}", match_named(action),
            question.winners);
  ask(action, std::move(question));
}

void end_all_of(const Action& action, const Owner& owner) {
  if (!is_owner(owner)) {
    throw std::invalid_argument(
        R"("owner" must be as "list" gives it, such as address:192.0.2.7 or account:ann)");
  }
  log::info("the operator ends the matches of {}", owner);
  command_matches(action.services, {Recipients::matches_of_player, owner}, EndMatch{},
                  [action, owner](std::size_t count) {
                    action.succeed(text_of({{"ended", owner}, {"matches", count}}));
                  });
}

}  // namespace

void create(const Action& action) {
  Arrangement arrangement;
  if (action.has("start_after_ms")) {
    arrangement.start_after_ms = action.number("start_after_ms", 0, protocol::most_wait_ms);
  }
  content::Json request = *action.arguments;
  std::erase_if(request.children,
                [](const auto& member) { return member.key == "start_after_ms"; });
  protocol::request::Create wish = protocol::read_create(std::move(request));
  if (wish.paused) throw Refusal("bad_setup", R"("paused" is for a creator who can "resume")");
  const std::string id =
      wish.once ? id_from(backend_creator, *wish.once) : new_id(action.services.system);
  action.services.loader.post([action, id, arrangement, wish = std::move(wish)] {
    action.attempt([&] { build_and_store(action, id, wish, arrangement); });
  });
}

void start(const Action& action) { ask(action, {Question::Kind::start}); }

void end(const Action& action) {
  if (action.has("owner") && (action.has("match") || action.has("winners"))) {
    throw std::invalid_argument(R"(give "match" or "owner", not both; "winners" needs "match")");
  }
  if (action.has("owner")) return end_all_of(action, action.text("owner"));
  if (action.has("winners")) return end_with_winners(action);
  const std::string id = match_named(action);
  log::info("the operator ends match {}", id);
  command_matches(
      action.services, {Recipients::match, id}, EndMatch{}, [action, id](std::size_t count) {
        count > 0 ? action.succeed(text_of({{"ended", id}})) : action.refuse(unknown_match(id));
      });
}

void match(const Action& action) { ask(action, {Question::Kind::read}); }

void watch(const Action& action) {
  const Identity observer{
      .player = "observer-" + new_id(action.services.system),
      .name = "observer",
      .has_account = true,
      .observes = action.has("match") ? match_named(action) : std::string(every_match)};
  if (action.has("match") && !protocol::is_player_id(observer.observes)) {
    throw unknown_match(observer.observes);
  }
  log::info("the operator lets {} watch match {}", observer.player, observer.observes);
  issue_token(action.services, observer, no_owner,
              [action, player = observer.player](const std::string& issued) {
                action.succeed(text_of({{"player", player}, {"token", issued}}));
              });
}

void results(const Action& action) {
  store::ResultQuery query;
  if (action.has("after") && !action.text("after").empty()) {
    query.after = number_in<std::int64_t>(action.text("after"),
                                          R"("after" must be the "next" of an earlier page)");
  }
  if (action.has("limit")) query.limit = action.number("limit", 1, protocol::most_per_page);
  action.services.journal.read_results(query, [action](
                                                  const std::optional<store::ResultPage>& page) {
    if (!page) return action.refuse({"unavailable", "the journal cannot be read now; try again"});
    action.succeed(fmt::format(R"({{"results":[{}],"next":"{}"{}}})", fmt::join(page->bodies, ","),
                               page->next, page->has_gap ? R"(,"gap":true)" : ""));
  });
}

}  // namespace wreckon::server::admin
