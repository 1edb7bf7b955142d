#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace wreckon::store {

/// The database is not fit to be a journal, and waiting will not change that.
class Unusable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Marks bytes that are not text. Text is ASCII: ids, hashes and addresses.
struct Blob {
  std::string_view bytes;
};

using Parameter = std::variant<std::int64_t, std::string_view, Blob>;

struct Row {
  std::int64_t number(std::size_t column) const { return std::get<0>(cells[column]); }
  const std::string& bytes(std::size_t column) const { return std::get<1>(cells[column]); }

  std::vector<std::variant<std::int64_t, std::string>> cells;  ///< a null reads as no bytes
};
using Rows = std::vector<Row>;

/// A connection to SQLite or PostgreSQL, for one thread at a time. It takes the SQL that both
/// understand, with parameters $1, $2 and so on. The address of a statement's text is the key of
/// its prepared form, so the text must be a constant. Everything throws std::runtime_error.
class Database {
 public:
  enum class Mode {
    write,
    snapshot,  ///< only reads, all as of one moment
  };

  virtual ~Database() = default;

  template <class... Values>
  Rows query(const char* sql, const Values&... values) {
    return fetch(sql, {parameter(values)...});
  }

  /// The first column of the first row, or 0 if there is none.
  template <class... Values>
  std::int64_t number(const char* sql, const Values&... values) {
    const Rows rows = query(sql, values...);
    return rows.empty() ? 0 : rows.front().number(0);
  }

  /// Only in a transaction. It does not wait, so a failure may be thrown by a later call.
  template <class... Values>
  void run(const char* sql, const Values&... values) {
    submit(sql, {parameter(values)...});
  }

  void transaction(Mode mode, const std::function<void()>& work) {
    try {
      begin(mode);
      work();
      commit();
    } catch (...) {
      roll_back();
      throw;
    }
  }

  virtual Rows fetch(const char* sql, const std::vector<Parameter>& parameters) = 0;
  virtual void submit(const char* sql, const std::vector<Parameter>& parameters) = 0;
  virtual void begin(Mode mode) = 0;
  virtual void commit() = 0;
  virtual void roll_back() noexcept = 0;
  /// Ends the connections of another process, and so frees its locks.
  virtual void disconnect(const std::string& /*process*/) {}

 private:
  template <class Value>
  static Parameter parameter(const Value& value) {
    if constexpr (std::is_integral_v<Value>) {
      return static_cast<std::int64_t>(value);
    } else {
      return value;
    }
  }
};

}  // namespace wreckon::store
