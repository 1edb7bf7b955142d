#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "wreckon/store/options.hpp"

namespace wreckon::store {

struct StoredMatch {
  std::string id;
  std::int64_t created_s = 0;  ///< Unix time
  bool open = false;           ///< a server holds it, or will resume it
  bool set_aside = false;      ///< it crashed the server twice, or could not be read back
  std::string state;           ///< of the last checkpoint; empty if that is damaged
};

/// Reads a journal, whether or not servers are writing to it. Throws std::runtime_error.
class Archive {
 public:
  virtual ~Archive() = default;

  /// In no particular order.
  virtual void for_each_match(const std::function<void(const StoredMatch&)>& visit) = 0;
  /// Visits what each checkpoint added to the history, in order. Returns false if the history
  /// outgrew the limits, and so ends before the match does.
  virtual bool read_history(const std::string& match,
                            const std::function<void(const std::string&)>& visit) = 0;
  virtual std::string content(const std::string& hash) = 0;
};

/// `options.folder` may also name a backup file.
std::unique_ptr<Archive> open_archive(const Options& options);

}  // namespace wreckon::store
