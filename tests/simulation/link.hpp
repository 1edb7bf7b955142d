#pragma once

#include "oracle.hpp"

namespace wreckon::simulation {

/// One connection, from the client's side. It follows its match, and checks all that it is sent.
class Link {
 public:
  using OnReply = std::function<void(Link&, const Json& request, const Json& reply)>;

  Link(Timeline& timeline, Oracle& oracle, std::string name, std::shared_ptr<Pipe> pipe,
       OnReply on_reply);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() { pipe_->reset(); }

  void ask(Json request);
  /// A line that is no request, and is owed a refusal with no id.
  void send_garbage(const std::string& line);
  void finish_sending();
  void stop_reading_for(Duration time);
  void hang_up() { pipe_->reset(); }

  bool is_open() const { return is_open_; }
  bool can_send() const { return is_open_ && !has_finished_; }
  const std::string& player() const { return player_; }
  const std::string& match() const { return match_; }
  bool is_in_match() const { return !match_.empty(); }
  bool is_seated() const { return is_in_match() && state_.contains("you"); }
  bool is_in_phase(const char* phase) const { return is_in_match() && state_["phase"] == phase; }
  int turn() const { return turn_; }

  /// Nothing has been broken since `sound_since`, so nothing may be overdue.
  void check_progress(Time sound_since) const;

 private:
  void on_bytes(std::string_view bytes);
  void on_line(std::string_view line);
  void on_push(const Json& push);
  void on_answer(const Json& reply);
  void on_snapshot(const Json& request, const Json& snapshot);
  void on_chat(const Json& chat);
  void on_missed(const Json& messages);
  void check_turn(const Json& turn);
  void note_deadline(const Json& message);

  Timeline& timeline_;
  Oracle& oracle_;
  std::string name_;
  std::shared_ptr<Pipe> pipe_;
  OnReply on_reply_;
  std::string unread_;
  std::deque<Json> unanswered_;
  int requests_ = 0;
  Time answered_at_;
  Time reads_from_;
  bool is_open_ = true;
  bool has_finished_ = false;

  std::string player_;
  std::string match_;
  Json state_;
  int turn_ = 0;
  std::optional<Time> deadline_;
};

}  // namespace wreckon::simulation
