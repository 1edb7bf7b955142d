#include "net/loop.hpp"

#include <netinet/tcp.h>

#include <array>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <utility>

#include "status/log.hpp"
#include "wreckon/core/address.hpp"

namespace wreckon::server::net {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
// Naming the executor spares each operation the cost of Asio's type-erased one.
using LoopExecutor = asio::io_context::executor_type;
using TcpSocket = tcp::socket::rebind_executor<LoopExecutor>::other;

struct Loop::Parts {
  void wait_for_signal() {
    signals->async_wait([this](error_code error, int number) {
      if (error) return;
      wait_for_signal();
      on_signal(number);
    });
  }

  void end_pass() {
    // Tasks add more tasks: a match releases its messages, and then each connection is flushed.
    while (!deferred.empty()) {
      const Task task = std::move(deferred.front());
      deferred.pop_front();
      try {
        task();
      } catch (const std::exception&) {
        asio::post(io, [this] { end_pass(); });
        throw;
      }
    }
    pass_will_end = false;
  }

  // Other threads only post, so sockets need no locks.
  asio::io_context io{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE_IO};
  std::optional<asio::signal_set> signals;
  std::function<void(int)> on_signal;
  std::deque<Task> deferred;
  bool pass_will_end = false;
};

Loop::Loop() : parts_(std::make_unique<Parts>()) {}
Loop::~Loop() = default;

void Loop::run() {
  const auto even_when_idle = asio::make_work_guard(parts_->io);
  parts_->io.run();
}

void Loop::stop() { parts_->io.stop(); }

void Loop::post(Task task) { asio::post(parts_->io, std::move(task)); }

void Loop::at_end_of_pass(Task task) {
  parts_->deferred.push_back(std::move(task));
  if (std::exchange(parts_->pass_will_end, true)) return;
  asio::post(parts_->io, [this] { parts_->end_pass(); });
}

void Loop::on_signals(const std::vector<int>& signals, std::function<void(int)> handle) {
  parts_->signals.emplace(parts_->io);
  for (const int number : signals) parts_->signals->add(number);
  parts_->on_signal = std::move(handle);
  parts_->wait_for_signal();
}

struct Timer::Parts : std::enable_shared_from_this<Parts> {
  Parts(asio::io_context& io, Task task) : alarm(io.get_executor()), on_time(std::move(task)) {}

  void arm() {
    armed = true;
    alarm.expires_at(*due);
    alarm.async_wait([self = shared_from_this(), own = ++arming](error_code /*cancelled*/) {
      if (own == self->arming) self->ring();
    });
  }

  void ring() {
    armed = false;
    if (!due) return;
    if (*due > Clock::now()) return arm();
    due.reset();
    on_time();
  }

  asio::steady_timer::rebind_executor<LoopExecutor>::other alarm;
  Task on_time;
  std::optional<Clock::time_point> due;
  unsigned arming = 0;
  bool armed = false;
};

Timer::Timer(Loop& loop, Task on_time)
    : parts_(std::make_shared<Parts>(loop.parts().io, std::move(on_time))) {}

Timer::~Timer() {
  parts_->due.reset();
  error_code never;
  parts_->alarm.cancel(never);
}

void Timer::set(Clock::time_point due) {
  parts_->due = due;
  if (!parts_->armed || due < parts_->alarm.expiry()) parts_->arm();
}

void Timer::cancel() { parts_->due.reset(); }

std::optional<Clock::time_point> Timer::due() const { return parts_->due; }

struct Socket::Parts {
  Parts(asio::io_context& io, Descriptor descriptor, Observer& told)
      : socket(io.get_executor(), descriptor.ipv6 ? tcp::v6() : tcp::v4(), descriptor.number),
        ipv6(descriptor.ipv6),
        observer(&told) {
    socket.non_blocking(true);
  }

  void deliver(std::size_t size) {
    if (size < inbox.size()) return observer->on_bytes({inbox.data(), size});
    std::array<char, 8192> more;
    std::ranges::copy(inbox, more.begin());
    error_code found_by_next_read;
    size += socket.read_some(asio::buffer(more) + size, found_by_next_read);
    observer->on_bytes({more.data(), size});
  }

  TcpSocket socket;
  bool ipv6;
  bool reading = false;
  bool waiting_to_write = false;
  Observer* observer;
  std::array<char, 384> inbox{};  ///< holds a usual request; the rest of a long one uses the stack
};

Socket::Socket(Loop& loop, Descriptor descriptor, Observer& observer)
    : parts_(std::make_shared<Parts>(loop.parts().io, descriptor, observer)) {}

Socket::~Socket() {
  parts_->observer = nullptr;
  error_code closed_anyway;
  std::ignore = parts_->socket.close(closed_anyway);
}

void Socket::read() {
  if (std::exchange(parts_->reading, true)) return;
  parts_->socket.async_read_some(asio::buffer(parts_->inbox),
                                 [parts = parts_](error_code error, std::size_t size) {
                                   parts->reading = false;
                                   if (parts->observer == nullptr) return;
                                   if (error) return parts->observer->on_end_of_input();
                                   parts->deliver(size);
                                 });
}

std::optional<std::size_t> Socket::write(std::string_view bytes) {
  if (parts_->waiting_to_write) return 0;
  error_code error;
  const std::size_t taken = parts_->socket.write_some(asio::buffer(bytes), error);
  if (error && error != asio::error::would_block) return std::nullopt;
  if (taken < bytes.size()) {
    parts_->waiting_to_write = true;
    parts_->socket.async_wait(TcpSocket::wait_write, [parts = parts_](error_code /*seen later*/) {
      parts->waiting_to_write = false;
      if (parts->observer != nullptr) parts->observer->on_writable();
    });
  }
  return taken;
}

void Socket::finish_writing() {
  error_code already_gone;
  std::ignore = parts_->socket.shutdown(TcpSocket::shutdown_send, already_gone);
}

Descriptor Socket::release() { return {parts_->socket.release(), parts_->ipv6}; }

namespace {

// When descriptors run out, accepting fails at once for as long as that lasts.
constexpr auto accept_back_off = std::chrono::milliseconds(100);

bool is_local(const asio::ip::address& address) {
  if (address.is_v6() && address.to_v6().is_v4_mapped()) {
    return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6()).is_loopback();
  }
  return address.is_loopback();
}

tcp::endpoint resolve(const std::string& address) {
  const auto [host, port] = split_address(address);
  asio::io_context io;
  error_code error;
  const auto found =
      tcp::resolver(io).resolve(host, std::to_string(port), tcp::resolver::passive, error);
  if (error) throw std::runtime_error("cannot listen on " + address + ": " + error.message());
  return *found.begin();
}

template <int Name>
using TcpOption = asio::detail::socket_option::integer<IPPROTO_TCP, Name>;

}  // namespace

struct Listener::Parts : std::enable_shared_from_this<Parts> {
  Parts(Loop& loop, Accept handler)
      : acceptor(loop.parts().io.get_executor()),
        retry(loop, [this] { accept_next(); }),
        accept(std::move(handler)) {}

  void listen(const tcp::endpoint& endpoint, std::chrono::seconds dead_after) {
    acceptor.open(endpoint.protocol());
    acceptor.set_option(tcp::acceptor::reuse_address(true));
    // Accepted sockets inherit the rest.
    const int dead_after_s = static_cast<int>(dead_after.count());
    acceptor.set_option(tcp::no_delay(true));
    acceptor.set_option(tcp::acceptor::keep_alive(true));
    acceptor.set_option(TcpOption<TCP_KEEPIDLE>(std::max(1, dead_after_s / 2)));
    acceptor.set_option(TcpOption<TCP_KEEPINTVL>(std::max(1, dead_after_s / 6)));
    acceptor.set_option(TcpOption<TCP_USER_TIMEOUT>(dead_after_s * 1000));
    acceptor.bind(endpoint);
    acceptor.listen();
  }

  void accept_next() {
    if (!acceptor.is_open()) return;
    acceptor.async_accept(peer, [self = shared_from_this()](error_code error, TcpSocket socket) {
      if (self->acceptor.is_open()) self->on_accepted(error, socket);
    });
  }

  void on_accepted(error_code error, TcpSocket& socket) {
    const bool was_failing = std::exchange(failing, error.failed());
    if (error) {
      if (!was_failing) log::warn("cannot accept connections for now: {}", error.message());
      return retry.set_after(accept_back_off);
    }
    const asio::ip::address from = peer.address();
    accept({socket.release(), from.is_v6()}, {from.to_string(), is_local(from)});
    accept_next();
  }

  tcp::acceptor::rebind_executor<LoopExecutor>::other acceptor;
  tcp::endpoint peer;
  Timer retry;
  Accept accept;
  bool failing = false;
};

Listener::Listener(Loop& loop, const std::string& address, std::chrono::seconds dead_after,
                   Accept accept)
    : parts_(std::make_shared<Parts>(loop, std::move(accept))) {
  try {
    parts_->listen(resolve(address), dead_after);
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("cannot listen on " + address + ": " + error.code().message());
  }
  parts_->accept_next();
}

Listener::~Listener() {
  error_code closed_anyway;
  std::ignore = parts_->acceptor.close(closed_anyway);
}

int Listener::port() const { return parts_->acceptor.local_endpoint().port(); }

bool is_loopback(const std::string& address) { return is_local(resolve(address).address()); }

}  // namespace wreckon::server::net
