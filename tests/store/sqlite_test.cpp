#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>

#include "node.hpp"
#include "sql/sqlite.hpp"
#include "support/catch.hpp"
#include "wreckon/store/crash_watch.hpp"

namespace wreckon::store::test {
namespace {

namespace fs = std::filesystem;

std::map<fs::path, std::string> files_in(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& file : fs::directory_iterator(folder)) {
    files[file] = (std::stringstream() << std::ifstream(file.path()).rdbuf()).str();
  }
  return files;
}

std::string refusal_of(const Options& options) {
  try {
    open_journal(options);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

bool says(const std::string& text, const std::string& words) {
  return text.find(words) != std::string::npos;
}

Sqlite database_of(const Place& place) {
  return {place.options.folder / "journal.db", SQLITE_OPEN_READWRITE};
}

/// No file of this process can grow past `bytes`.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

/// Runs a server in a child process, which dies of `signal` while it works on the match "m".
void crash_while_working(const Options& options, int signal, bool from_outside) {
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(signal, SIG_DFL);
    Node node(options);
    const CrashWatch watch(*node.journal);
    const Lease lease = node.adopted("m").lease;
    const WorkingOn working(lease);
    raise(from_outside ? SIGSTOP : signal);
    std::this_thread::sleep_for(patience);
    _exit(0);
  }
  int status = 0;
  if (from_outside) {
    waitpid(child, &status, WUNTRACED);
    kill(child, signal);
    kill(child, SIGCONT);
  }
  waitpid(child, &status, 0);
  REQUIRE(WIFSIGNALED(status));
  REQUIRE(WTERMSIG(status) == signal);
}

}  // namespace

TEST_CASE("a state folder is private, and serves one server at a time") {
  const Place place("sqlite");
  {
    const Node node(place.options);
    CHECK(says(refusal_of(place.options), "in use by another Wreckon server"));
    for (const auto& path : {place.options.folder, place.options.folder / "journal.db-wal"}) {
      CHECK((fs::status(path).permissions() & ~fs::perms::owner_all) == fs::perms::none);
    }
  }
  CHECK(refusal_of(place.options).empty());
}

TEST_CASE("a newer journal, or another file, is refused untouched") {
  const Place place("sqlite");
  Node(place.options).open("m");
  std::string reason;
  SECTION("newer") {
    database_of(place).run_script("PRAGMA user_version = 3");
    reason = "journal format 3, which is newer";
  }
  SECTION("another program's") {
    database_of(place).run_script("PRAGMA application_id = 0");
    reason = "not a Wreckon journal";
  }
  SECTION("not a database") {
    std::ofstream(place.options.folder / "journal.db") << noise(5000, 1);
    reason = "not a database";
  }
  const auto before = files_in(place.options.folder);
  CHECK(says(refusal_of(place.options), reason));
  CHECK((files_in(place.options.folder) == before));
}

TEST_CASE("a full disk holds writes back, and they go through when there is room") {
  const Place place("sqlite");
  {
    Node node(place.options);
    node.add_token("token", {"ann"});
    const Lease lease = node.open("m");
    const Reply<> turn;
    const Reply<> order;
    {
      const FileSizeLimit full(fs::file_size(place.options.folder / "journal.db-wal"));
      node.journal->checkpoint(lease, {"next"}, turn);
      wait_until([&] { return node.is_paused.load(); });
      node.journal->note(lease, "order", order);
      CHECK(node.player_of("token") == "ann");
      CHECK_FALSE(turn.has_come());
    }
    order.get();
    CHECK(turn.has_come());
    CHECK_FALSE(node.is_paused);
  }
  const AdoptedMatch match = Node(place.options).adopted("m");
  CHECK(match.state == "next");
  CHECK(match.notes.size() == 1);
}

TEST_CASE("an idle match does not make the log grow") {
  const Place place("sqlite");
  Node node(place.options);
  node.open("idle");
  const Lease busy = node.open("busy");
  for (int turn = 0; turn < 100; ++turn) node.checkpoint(busy, {noise(100'000, turn)});
  CHECK(database_of(place).number("SELECT sum(length(records)) FROM log") < 3'000'000);
  CHECK(stored_matches(place.options).at("idle").state == "state");
}

TEST_CASE("a backup is a whole journal, and never replaces a file") {
  const Place place("sqlite");
  const Place restored("sqlite");
  fs::create_directory(restored.options.folder);
  Node node(place.options);
  node.add_token("token", {"ann"});
  node.note(node.open("m"), "order");
  const auto back_up = [&](const fs::path& file) {
    const Reply<std::optional<std::string>> problem;
    node.journal->back_up(file, problem);
    return problem.get().value_or("");
  };
  CHECK(back_up(restored.options.folder / "journal.db").empty());
  CHECK(says(back_up(restored.options.folder / "journal.db"), "already exists"));
  CHECK(says(back_up(restored.options.folder / "absent/journal.db"), "No such file"));
  CHECK(files_in(restored.options.folder).size() == 1);

  Node copy(restored.options);
  CHECK(copy.adopted("m").notes.size() == 1);
  CHECK(copy.player_of("token") == "ann");
}

TEST_CASE("a match whose stored state is damaged is set aside alone") {
  const Place place("sqlite");
  const std::string state = noise(300, 1);
  {
    Node node(place.options);
    node.open("good");
    node.open("damaged", {state});
  }
  std::string bytes = files_in(place.options.folder).begin()->second;
  for (auto at = bytes.find(state); at != std::string::npos; at = bytes.find(state)) bytes[at] ^= 1;
  std::ofstream(place.options.folder / "journal.db") << bytes;

  Node node(place.options);
  CHECK(node.held() == 1);
  CHECK(node.adopted("good").state == "state");
}

// A child of a process with threads may not start threads under ThreadSanitizer.
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if !defined(__SANITIZE_THREAD__) && !__has_feature(thread_sanitizer)
TEST_CASE("a crash counts against the match being played, and a signal from outside does not") {
  const Place place("sqlite");
  Node(place.options).open("m");
  crash_while_working(place.options, SIGABRT, true);
  crash_while_working(place.options, SIGKILL, true);
  crash_while_working(place.options, SIGSEGV, false);
  CHECK(Node(place.options).held() == 1);
  crash_while_working(place.options, SIGABRT, false);
  CHECK(Node(place.options).held() == 0);
}
#endif

}  // namespace wreckon::store::test
