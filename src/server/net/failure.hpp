#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "wreckon/core/refusal.hpp"

namespace wreckon::server {

/// An exception as a plain value, which may be given to another thread. With `std::exception_ptr`,
/// the threads would share one object, and ThreadSanitizer would report a race when it is freed.
class Failure {
 public:
  explicit Failure(const std::exception& error) : message_(error.what()) {
    if (const auto* refusal = dynamic_cast<const Refusal*>(&error)) code_ = refusal->code();
  }

  bool is_refusal(std::string_view code) const { return code_ != nullptr && code_ == code; }

  /// Throws a Refusal if it was one, or else a `std::runtime_error`.
  [[noreturn]] void raise() const {
    if (code_ != nullptr) throw Refusal(code_, message_);
    throw std::runtime_error(message_);
  }

 private:
  const char* code_ = nullptr;
  std::string message_;
};

using MaybeFailure = std::optional<Failure>;

}  // namespace wreckon::server
