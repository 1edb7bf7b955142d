#include "wreckon/store/backup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sql/engines.hpp"
#include "sql/files.hpp"
#include "tables/tables.hpp"

namespace wreckon::store {
namespace {

/// How to copy a table, a page at a time in the order of its key.
struct TableCopy {
  /// `column_types` has a letter for each column: t for text, b for bytes, n for a number, and s
  /// for a time on the journal's clock. `key` names the first columns.
  TableCopy(std::string_view table, std::string_view key, std::string_view column_types,
            std::string_view condition = "TRUE")
      : types(column_types), key_size(std::ranges::count(key, ',') + 1) {
    const auto parameters = [](std::size_t count) {
      std::string list = "$1";
      for (std::size_t number = 2; number <= count; ++number) list += fmt::format(", ${}", number);
      return list;
    };
    select = fmt::format("SELECT * FROM {0} WHERE ({1}) > ({2}) AND {3} ORDER BY {1} LIMIT 256",
                         table, key, parameters(key_size), condition);
    insert = fmt::format("INSERT INTO {} VALUES ({})", table, parameters(types.size()));
  }

  std::vector<Parameter> parameters_from(const Row& row, std::size_t count,
                                         std::int64_t shift_s) const {
    std::vector<Parameter> parameters(count);
    for (std::size_t i = 0; i < count; ++i) {
      if (types[i] == 't') parameters[i] = std::string_view(row.bytes(i));
      if (types[i] == 'b') parameters[i] = Blob{row.bytes(i)};
      if (types[i] == 'n') parameters[i] = row.number(i);
      if (types[i] == 's') parameters[i] = row.number(i) + shift_s;
    }
    return parameters;
  }

  void run(Database& from, Database& to, std::int64_t shift_s) const {
    Row last;
    for (const char type : types) {
      type == 'n' ? last.cells.emplace_back(std::int64_t{-1}) : last.cells.emplace_back("");
    }
    for (;;) {
      const Rows page = from.fetch(select.c_str(), parameters_from(last, key_size, 0));
      if (page.empty()) return;
      for (const Row& row : page) {
        to.submit(insert.c_str(), parameters_from(row, types.size(), shift_s));
      }
      to.query("SELECT 1");  // so that no more than a page waits to be sent
      last = page.back();
    }
  }

  std::string_view types;
  std::size_t key_size;
  std::string select;
  std::string insert;
};

Inventory inventory_of(Database& database) {
  return {database.number("SELECT count(*) FROM matches WHERE status <> 'closed'"),
          database.number("SELECT count(*) FROM matches WHERE status = 'closed'"),
          database.number("SELECT count(*) FROM tokens"),
          database.number("SELECT count(*) FROM reports WHERE is_result = 1")};
}

/// Into an empty journal, in a transaction. The copy has no nodes, so its open matches are orphans.
Inventory copy_journal(Database& from, Database& to) {
  static const std::array<TableCopy, 9> tables{
      {{"matches", "id", "tttntnnsnbb"},
       {"players", "player, match", "tt"},
       {"history", "match, first", "tnb"},
       {"content", "hash", "tb"},
       {"uses", "match, hash", "tt"},
       {"tokens", "hash", "ttbstt"},
       {"reports", "id", "tttnnnsnntnb"},
       {"result_owners", "owner", "tn"},
       {"messages", "id, recipient", "ttnnb", "kind = 0"}}};
  Inventory copied;
  from.transaction(Database::Mode::snapshot, [&] {
    copied = inventory_of(from);
    // Everything keeps its age, though the two journals' clocks differ.
    const std::int64_t shift_s = read_journal_time(to) - read_journal_time(from);
    for (const TableCopy& table : tables) table.run(from, to, shift_s);
    for (const NodeRow& row : read_nodes(from)) {
      for (const auto& [id, record] : read_held_matches(from, row.node))
        pass_match(to, id, record, "");
    }
    const Row totals = from.query("SELECT * FROM totals").at(0);
    to.run(
        "UPDATE totals SET closed_bytes = $1, last_ordinal = $2, result_bytes = $3, "
        "last_position = $4, last_deleted_position = $5",
        totals.number(1), totals.number(2), totals.number(3), totals.number(4), totals.number(5));
  });
  to.run("UPDATE matches SET node = '' WHERE status = 'waiting'");
  to.run(
      "INSERT INTO owners SELECT owner, sum(bytes) FROM matches "
      "WHERE status = 'closed' AND ordinal > 0 GROUP BY owner");
  return copied;
}

Inventory copy_to_file(Database& from, const std::filesystem::path& file) {
  Inventory copied;
  write_new_file(file, [&](Database& to) { copied = copy_journal(from, to); });
  return copied;
}

Inventory restore_to_fleet(Database& backup, const std::string& url) {
  const auto database = open_postgres({url});
  Inventory copied;
  database->transaction(Database::Mode::write, [&] {
    const Inventory held = inventory_of(*database);
    if (held.open_matches + held.closed_matches + held.results > 0) {
      throw std::runtime_error("that database holds matches already: restore to a new one");
    }
    copied = copy_journal(backup, *database);
  });
  return copied;
}

Inventory restore_to_folder(Database& backup, const std::filesystem::path& folder) {
  const StateFolder locked(folder);
  // Closing it as its last writer also removes its write-ahead log.
  const Inventory held = inventory_of(*open_file_to_write(locked.journal_file()));
  if (held.open_matches + held.closed_matches + held.tokens + held.results > 0) {
    throw std::runtime_error(folder.string() +
                             " holds a journal already: move the folder aside, or name another");
  }
  remove(locked.journal_file());
  const Inventory copied = copy_to_file(backup, locked.journal_file());
  give_to_owner_of_folder(locked.journal_file());
  return copied;
}

}  // namespace

Inventory back_up(const Options& journal, const std::filesystem::path& file) {
  return copy_to_file(*open_to_read(journal), file);
}

Inventory restore(const std::filesystem::path& file, const Options& journal) {
  if (!is_regular_file(file)) throw std::runtime_error("there is no file " + file.string());
  const auto backup = open_file_to_read(file);
  if (backup->number("SELECT quick_check = 'ok' FROM pragma_quick_check") == 0) {
    throw std::runtime_error("cannot use " + file.string() + ": it is damaged");
  }
  if (journal.is_fleet()) return restore_to_fleet(*backup, journal.postgres);
  if (journal.folder.empty())
    throw std::runtime_error("there is nowhere to restore to under --state none");
  return restore_to_folder(*backup, journal.folder);
}

}  // namespace wreckon::store
