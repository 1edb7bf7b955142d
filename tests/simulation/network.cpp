#include "network.hpp"

#include <utility>

namespace wreckon::simulation {

namespace net = server::net;

class Pipe::ServerEnd final : public net::Socket {
 public:
  ServerEnd(std::shared_ptr<Pipe> pipe, int number) : pipe_(std::move(pipe)), number_(number) {}
  ~ServerEnd() override {
    if (!pipe_) return;
    pipe_->observer_ = nullptr;
    pipe_->close_for_client();
  }

  void read() override {
    if (!std::exchange(pipe_->server_reads_, true)) pipe_->tell_server_soon();
  }

  std::optional<std::size_t> write(std::string_view bytes) override {
    Timeline& timeline = pipe_->timeline_;
    if (pipe_->is_reset_) return std::nullopt;
    if (pipe_->server_waits_to_write_) return 0;
    const std::size_t room = timeline.chance(5) ? timeline.below(bytes.size()) : bytes.size();
    const std::size_t taken = pipe_->client_reads_ ? room : 0;
    if (taken < bytes.size()) {
      pipe_->server_waits_to_write_ = true;
      pipe_->tell_server_soon();
    }
    if (pipe_->on_bytes) pipe_->on_bytes(bytes.substr(0, taken));
    return taken;
  }

  void finish_writing() override { pipe_->close_for_client(); }

  net::Descriptor release() override {
    pipe_->timeline_.require(!pipe_->server_reads_, "a socket changed loops while it was read");
    pipe_->observer_ = nullptr;
    pipe_->server_waits_to_write_ = false;
    pipe_.reset();
    return {number_};
  }

 private:
  std::shared_ptr<Pipe> pipe_;
  int number_;
};

std::unique_ptr<net::Socket> Pipe::attach(net::Socket::Observer& observer, int number) {
  observer_ = &observer;
  return std::make_unique<ServerEnd>(shared_from_this(), number);
}

void Pipe::send(std::string_view bytes) {
  if (to_server_.empty()) tell_server_soon();
  to_server_ += bytes;
}

void Pipe::finish_sending() {
  client_has_finished_ = true;
  tell_server_soon();
}

void Pipe::set_reading(bool is_reading) {
  client_reads_ = is_reading;
  tell_server_soon();
}

void Pipe::reset() {
  is_reset_ = true;
  to_server_.clear();
  close_for_client();
}

void Pipe::close_for_client() {
  on_bytes = nullptr;
  if (const Task tell = std::exchange(on_closed, nullptr)) tell();
  finish_sending();
}

void Pipe::tell_server_soon() {
  timeline_.after(timeline_.up_to(300us), [self = shared_from_this()] { self->tell_server(); });
}

void Pipe::tell_server() {
  if (observer_ == nullptr) return;
  if ((client_reads_ || is_reset_) && std::exchange(server_waits_to_write_, false)) {
    observer_->on_writable();
  }
  if (!server_reads_ || (to_server_.empty() && !client_has_finished_)) return;
  server_reads_ = false;
  if (to_server_.empty()) return observer_->on_end_of_input();
  const std::size_t size = timeline_.chance(10) ? 1 + timeline_.below(to_server_.size()) : 8192;
  const std::string piece = to_server_.substr(0, size);
  to_server_.erase(0, size);
  observer_->on_bytes(piece);
}

}  // namespace wreckon::simulation
