#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace wreckon {

/// Thrown for a request that is understood and not allowed. Whoever throws it has changed nothing.
class Refusal : public std::runtime_error {
 public:
  /// `code` is a literal: the error code that clients see, such as "bad_order".
  Refusal(const char* code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  const char* code() const { return code_; }

 private:
  const char* code_;
};

}  // namespace wreckon
