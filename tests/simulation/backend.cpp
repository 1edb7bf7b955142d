#include "backend.hpp"

#include "admin/actions.hpp"

namespace wreckon::simulation {

void Backend::act(Machine& machine, const std::string& player) {
  const auto& matches = oracle_.matches();
  const std::string match =
      matches.empty() ? "none" : std::next(matches.begin(), timeline_.below(matches.size()))->first;
  switch (timeline_.below(7)) {
    case 0:
      return create(machine, player);
    case 1:
      return call(machine, "/start", {{"match", match}}, [this, match](const Json& /*answer*/) {
        oracle_.check_state(match, 1, {{"phase", "running"}});
      });
    case 2:
      return call(machine, "/match", {{"match", match}}, [this, match](const Json& answer) {
        if (answer.contains("state")) oracle_.check_state(match, answer["turn"], answer["state"]);
      });
    case 3:
      return end_with_winner(machine, match);
    case 4:
      return page(machine, timeline_.one_of({1, 100}));
    case 5:
      return call(machine, "/watch", {{"match", match}}, [this](const Json& answer) {
        oracle_.on_welcome(answer["player"], answer["token"]);
      });
    default:
      return deliver(machine, {.for_retries = timeline_.chance(50)}, 50);
  }
}

void Backend::call(Machine& machine, const std::string& action, const Json& arguments,
                   const OnAnswer& on_success) {
  timeline_.trace("the backend asks {} for {} {}", machine.address(), action, arguments.dump());
  server::do_admin_action(machine.services(), action, arguments.dump(),
                          [this, on_success](const server::net::HttpResponse& answer) {
                            timeline_.trace("the backend is told {:.200}", answer.body);
                            timeline_.require(answer.status != 400 && answer.status != 500,
                                              "the backend was refused: {}", answer.body);
                            if (answer.status == 200) on_success(Json::parse(answer.body));
                          });
}

void Backend::create(Machine& machine, const std::string& player) {
  const std::string once = std::to_string(timeline_.below(3));
  const Json entry{{"player", player.empty() ? "nobody" : player},
                   {"condition", {{"health", {{"tyres", 0.5}}}}}};
  const Json setup{{"map", "square"},
                   {"cars", 2},
                   {"players", timeline_.one_of({1, 2})},
                   {"entries", {Json::object(), entry}},
                   {"turns", timeline_.one_of({2, 50})},
                   {"deadline_ms", 300},
                   {"pace_ms", 300},
                   {"start_after_ms", timeline_.one_of({200, 600'000})},
                   {"once", once},
                   {"meta", {{"once", once}}}};
  call(machine, "/create", setup, [this, once](const Json& answer) {
    const std::string& first = created_.try_emplace(once, answer["match"]).first->second;
    timeline_.require(first == answer["match"].get<std::string>(), "a retry made a second match");
    oracle_.on_created(first, {std::string(server::backend_creator)});
  });
}

void Backend::end_with_winner(Machine& machine, const std::string& match) {
  call(machine, "/end", {{"match", match}, {"winners", {"1"}}},
       [this, match](const Json& /*answer*/) {
         const Oracle::Stored* const stored = oracle_.read(match);
         timeline_.require(
             !oracle_.has_disk() || (stored->match.result() &&
                                     stored->match.result()->winners == std::vector<CarId>{1}),
             "not durable: match {} was ended with a winner", match);
       });
}

void Backend::page(Machine& machine, int limit) {
  call(machine, "/results", {{"after", cursor_}, {"limit", limit}},
       [this, after = cursor_](const Json& answer) {
         if (after != cursor_ || !oracle_.has_disk()) return;  // another page has overtaken it
         cursor_ = answer["next"];
         for (const Json& result : answer["results"]) {
           check_result(result);
           timeline_.require(paged_.emplace(result["match"], result).second,
                             "match {} has two results", result["match"].dump());
         }
       });
}

void Backend::deliver(Machine& machine, store::ReportExchange exchange, int percent_failing) {
  exchange.limit = 100;
  store::Journal& journal = machine.services().journal;
  journal.exchange_reports(exchange, [=, this, &journal](const auto& reports) {
    if (!reports || reports->empty()) return;
    store::ReportExchange outcome{.for_retries = exchange.for_retries};
    for (const store::Report& report : *reports) {
      const bool fails = timeline_.chance(percent_failing);
      (fails ? outcome.failed : outcome.delivered).push_back(report.id);
      if (fails || !report.is_result) continue;
      const Json result = Json::parse(report.body);
      check_result(result);
      delivered_[result["match"]] = result;
    }
    journal.exchange_reports(outcome, [](const auto& /*none*/) {});
  });
}

void Backend::check_result(const Json& result) {
  if (!oracle_.has_disk()) return;
  const Oracle::Stored* const stored = oracle_.read(result["match"]);
  const bool is_true = stored != nullptr && stored->match.result() &&
                       stored->match.result()->reason == result["reason"].get<std::string>() &&
                       stored->match.turn() - 1 == result["turns"].get<int>();
  timeline_.require(is_true, "a result is not what the disk has: {:.200}", result.dump());
}

void Backend::note_finished() {
  for (const auto& [id, created] : oracle_.matches()) {
    const Oracle::Stored* const stored = oracle_.read(id);
    if (stored == nullptr) continue;
    if (stored->match.result()) finished_.insert(id);
    for (std::size_t seat = 0; seat < stored->match.seats().size(); ++seat) {
      const std::string& owner = stored->match.seats()[seat].reserved_for;
      const std::string& holder = stored->saved.seats[seat].player;
      timeline_.require(owner.empty() || holder.empty() || holder == owner,
                        "{} has taken the seat that is reserved for {}", holder, owner);
    }
  }
}

void Backend::catch_up(Machine& machine) {
  page(machine, 100);
  for (const bool for_retries : {false, true}) deliver(machine, {for_retries}, 0);
}

void Backend::check_nothing_is_missing() {
  for (const std::string& id : finished_) {
    timeline_.require(paged_.contains(id), "paging has missed the result of match {}", id);
    timeline_.require(delivered_[id] == paged_[id], "the webhook has missed the result of match {}",
                      id);
  }
}

}  // namespace wreckon::simulation
