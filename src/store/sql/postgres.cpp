#include "sql/postgres.hpp"

#include <fmt/format.h>

#include <chrono>

#include "sql/pipeline.hpp"
#include "sql/schema.hpp"

namespace wreckon::store {
namespace {

constexpr auto settings_check_interval = std::chrono::seconds(1);

// Every statement here has an index, and the plan that is made while a table is small must not scan
// it once it is large.
constexpr const char* session_settings = R"(
  SET search_path = wreckon;
  SET client_min_messages = error;
  SET default_transaction_isolation = 'read committed';
  SET enable_seqscan = off;
  SET enable_bitmapscan = off;
  SET plan_cache_mode = force_generic_plan;
  SET jit = off;
)";

// A node that is frozen or cut off must not hold up the others.
constexpr const char* node_settings = R"(
  SET lock_timeout = '500ms';
  SET idle_in_transaction_session_timeout = '5s';
  SET tcp_keepalives_idle = 10;
)";

// These bytes are compressed already. The log is mostly dead rows, so it is vacuumed at every
// chance.
constexpr const char* storage_settings = R"(
  ALTER TABLE log ALTER records SET STORAGE EXTERNAL;
  ALTER TABLE history ALTER chapter SET STORAGE EXTERNAL;
  ALTER TABLE matches ALTER record SET STORAGE EXTERNAL;
  ALTER TABLE content ALTER packed SET STORAGE EXTERNAL;
  ALTER TABLE log SET (autovacuum_vacuum_cost_delay = 0, vacuum_truncate = off,
                       toast.autovacuum_vacuum_cost_delay = 0, toast.vacuum_truncate = off);
)";

class Postgres final : public Database {
 public:
  explicit Postgres(PostgresClient client) : client_(std::move(client)) {
    Pipeline::check_url(client_.url);
  }

  Rows fetch(const char* sql, const std::vector<Parameter>& parameters) override {
    return dropping_on_failure([&] {
      connected().add(sql, parameters);
      return pipeline_->finish();
    });
  }

  void submit(const char* sql, const std::vector<Parameter>& parameters) override {
    connected().add(sql, parameters);
  }

  void begin(Mode mode) override {
    if (mode == Mode::snapshot) return run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    connected();
    // A reload of the server's settings can turn syncing off.
    if (std::chrono::steady_clock::now() - checked_at_ > settings_check_interval) require_syncing();
    run("BEGIN");
  }

  void commit() override { query("COMMIT"); }
  void roll_back() noexcept override { pipeline_.reset(); }

  void disconnect(const std::string& process) override {
    end_sessions("wreckon " + process + " %");
  }

 private:
  template <class Work>
  Rows dropping_on_failure(Work work) {
    try {
      return work();
    } catch (...) {
      pipeline_.reset();
      throw;
    }
  }

  Pipeline& connected() {
    if (pipeline_) return *pipeline_;
    const bool is_node = !client_.process.empty();
    const std::string name =
        is_node ? fmt::format("wreckon {} {}", client_.process, client_.purpose) : "wreckon";
    pipeline_ = std::make_unique<Pipeline>(client_.url, client_.on_delay);
    pipeline_->run_script(fmt::format("SET application_name = '{}'; {} {}", name, session_settings,
                                      is_node ? node_settings : ""));
    // The connection before this one may still be waiting for a standby, with its locks.
    if (is_node) end_sessions(name);
    if (client_.writes) require_syncing();
    require_tables();
    return *pipeline_;
  }

  void end_sessions(const std::string& name_pattern) {
    query(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE $1 "
        "AND usename = current_user AND pid <> pg_backend_pid()",
        name_pattern);
  }

  void require_syncing() {
    const Row settings =
        query("SELECT current_setting('fsync'), current_setting('synchronous_commit')").front();
    for (std::size_t column = 0; const char* name : {"fsync", "synchronous_commit"}) {
      if (settings.bytes(column++) != "off") continue;
      throw Unusable(
          fmt::format("PostgreSQL has {} = off, so a crash would lose turns that players were told "
                      "of: turn it on",
                      name));
    }
    // With `local` or `remote_write`, the standby could lack a commit.
    query("SELECT set_config('synchronous_commit', $1, false)",
          settings.bytes(1) == "remote_apply" ? "remote_apply" : "on");
    checked_at_ = std::chrono::steady_clock::now();
  }

  std::int64_t stored_format() {
    const bool has_tables = number(
                                "SELECT count(*) FROM pg_tables "
                                "WHERE schemaname = 'wreckon' AND tablename = 'format'") > 0;
    return has_tables ? number("SELECT version FROM format") : 0;
  }

  void require_tables() {
    if (client_.writes && stored_format() == 0) {
      run("BEGIN");
      query("SELECT pg_advisory_xact_lock(hashtext('wreckon'))");  // nodes may start together
      if (stored_format() == 0) create_tables();
      query("COMMIT");
    }
    const auto version = stored_format();
    if (version == 0) throw Unusable("that database holds no Wreckon journal");
    try {
      check_format(version);
    } catch (const Unusable& error) {
      throw Unusable(std::string("cannot use the database: ") + error.what());
    }
  }

  void create_tables() {
    // Asked first, since a role that was given the schema may not be allowed to make one.
    if (number("SELECT count(*) FROM pg_namespace WHERE nspname = 'wreckon'") == 0) {
      query("CREATE SCHEMA wreckon");
    }
    pipeline_->run_script(fmt::format(
        "{} {} CREATE TABLE format (version BIGINT NOT NULL); INSERT INTO format VALUES ({})",
        schema_script(R"(TEXT COLLATE "C")", "BYTEA"), storage_settings, format_version));
  }

  const PostgresClient client_;
  std::unique_ptr<Pipeline> pipeline_;
  std::chrono::steady_clock::time_point checked_at_;
};

}  // namespace

std::unique_ptr<Database> open_postgres(PostgresClient client) {
  return std::make_unique<Postgres>(std::move(client));
}

}  // namespace wreckon::store
