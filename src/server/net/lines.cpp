#include <utility>

#include "net/framing.hpp"

namespace wreckon::server::net {
namespace {

// A buffer that only ever held usual requests is worth keeping for the next.
constexpr std::size_t most_idle_bytes = 256;

class LineFraming final : public Framing {
 public:
  LineFraming(std::size_t most_bytes, std::string& output)
      : most_bytes_(most_bytes), output_(output) {}

  void receive(std::string_view bytes) override { input_.append(bytes); }

  void receive_end() override {
    if (taken_ < input_.size()) input_ += '\n';
  }

  Incoming next() override {
    for (;;) {
      const std::size_t end = input_.find('\n', searched_);
      if (end == std::string::npos) return keep_unfinished_line();
      const auto line = std::string_view(input_).substr(taken_, end - taken_);
      taken_ = searched_ = end + 1;
      if (std::exchange(skipped_, 0) > 0) continue;
      if (line.size() > most_bytes_) return Oversized{};
      return line;
    }
  }

  void send(std::string_view head, std::string_view tail) override {
    output_.reserve(output_.size() + head.size() + tail.size() + 1);
    output_.append(head).append(tail) += '\n';
  }

 private:
  Incoming keep_unfinished_line() {
    input_.erase(0, std::exchange(taken_, 0));
    const bool newly_too_long = skipped_ == 0 && input_.size() > most_bytes_;
    if (newly_too_long || skipped_ > 0) {
      skipped_ += input_.size();
      input_.clear();
    }
    if (input_.empty() && input_.capacity() > most_idle_bytes) input_.shrink_to_fit();
    searched_ = input_.size();
    if (newly_too_long) return Oversized{};
    if (skipped_ > most_skipped_bytes) return Ended{};
    return NeedsMoreBytes{};
  }

  std::size_t most_bytes_;
  std::string& output_;
  std::string input_;
  std::size_t taken_ = 0;
  std::size_t searched_ = 0;
  std::size_t skipped_ = 0;  ///< of a line that has been reported as too long
};

}  // namespace

std::unique_ptr<Framing> make_line_framing(std::size_t most_message_bytes, std::string& output) {
  return std::make_unique<LineFraming>(most_message_bytes, output);
}

}  // namespace wreckon::server::net
