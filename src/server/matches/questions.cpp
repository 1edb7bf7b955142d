#include "matches/questions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "matches/commands.hpp"
#include "matches/reporter.hpp"
#include "matches/secrets.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::server {
namespace questions {
namespace {

/// Asking again for the same ending is no fault.
std::string reply_to_end(const std::string& id, const game::Result& result,
                         const std::vector<CarId>& winners) {
  if (result.reason == "ended" && result.winners == winners)
    return fmt::format(R"({{"ended":"{}"}})", id);
  throw Refusal(
      "already_finished",
      fmt::format("match {} has finished as \"{}\", and its result stands", id, result.reason));
}

std::string reply_to(const Question& question, const protocol::MatchFacts& facts,
                     const game::Match& match, std::span<const protocol::Occupant> occupants) {
  const std::string id(facts.match);
  if (question.kind == Question::Kind::start) return fmt::format(R"({{"started":"{}"}})", id);
  if (question.kind == Question::Kind::end)
    return reply_to_end(id, *match.result(), question.winners);
  return protocol::write_standing(facts, match, occupants);
}

void obey(Room& room, const Question& question) {
  const game::Match& match = room.match();
  if (question.kind == Question::Kind::start && match.phase() == game::Phase::waiting) {
    room.seats().start();
  }
  if (question.kind != Question::Kind::end) return;
  for (const CarId car : question.winners) {
    if (match.world().find(car) != nullptr) continue;
    throw Refusal("bad_request", fmt::format("match {} has no car \"{}\"", room.id(), car));
  }
  room.seats().end("ended", question.winners);
}

Reply attempt(const Question& question, const std::function<std::string()>& reply) try {
  return {question.id, "", reply()};
} catch (const Refusal& refusal) {
  return {question.id, refusal.code(), refusal.what()};
} catch (const std::exception& error) {
  return {question.id, "internal_error", error.what()};
}

std::string reply_when_closed(Services& services, const std::string& id, const Question& question,
                              const store::ClosedMatch& closed) {
  if (closed.state.empty()) {
    if (!closed.result) throw unknown_match(id);
    if (question.kind == Question::Kind::read) return *closed.result;
    throw Refusal("already_finished", "match " + id + " has finished, and its result stands");
  }
  const auto saved = decode<SavedMatch>(closed.state);
  game::Match match = game::Match::restore(
      services.atlases.get(*services.library, saved.content, closed.content), saved.state);
  if (!match.result()) match.abandon("match_failed");
  std::vector<protocol::Occupant> occupants;
  occupants.reserve(saved.seats.size());
  for (const SeatHolder& holder : saved.seats) occupants.push_back({holder.player, holder.name});
  return reply_to(question, facts_of(id, saved.header, saved.seats, services.system), match,
                  occupants);
}

void ask_archive(Services& services, const std::string& id, const Question& question) {
  services.journal.find_closed(id, [&services, id, question](store::ClosedMatch closed) {
    services.loader.post([&services, id, question, closed = std::move(closed)] {
      services.questions.close(
          attempt(question, [&] { return reply_when_closed(services, id, question, closed); }));
    });
  });
}

}  // namespace
}  // namespace questions

void ask_match(Services& services, const std::string& match, Question question,
               OpenQuestions::Answer answer) {
  question.id = new_secret(services.system);
  std::ranges::sort(question.winners);
  question.winners.erase(std::ranges::unique(question.winners).begin(), question.winners.end());
  services.loader.post([&services, id = question.id, answer = std::move(answer)] {
    services.questions.open(id, answer);
  });
  command_match(services, match, question, [&services, match, question](bool is_answered) {
    if (is_answered) return;
    if (!services.is_fleet()) return questions::ask_archive(services, match, question);
    services.journal.send({store::Recipients::Kind::match, match}, encode(MatchCommand(question)),
                          [&services, match, question](std::size_t recipients) {
                            if (recipients == 0) questions::ask_archive(services, match, question);
                          });
  });
}

void answer_question(Services& services, Room& room, const Question& question) {
  const Reply reply = questions::attempt(question, [&] {
    questions::obey(room, question);
    return questions::reply_to(
        question,
        facts_of(room.id(), room.header(), room.seats().seating().holders(), services.system),
        room.match(), room.seats().occupants());
  });
  when_settled(room.pending_write(), [&services, reply](bool is_durable) {
    if (!is_durable) return;
    services.loader.post([&services, reply] {
      if (services.questions.close(reply) || !services.is_fleet()) return;
      services.journal.send({store::Recipients::Kind::other_nodes}, encode(NodeMessage(reply)),
                            nullptr);
    });
  });
}

}  // namespace wreckon::server
