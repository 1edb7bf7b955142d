#include <boost/asio/io_context.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <utility>

#include "net/framing.hpp"

// Beast speaks WebSocket here over a stream in memory. So frames join the connection's one write
// per pass, TLS needs no second kind of stream, and a connection can change threads.
namespace wreckon::server::net {
namespace in_memory {

namespace asio = boost::asio;
namespace beast = boost::beast;
using boost::system::error_code;

/// A std::function cannot hold Beast's handlers, which only move.
struct Job {
  virtual ~Job() = default;
  virtual void run() = 0;
};

template <class Function>
std::unique_ptr<Job> make_job(Function function) {
  struct Holder final : Job {
    explicit Holder(Function&& moved) : held(std::move(moved)) {}
    void run() override { held(); }
    Function held;
  };
  return std::make_unique<Holder>(std::move(function));
}

struct Pipe {
  /// Runs Beast until it can do no more with the input that there is.
  void run() {
    while (!ready.empty() || (reader && !input.empty())) {
      if (ready.empty()) {
        std::exchange(reader, nullptr)->run();
      } else {
        for (const auto& job : std::exchange(ready, {})) job->run();
      }
    }
  }

  std::string& output;
  std::string input;
  std::unique_ptr<Job> reader;  ///< waits for input
  std::vector<std::unique_ptr<Job>> ready;
};

struct Executor {
  /// Beast wants a context for its timers, which are never set. Nothing runs it.
  // NOLINTNEXTLINE(bugprone-exception-escape): Asio requires noexcept here.
  static asio::execution_context& query(asio::execution::context_t /*property*/) noexcept {
    static asio::io_context unused;
    return unused;
  }
  static constexpr auto query(asio::execution::blocking_t /*property*/) noexcept {
    return asio::execution::blocking_t::never;
  }
  template <class Function>
  void execute(Function function) const {
    pipe->ready.push_back(make_job(std::move(function)));
  }
  bool operator==(const Executor&) const noexcept = default;

  Pipe* pipe;
};

struct Stream {
  using executor_type = Executor;
  Executor get_executor() const noexcept { return {pipe}; }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler handler) {
    pipe->reader = make_job([&input = pipe->input, buffers, done = std::move(handler)]() mutable {
      const std::size_t size = asio::buffer_copy(buffers, asio::buffer(input));
      input.erase(0, size);
      done(error_code{}, size);
    });
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler handler) {
    get_executor().execute([size = write_some(buffers), done = std::move(handler)]() mutable {
      done(error_code{}, size);
    });
  }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers) {
    const std::size_t before = pipe->output.size();
    for (const asio::const_buffer piece : beast::buffers_range_ref(buffers)) {
      pipe->output.append(static_cast<const char*>(piece.data()), piece.size());
    }
    return pipe->output.size() - before;
  }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, error_code& error) {
    error = {};
    return write_some(buffers);
  }

  // Beast asks that these exist, and never calls them when it reads asynchronously.
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers);
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, error_code& error);

  Pipe* pipe;
};

void beast_close_socket(Stream& /*stream*/) {}

template <class Handler>
void async_teardown(beast::role_type /*role*/, Stream& stream, Handler handler) {
  stream.get_executor().execute([done = std::move(handler)]() mutable { done(error_code{}); });
}

class WebSocketFraming final : public Framing {
 public:
  WebSocketFraming(const HttpRequest& handshake, std::size_t most_bytes, std::string& output)
      : most_bytes_(most_bytes), pipe_{output, handshake.following}, socket_(Stream{&pipe_}) {
    beast::http::request<beast::http::empty_body> request;
    request.method_string(handshake.method);
    for (const auto& [name, value] : handshake.fields) request.set(name, value);
    socket_.auto_fragment(false);
    socket_.read_message_max(most_skipped_bytes);
    error_code error;
    socket_.accept(request, error);
    ended_ = error.failed();
  }

  ~WebSocketFraming() override {
    pipe_.reader.reset();
    pipe_.ready.clear();
  }

  void receive(std::string_view bytes) override {
    pipe_.input.append(bytes);
    overhead_ += std::ssize(bytes);
  }

  Incoming next() override {
    if (std::exchange(delivered_, false)) forget_message();
    while (!ended_) {
      if (!std::exchange(reading_, true)) read_some();
      pipe_.run();
      if (reading_) return account_for_overhead();
      if (ended_) break;
      const bool whole = socket_.is_message_done();
      if (skipping_ || message_.size() > most_bytes_) {
        forget_message();
        if (!std::exchange(skipping_, !whole)) return Oversized{};
      } else if (whole) {
        delivered_ = true;
        overhead_ -= longest_frame_header;
        return std::string_view(static_cast<const char*>(message_.data().data()), message_.size());
      }
    }
    return Ended{};
  }

  void send(std::string_view head, std::string_view tail) override {
    pipe_.output.reserve(pipe_.output.size() + longest_frame_header + head.size() + tail.size());
    error_code already_closed;
    socket_.write(std::array{asio::buffer(head), asio::buffer(tail)}, already_closed);
  }

  void ping() override {
    error_code already_closed;
    socket_.ping({}, already_closed);
    expected_overhead_ += empty_frame_bytes;
  }

  void close() override {
    // A final frame of type "close", with code 1000. Beast's own would wait for the peer's.
    if (socket_.is_open()) pipe_.output += "\x88\x02\x03\xe8";
  }

 private:
  static constexpr std::size_t piece_bytes = 512;
  static constexpr std::ptrdiff_t longest_frame_header = 14;
  static constexpr std::ptrdiff_t empty_frame_bytes = 6;

  /// Pings and empty fragments show up as empty messages, so that a flood of them has a rate too.
  Incoming account_for_overhead() {
    constexpr std::ptrdiff_t overhead_of_a_message = 32;
    overhead_ = std::max<std::ptrdiff_t>(overhead_, 0);
    const std::ptrdiff_t expected = std::min(overhead_, expected_overhead_);
    overhead_ -= expected;
    expected_overhead_ -= expected;
    if (overhead_ < overhead_of_a_message) return NeedsMoreBytes{};
    overhead_ -= overhead_of_a_message;
    return std::string_view();
  }

  void read_some() {
    socket_.async_read_some(message_.prepare(std::max(piece_bytes, message_.size())),
                            [this](error_code error, std::size_t size) {
                              message_.commit(size);
                              overhead_ -= static_cast<std::ptrdiff_t>(size);
                              reading_ = false;
                              ended_ = error.failed();
                            });
  }

  void forget_message() {
    message_.clear();
    if (message_.capacity() <= piece_bytes) return;
    message_.shrink_to_fit();
    pipe_.input.shrink_to_fit();
  }

  std::size_t most_bytes_;
  Pipe pipe_;
  beast::websocket::stream<Stream, false> socket_;
  beast::flat_buffer message_;
  std::ptrdiff_t overhead_ = 0;           ///< bytes received that belong to no message
  std::ptrdiff_t expected_overhead_ = 0;  ///< the answers to our own pings
  bool reading_ = false;
  bool delivered_ = false;
  bool skipping_ = false;
  bool ended_ = false;
};

}  // namespace in_memory

std::unique_ptr<Framing> make_websocket_framing(const HttpRequest& handshake,
                                                std::size_t most_message_bytes,
                                                std::string& output) {
  return std::make_unique<in_memory::WebSocketFraming>(handshake, most_message_bytes, output);
}

}  // namespace wreckon::server::net
