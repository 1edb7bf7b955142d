#pragma once

#include "nats/fleet.hpp"

namespace wreckon::store::nats {

/// Answers questions about the fleet on a thread of its own, all that are waiting at once.
class Clerk {
 public:
  template <class T>
  using Answer = Journal::Answer<T>;

  Clerk(Fleet& fleet, std::function<bool(const std::string&)> has_adopted)
      : fleet_(fleet), has_adopted_(std::move(has_adopted)) {}

  void start();
  void stop() { worker_.stop(); }

  void find_token(std::string hash, Answer<std::optional<Player>> answer);
  void locate(std::string match, Answer<Whereabouts> answer);
  void list(ListQuery query, Answer<std::vector<ListedMatch>> answer);

 private:
  struct Search {
    std::string match;
    Answer<Whereabouts> answer;
    Clock::time_point began = Clock::now();
  };

  void answer_all();
  void answer_about_tokens();
  void answer_about_matches();
  Whereabouts whereabouts_of(const std::string& match) const;

  Fleet& fleet_;
  std::function<bool(const std::string&)> has_adopted_;
  std::vector<std::string> token_hashes_;
  std::vector<Answer<std::optional<Player>>> token_answers_;
  std::vector<Search> searches_;
  std::vector<std::pair<ListQuery, Answer<std::vector<ListedMatch>>>> lists_;
  Worker worker_;
};

}  // namespace wreckon::store::nats
