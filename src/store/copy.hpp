#pragma once

#include "commit.hpp"

namespace wreckon::store {

/// Takes a whole journal, part by part, on its way between a fleet and a file.
class JournalCopy {
 public:
  virtual void add_content(const Content& content) = 0;
  /// A closed match's chapters come before it. Some may belong to no match that ever comes.
  virtual void add_chapter(Chapter chapter) = 0;
  virtual void add_open_match(const std::string& id, MatchRecord record) = 0;
  virtual void add_closed_match(const std::string& id, MatchRecord record) = 0;
  virtual void add_token(TokenChange token) = 0;

 protected:
  ~JournalCopy() = default;
};

using FillCopy = std::function<void(JournalCopy&)>;

}  // namespace wreckon::store
