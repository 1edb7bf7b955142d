#include "sql/pipeline.hpp"

#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>

namespace wreckon::store {
namespace {

constexpr int most_silent_seconds = 5;
constexpr int binary_format = 1;
constexpr Oid bytea_type = 17;
constexpr Oid bigint_type = 20;
constexpr Oid integer_type = 23;
constexpr Oid text_type = 25;

using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

[[noreturn]] void fail_in_postgres(std::string_view message) {
  std::string line = "PostgreSQL: ";
  for (const char letter : message) {
    const bool is_space = letter == ' ' || letter == '\n' || letter == '\t';
    if (!is_space || line.back() != ' ') line += is_space ? ' ' : letter;
  }
  if (line.back() == ' ') line.pop_back();
  throw std::runtime_error(line);
}

Rows rows_of(const PGresult* result) {
  Rows rows(PQntuples(result));
  for (int index = 0; Row & row : rows) {
    for (int column = 0; column < PQnfields(result); ++column) {
      const char* value = PQgetvalue(result, index, column);
      const auto* digits = reinterpret_cast<const unsigned char*>(value);
      if (const Oid type = PQftype(result, column); type == bigint_type) {
        row.cells.emplace_back(boost::endian::load_big_s64(digits));
      } else if (type == integer_type) {
        row.cells.emplace_back(std::int64_t{boost::endian::load_big_s32(digits)});
      } else {
        row.cells.emplace_back(std::string(value, PQgetlength(result, index, column)));
      }
    }
    ++index;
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
  room = std::get<std::string_view>(parameter);
  std::ranges::replace_if(room, [](unsigned char byte) { return byte > '\x7f'; }, '\x7f');
  std::ranges::replace(room, '\0', '\x01');
  return room;
}

}  // namespace

void Pipeline::check_url(const std::string& url) {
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
      "--postgres is not a libpq connection string, such as "
      "postgresql://user:password@host:5432/database. In a password, write % as %25, @ as %40 "
      "and / as %2F");
}

Pipeline::Pipeline(const std::string& url, std::function<void()> on_delay)
    : on_delay_(std::move(on_delay)) {
  // The URL comes last, so what it sets wins.
  const std::array<const char*, 4> keys{"connect_timeout", "target_session_attrs", "dbname"};
  const std::array<const char*, 4> values{"2", "primary", url.c_str()};
  connection_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
  require(PQstatus(connection_.get()) == CONNECTION_OK ? 1 : 0);
  PQsetNoticeProcessor(connection_.get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  require(PQsetnonblocking(connection_.get(), 1) == 0 ? 1 : 0);
  require(PQenterPipelineMode(connection_.get()));
}

void Pipeline::add(const char* sql, const std::vector<Parameter>& parameters) {
  std::vector<std::string> rooms(parameters.size());
  std::vector<const char*> values;
  std::vector<int> lengths;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::string_view bytes = wire_form(parameters[i], rooms[i]);
    values.push_back(bytes.data());
    lengths.push_back(static_cast<int>(bytes.size()));
  }
  const std::vector<int> formats(parameters.size(), binary_format);
  require(PQsendQueryPrepared(connection_.get(), prepared(sql, parameters).c_str(),
                              static_cast<int>(values.size()), values.data(), lengths.data(),
                              formats.data(), binary_format));
  ++unfinished_;
}

Rows Pipeline::finish() {
  require(PQpipelineSync(connection_.get()));
  Rows rows;
  for (; unfinished_ > 0; --unfinished_) rows = read_results();
  wait_for_result();
  // Outside a transaction, this is where the commit fails.
  const Result sync(PQgetResult(connection_.get()), PQclear);
  require(PQresultStatus(sync.get()) == PGRES_PIPELINE_SYNC ? 1 : 0);
  return rows;
}

void Pipeline::run_script(const std::string& sql) {
  require(PQexitPipelineMode(connection_.get()));
  require(PQsendQuery(connection_.get(), sql.c_str()));
  read_results();
  require(PQenterPipelineMode(connection_.get()));
}

void Pipeline::Release::operator()(pg_conn* connection) const { PQfinish(connection); }

const std::string& Pipeline::prepared(const char* sql, const std::vector<Parameter>& parameters) {
  const auto [entry, is_new] =
      statement_names_.try_emplace(sql, std::to_string(statement_names_.size()));
  if (is_new) {
    std::vector<Oid> types(parameters.size());
    std::ranges::transform(parameters, types.begin(), [](const Parameter& parameter) {
      return std::array{bigint_type, text_type, bytea_type}[parameter.index()];
    });
    require(PQsendPrepare(connection_.get(), entry->second.c_str(), sql,
                          static_cast<int>(types.size()), types.data()));
    ++unfinished_;
  }
  return entry->second;
}

Rows Pipeline::read_results() {
  for (Rows rows;;) {
    wait_for_result();
    const Result result(PQgetResult(connection_.get()), PQclear);
    if (!result) return rows;
    const ExecStatusType status = PQresultStatus(result.get());
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
      fail_in_postgres(PQresultErrorMessage(result.get()));
    }
    rows = rows_of(result.get());
  }
}

// Silent seconds are counted, not timed, so that a process that was frozen reads its answer first.
void Pipeline::wait_for_result() {
  PGconn* const connection = connection_.get();
  for (int silent_seconds = 0; PQisBusy(connection) != 0;) {
    const int unsent = PQflush(connection);
    require(unsent >= 0 ? 1 : 0);
    if (PQisBusy(connection) == 0) return;  // flushing reads too
    pollfd socket{PQsocket(connection), static_cast<short>(POLLIN | (unsent > 0 ? POLLOUT : 0))};
    if (poll(&socket, 1, 1000) != 0) {
      silent_seconds = 0;
      require(PQconsumeInput(connection));
    } else if (on_delay_) {
      if (++silent_seconds == most_silent_seconds) {
        fail_in_postgres("it does not answer, or its synchronous standby does not");
      }
      on_delay_();
    }
  }
}

void Pipeline::require(int success) const {
  if (success == 0) fail_in_postgres(PQerrorMessage(connection_.get()));
}

}  // namespace wreckon::store
