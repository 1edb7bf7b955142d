#include <fmt/format.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <unordered_map>

#include "sql/engines.hpp"

namespace wreckon::store {
namespace {

constexpr int most_silent_seconds = 5;
constexpr int binary_format = 1;
constexpr std::array<Oid, 3> parameter_types{20, 25, 17};  // bigint, text and bytea
constexpr Oid integer_type = 23;

// Every statement has an index. A plan made while a table is small must not scan it once it grows.
constexpr const char* session_settings = R"(
  SET search_path = wreckon; SET default_transaction_isolation = 'read committed';
  SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off;
  SET plan_cache_mode = force_generic_plan; SET client_min_messages = warning;)";

// A node that is frozen or cut off must not hold up the others.
constexpr const char* node_settings = R"(
  SET lock_timeout = '500ms'; SET idle_in_transaction_session_timeout = '5s';
  SET tcp_keepalives_idle = 10;)";

// These bytes are compressed already. The log is mostly dead rows, so its vacuum must not lag.
constexpr const char* storage_settings = R"(
  ALTER TABLE history ALTER chapter SET STORAGE EXTERNAL;
  ALTER TABLE matches ALTER record SET STORAGE EXTERNAL;
  ALTER TABLE log ALTER records SET STORAGE EXTERNAL,
    SET (autovacuum_vacuum_cost_delay = 0, vacuum_truncate = off,
         toast.autovacuum_vacuum_cost_delay = 0, toast.vacuum_truncate = off);)";

void check_url(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  bool is_sound = options != nullptr;
  // Part of a password that has a bare @ or / is read as the host or port, and would be logged.
  for (const auto* option = options.get(); is_sound && option->keyword != nullptr; ++option) {
    const std::string_view key = option->keyword;
    const std::string_view value = option->val != nullptr ? option->val : "";
    if (key == "host") is_sound = value.find('@', 1) == std::string_view::npos;
    if (key == "port") is_sound = value.find_first_not_of("0123456789, ") == std::string_view::npos;
  }
  if (is_sound) return;
  throw Unusable(
      "--postgres is not a libpq connection string, such as postgresql://user:password@host/name. "
      "In a password, write % as %25, @ as %40 and / as %2F");
}

Rows rows_of(const PGresult* result) {
  Rows rows(PQntuples(result));
  for (int index = 0; index < PQntuples(result); ++index) {
    auto& cells = rows[index].cells;
    for (int column = 0; column < PQnfields(result); ++column) {
      const char* value = PQgetvalue(result, index, column);
      const auto* digits = reinterpret_cast<const unsigned char*>(value);
      if (const Oid type = PQftype(result, column); type == parameter_types[0]) {
        cells.emplace_back(boost::endian::load_big_s64(digits));
      } else if (type == integer_type) {
        cells.emplace_back(std::int64_t{boost::endian::load_big_s32(digits)});
      } else {
        cells.emplace_back(std::string(value, PQgetlength(result, index, column)));
      }
    }
  }
  return rows;
}

/// `room` holds the bytes where they are not the parameter's own.
std::string_view wire_form(const Parameter& parameter, std::string& room) {
  if (const auto* blob = std::get_if<Blob>(&parameter)) return blob->bytes;
  if (const auto* number = std::get_if<std::int64_t>(&parameter)) {
    room.resize(sizeof *number);
    boost::endian::store_big_s64(reinterpret_cast<unsigned char*>(room.data()), *number);
    return room;
  }
  // An id that a client made up may hold bytes that PostgreSQL refuses as text. No stored id does.
  for (const unsigned char byte : std::get<std::string_view>(parameter)) {
    room += static_cast<char>(std::clamp<int>(byte, '\x01', '\x7f'));
  }
  return room;
}

/// It uses libpq's pipeline mode, so that many statements take one round trip. Any failure drops
/// the connection, which also rolls its transaction back.
class Postgres final : public Database {
 public:
  explicit Postgres(PostgresClient client) : client_(std::move(client)) { check_url(client_.url); }

  void submit(const char* sql, const std::vector<Parameter>& parameters) override {
    if (!connection_) connect();
    std::vector<std::string> rooms(parameters.size());
    std::vector<const char*> values;
    std::vector<int> lengths;
    std::vector<Oid> types;
    for (const Parameter& parameter : parameters) {
      const std::string_view bytes = wire_form(parameter, rooms[values.size()]);
      values.push_back(bytes.data());
      lengths.push_back(static_cast<int>(bytes.size()));
      types.push_back(parameter_types[parameter.index()]);
    }
    const int count = static_cast<int>(parameters.size());
    const auto [name, is_new] = statements_.try_emplace(sql, std::to_string(statements_.size()));
    if (is_new) require(PQsendPrepare(raw(), name->second.c_str(), sql, count, types.data()) == 1);
    require(PQsendQueryPrepared(raw(), name->second.c_str(), count, values.data(), lengths.data(),
                                std::vector(count, binary_format).data(), binary_format) == 1);
    unread_ += is_new ? 2 : 1;
  }

  Rows fetch(const char* sql, const std::vector<Parameter>& parameters) override {
    submit(sql, parameters);
    require(PQpipelineSync(raw()) == 1);
    Rows rows;
    for (; unread_ > 0; --unread_) rows = read_results();
    require(PQresultStatus(next_result().get()) == PGRES_PIPELINE_SYNC);
    return rows;
  }

  void begin(Mode mode) override {
    if (mode == Mode::snapshot) return run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    // A reload of the server's settings can turn syncing off.
    if (std::chrono::steady_clock::now() > check_settings_at_) require_syncing();
    run("BEGIN");
  }

  void commit() override {
    warning_.clear();
    query("COMMIT");
    // A commit whose wait for the standby is cancelled succeeds, with only a warning.
    if (!warning_.empty()) fail(warning_);
  }

  void roll_back() noexcept override { connection_.reset(); }
  void disconnect(const std::string& process) override { end_sessions(process + " %"); }

 private:
  using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

  PGconn* raw() const { return connection_.get(); }

  void connect() try {
    // The URL comes last, so what it sets wins.
    const std::array<const char*, 4> keys{"connect_timeout", "target_session_attrs", "dbname"};
    const std::array<const char*, 4> values{"2", "primary", client_.url.c_str()};
    connection_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
    statements_.clear();
    unread_ = 0;
    require(PQstatus(raw()) == CONNECTION_OK && PQsetnonblocking(raw(), 1) == 0);
    const auto keep = [](void* to, const char* notice) { *static_cast<std::string*>(to) = notice; };
    PQsetNoticeProcessor(raw(), keep, &warning_);
    const bool is_node = !client_.process.empty();
    const std::string name = client_.process + ' ' + client_.purpose;
    run_script(fmt::format("SET application_name = 'wreckon {}'; {} {}", name, session_settings,
                           is_node ? node_settings : ""));
    // The connection before this one may still be waiting for a standby, with its locks.
    if (is_node) end_sessions(name);
    if (client_.writes) require_syncing();
    if (client_.writes && stored_format() == 0) create_tables();
    const auto version = stored_format();
    if (version == 0) throw Unusable("that database holds no Wreckon journal");
    check_format(version, "the database");
  } catch (const Unusable&) {
    connection_.reset();
    throw;
  }

  void end_sessions(const std::string& name_pattern) {
    query(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = current_user AND "
        "application_name LIKE 'wreckon ' || $1 AND pid <> pg_backend_pid()",
        name_pattern);
  }

  void require_syncing() {
    for (const char* name : {"fsync", "synchronous_commit"}) {
      if (query("SELECT current_setting($1)", name).at(0).bytes(0) != "off") continue;
      throw Unusable(
          fmt::format("PostgreSQL has {} = off, so a crash would lose turns: turn it on", name));
    }
    // With `local` or `remote_write`, the standby could lack a commit.
    query(
        "SELECT set_config('synchronous_commit', 'on', false) "
        "WHERE current_setting('synchronous_commit') <> 'remote_apply'");
    check_settings_at_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  }

  std::int64_t stored_format() {
    const auto tables =
        query("SELECT 1 FROM pg_tables WHERE schemaname = 'wreckon' AND tablename = 'format'");
    return tables.empty() ? 0 : number("SELECT version FROM format");
  }

  void create_tables() {
    run("BEGIN");
    run("SELECT pg_advisory_xact_lock(hashtext('wreckon'))");  // nodes may start together
    // Asked first, since a role that was given the schema may not be allowed to make one.
    const bool has_schema = number("SELECT 1 FROM pg_namespace WHERE nspname = 'wreckon'") == 1;
    if (stored_format() == 0) {
      run_script(fmt::format("{} {} {} CREATE TABLE format AS SELECT {} AS version",
                             has_schema ? "" : "CREATE SCHEMA wreckon;",
                             schema_script(R"(TEXT COLLATE "C")", "BYTEA"), storage_settings,
                             format_version));
    }
    commit();
  }

  void run_script(const std::string& sql) {
    require(PQexitPipelineMode(raw()) == 1 && PQsendQuery(raw(), sql.c_str()) == 1);
    read_results();
    require(PQenterPipelineMode(raw()) == 1);
  }

  /// Those of one command.
  Rows read_results() {
    Rows rows;
    while (const Result result = next_result()) {
      const ExecStatusType status = PQresultStatus(result.get());
      if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
        fail(PQresultErrorMessage(result.get()));
      }
      rows = rows_of(result.get());
    }
    return rows;
  }

  // Silent seconds are counted, not timed, so a process that was frozen reads its answer first.
  Result next_result() {
    for (int silent_seconds = 0; PQisBusy(raw()) != 0;) {
      const int unsent = PQflush(raw());
      require(unsent >= 0);
      if (PQisBusy(raw()) == 0) break;  // flushing reads too
      pollfd socket{PQsocket(raw()), static_cast<short>(POLLIN | (unsent > 0 ? POLLOUT : 0))};
      if (poll(&socket, 1, 1000) != 0) {
        silent_seconds = 0;
        require(PQconsumeInput(raw()) == 1);
      } else if (client_.on_delay) {
        if (++silent_seconds == most_silent_seconds) fail("it is silent, or its standby is");
        client_.on_delay();
      }
    }
    return {PQgetResult(raw()), PQclear};
  }

  void require(bool success) {
    if (!success) fail(PQerrorMessage(raw()));
  }

  [[noreturn]] void fail(std::string message) {
    connection_.reset();
    std::erase(message, '\t');
    std::ranges::replace(message, '\n', ' ');
    throw std::runtime_error("PostgreSQL: " + message);
  }

  const PostgresClient client_;
  std::string warning_;
  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, PQfinish};
  std::unordered_map<const char*, std::string> statements_;  ///< the names of their prepared forms
  int unread_ = 0;                                           ///< commands that await their results
  std::chrono::steady_clock::time_point check_settings_at_;
};

}  // namespace

std::unique_ptr<Database> open_postgres(PostgresClient client) {
  return std::make_unique<Postgres>(std::move(client));
}

}  // namespace wreckon::store
