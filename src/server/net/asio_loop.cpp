#include "net/asio_loop.hpp"

#include <netinet/tcp.h>

#include <array>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <future>
#include <utility>

#include "net/loop_threads.hpp"
#include "status/log.hpp"
#include "wreckon/core/address.hpp"

namespace wreckon::server::net {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
// Naming the executor spares each operation the cost of Asio's type-erased one.
using LoopExecutor = asio::io_context::executor_type;
using TcpSocket = tcp::socket::rebind_executor<LoopExecutor>::other;

namespace {

/// Thrown to take a thread out of the loop, once another has taken its place.
struct Replaced {};

class AsioTimer final : public Timer {
 public:
  AsioTimer(asio::io_context& io, Task on_time)
      : state_(std::make_shared<State>(io, std::move(on_time))) {}
  // NOLINTNEXTLINE(bugprone-exception-escape): cancelling a timer never reports an error.
  ~AsioTimer() override {
    state_->due.reset();
    state_->timer.cancel();
  }

  void set(Time due) override {
    state_->due = due;
    if (!state_->is_armed || due < state_->timer.expiry()) state_->arm();
  }
  void cancel() override { state_->due.reset(); }

 private:
  struct State : std::enable_shared_from_this<State> {
    State(asio::io_context& io, Task task) : timer(io.get_executor()), on_time(std::move(task)) {}

    void arm() {
      is_armed = true;
      timer.expires_at(*due);
      timer.async_wait([self = shared_from_this(), own = ++arming](error_code /*cancelled*/) {
        if (own == self->arming) self->ring();
      });
    }

    void ring() {
      is_armed = false;
      if (!due) return;
      if (*due > std::chrono::steady_clock::now()) return arm();
      due.reset();
      on_time();
    }

    asio::steady_timer::rebind_executor<LoopExecutor>::other timer;
    Task on_time;
    std::optional<Time> due;
    unsigned arming = 0;
    bool is_armed = false;
  };

  std::shared_ptr<State> state_;
};

class AsioSocket final : public Socket {
 public:
  AsioSocket(asio::io_context& io, Descriptor descriptor, Observer& observer)
      : state_(std::make_shared<State>(io, descriptor, observer)) {}
  ~AsioSocket() override {
    state_->observer = nullptr;
    error_code closed_anyway;
    std::ignore = state_->socket.close(closed_anyway);
  }

  void read() override {
    if (std::exchange(state_->is_reading, true)) return;
    state_->socket.async_read_some(asio::buffer(state_->inbox),
                                   [state = state_](error_code error, std::size_t size) {
                                     state->is_reading = false;
                                     if (state->observer == nullptr) return;
                                     if (error) return state->observer->on_end_of_input();
                                     state->deliver(size);
                                   });
  }

  std::optional<std::size_t> write(std::string_view bytes) override {
    if (state_->is_full) return 0;
    error_code error;
    const std::size_t taken = state_->socket.write_some(asio::buffer(bytes), error);
    if (error && error != asio::error::would_block) return std::nullopt;
    if (taken < bytes.size()) {
      state_->is_full = true;
      state_->socket.async_wait(TcpSocket::wait_write, [state = state_](error_code /*seen later*/) {
        state->is_full = false;
        if (state->observer != nullptr) state->observer->on_writable();
      });
    }
    return taken;
  }

  void finish_writing() override {
    error_code already_gone;
    std::ignore = state_->socket.shutdown(TcpSocket::shutdown_send, already_gone);
  }

  Descriptor release() override { return {state_->socket.release(), state_->ipv6}; }

 private:
  struct State {
    State(asio::io_context& io, Descriptor descriptor, Observer& told)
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
    bool is_reading = false;
    bool is_full = false;
    Observer* observer;
    std::array<char, 160> inbox{};  ///< holds usual orders; a longer request uses the stack
  };

  std::shared_ptr<State> state_;
};

tcp::endpoint resolve(const std::string& address) {
  const auto [host, port] = split_address(address);
  asio::io_context io;
  error_code error;
  const auto found =
      tcp::resolver(io).resolve(host, std::to_string(port), tcp::resolver::passive, error);
  if (error) throw std::runtime_error("cannot listen on " + address + ": " + error.message());
  return *found.begin();
}

Peer peer_at(const tcp::endpoint& endpoint) {
  const asio::ip::address address = endpoint.address();
  return Peer(address.is_v6()
                  ? address.to_v6().to_bytes()
                  : asio::ip::make_address_v6(asio::ip::v4_mapped, address.to_v4()).to_bytes());
}

template <int Name>
using TcpOption = asio::detail::socket_option::integer<IPPROTO_TCP, Name>;

}  // namespace

// The context has no single-thread hint: with one, Asio keeps what a task posts until that task
// returns, which a slow computation would delay.
AsioLoop::AsioLoop(const std::string& name)
    : context_(std::make_unique<asio::io_context>()),
      threads_(std::make_unique<LoopThreads>(*this, name, [this] { run(); })) {}

AsioLoop::~AsioLoop() { stop(); }

void AsioLoop::run() {
  const auto even_when_idle = asio::make_work_guard(*context_);
  for (;;) {
    try {
      context_->run();
      return;
    } catch (const Replaced&) {
      return;
    } catch (const std::exception& error) {
      log::error("a task failed, and the rest go on: {}", error.what());
    }
  }
}

bool AsioLoop::stop() {
  context_->stop();
  return threads_->stop();
}

void AsioLoop::post(Task task) {
  asio::post(*context_, [task = std::move(task)] {
    task();
    if (LoopThreads::was_replaced()) throw Replaced{};
  });
}

void AsioLoop::run_and_wait(const Task& task) {
  const auto job = std::make_shared<std::packaged_task<void()>>(task);
  std::future<void> done = job->get_future();
  post([job] { (*job)(); });
  done.get();
}

std::unique_ptr<Timer> AsioLoop::make_timer(Task on_time) {
  return std::make_unique<AsioTimer>(*context_, std::move(on_time));
}

std::unique_ptr<Socket> AsioLoop::make_socket(Descriptor descriptor, Socket::Observer& observer) {
  return std::make_unique<AsioSocket>(*context_, descriptor, observer);
}

std::optional<Duration> AsioLoop::compute(Computation& computation) {
  return threads_->compute(computation);
}

void AsioLoop::compute_in_background(Computation& computation) {
  threads_->compute_in_background(computation);
}

bool is_loopback(const std::string& address) { return peer_at(resolve(address)).is_local(); }

struct Listener::Acceptor : std::enable_shared_from_this<Acceptor> {
  Acceptor(AsioLoop& its_loop, Accept handler)
      : loop(its_loop),
        socket(loop.context().get_executor()),
        retry(loop.make_timer([this] { accept_next(); })),
        accept(std::move(handler)) {}

  void listen(const tcp::endpoint& endpoint, std::chrono::seconds dead_after) {
    // Left to itself, the kernel holds megabytes for each client that does not read.
    constexpr int most_unsent_bytes = 128 << 10;
    socket.open(endpoint.protocol());
    socket.set_option(tcp::acceptor::reuse_address(true));
    // Accepted sockets inherit the rest.
    const int dead_after_s = static_cast<int>(dead_after.count());
    socket.set_option(tcp::no_delay(true));
    socket.set_option(tcp::acceptor::keep_alive(true));
    socket.set_option(TcpOption<TCP_KEEPIDLE>(std::max(1, dead_after_s / 2)));
    socket.set_option(TcpOption<TCP_KEEPINTVL>(std::max(1, dead_after_s / 6)));
    socket.set_option(TcpOption<TCP_USER_TIMEOUT>(dead_after_s * 1000));
    socket.set_option(TcpOption<TCP_NOTSENT_LOWAT>(most_unsent_bytes));
    socket.bind(endpoint);
    socket.listen();
  }

  void accept_next() {
    if (!socket.is_open()) return;
    socket.async_accept(peer, [self = shared_from_this()](error_code error, TcpSocket accepted) {
      if (self->socket.is_open()) self->on_accepted(error, accepted);
    });
  }

  void on_accepted(error_code error, TcpSocket& accepted) {
    // When descriptors run out, accepting fails at once for as long as that lasts.
    constexpr auto back_off = std::chrono::milliseconds(100);
    const bool was_failing = std::exchange(is_failing, error.failed());
    if (error) {
      if (!was_failing) log::warn("cannot accept connections for now: {}", error.message());
      return retry->set(loop.now() + back_off);
    }
    const Descriptor descriptor{accepted.release(), peer.address().is_v6()};
    if (!accept(descriptor, peer_at(peer))) ::close(descriptor.number);
    accept_next();
  }

  AsioLoop& loop;
  tcp::acceptor::rebind_executor<LoopExecutor>::other socket;
  tcp::endpoint peer;
  std::unique_ptr<Timer> retry;
  Accept accept;
  bool is_failing = false;
};

Listener::Listener(AsioLoop& loop, const std::string& address, std::chrono::seconds dead_after,
                   Accept accept)
    : acceptor_(std::make_shared<Acceptor>(loop, std::move(accept))) {
  try {
    acceptor_->listen(resolve(address), dead_after);
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("cannot listen on " + address + ": " + error.code().message());
  }
  acceptor_->accept_next();
}

Listener::~Listener() {
  error_code closed_anyway;
  std::ignore = acceptor_->socket.close(closed_anyway);
}

int Listener::port() const { return acceptor_->socket.local_endpoint().port(); }

}  // namespace wreckon::server::net
