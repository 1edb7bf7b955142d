#include "node.hpp"

#include <random>

#include "postgres_server.hpp"
#include "sql/engines.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::store::test {
namespace {

template <class T = void, class Method, class... Arguments>
T call(Journal& journal, Method method, Arguments&&... arguments) {
  const Reply<T> reply;
  (journal.*method)(std::forward<Arguments>(arguments)..., reply);
  return reply.get();
}

}  // namespace

void wait_until(const std::function<bool()>& condition) {
  for (const auto deadline = std::chrono::steady_clock::now() + patience; !condition();) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("gave up waiting");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

Node::Node(const Options& options, const std::string& address) : journal(open_journal(options)) {
  Events events;
  events.adopted = [this](const AdoptedMatch& match) {
    const std::lock_guard lock(mutex_);
    held_[match.lease.match] = match;
  };
  events.lost = [this](const Lease& lease) {
    const std::lock_guard lock(mutex_);
    held_.erase(lease.match);
  };
  events.heard = [this](const std::string& message) {
    const std::lock_guard lock(mutex_);
    heard_.push_back(message);
  };
  events.received = [this](const Lease& lease, const Message& message) {
    const std::lock_guard lock(mutex_);
    heard_.push_back(lease.match + ": " + message.body);
    if (acknowledges) journal->acknowledge(lease, message.id);
  };
  events.displaced = [this](const std::string& player) {
    const std::lock_guard lock(mutex_);
    heard_.push_back('-' + player);
  };
  events.fenced = [this] { was_fenced = true; };
  events.paused = [this](const std::string& /*why*/) { is_paused = true; };
  events.resumed = [this] { is_paused = false; };
  journal->start({address, "ws://" + address}, std::move(events));
}

bool Node::create(const std::string& match, Checkpoint first, const std::string& owner) {
  return call<Creation>(*journal, &Journal::create, match, owner, std::move(first)) ==
         Creation::created;
}

Lease Node::open(const std::string& match, Checkpoint first, const std::string& owner) {
  if (!create(match, std::move(first), owner)) throw std::runtime_error("the id is taken");
  return adopted(match).lease;
}

void Node::note(const Lease& lease, const std::string& bytes) {
  call(*journal, &Journal::note, lease, bytes);
}

void Node::checkpoint(const Lease& lease, Checkpoint checkpoint) {
  call(*journal, &Journal::checkpoint, lease, std::move(checkpoint));
}

void Node::close(const Lease& lease) {
  call(*journal, &Journal::close, lease);
  const std::lock_guard lock(mutex_);
  held_.erase(lease.match);
}

void Node::blame(const Lease& lease) { call(*journal, &Journal::blame, lease); }

void Node::add_token(const std::string& hash, const Player& player) {
  call(*journal, &Journal::add_token, hash, player);
}

void Node::revoke_tokens(const std::string& player) {
  call(*journal, &Journal::revoke_tokens, player);
}

std::string Node::player_of(const std::string& hash) {
  const auto player = call<std::optional<Player>>(*journal, &Journal::find_token, hash);
  return player ? player->id + player->details : "";
}

bool Node::sign_in(const std::string& player) {
  return call<bool>(*journal, &Journal::sign_in, player);
}

std::size_t Node::send(const Recipients& to, const std::string& body) {
  return call<std::size_t>(*journal, &Journal::send, to, body);
}

Whereabouts Node::locate(const std::string& match) {
  return call<Whereabouts>(*journal, &Journal::locate, match);
}

std::vector<std::string> Node::list(const ListQuery& query) {
  std::vector<std::string> rows;
  for (const auto& row : call<std::vector<ListedMatch>>(*journal, &Journal::list_fleet, query)) {
    rows.push_back(row.match + ' ' + row.listing.summary);
  }
  return rows;
}

AdoptedMatch Node::adopted(const std::string& match) {
  std::optional<AdoptedMatch> found;
  wait_until([&] {
    const std::lock_guard lock(mutex_);
    if (held_.contains(match)) found = held_[match];
    return found.has_value();
  });
  return *found;
}

std::size_t Node::held() {
  const std::lock_guard lock(mutex_);
  return held_.size();
}

std::vector<std::string> Node::heard() {
  const std::lock_guard lock(mutex_);
  return heard_;
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "wreckon-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  path = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path, ignored);
}

Place::Place(const std::string& kind) {
  if (kind == "sqlite") {
    options.folder = folder.path / "state";
  } else {
    options.postgres = new_database();
  }
}

std::unique_ptr<Database> Place::database() const {
  if (options.is_fleet()) return open_postgres({options.postgres});
  return open_file_to_write(options.folder / "journal.db");
}

Content content_of(std::string bytes) {
  return {digest(bytes), std::make_shared<std::string>(std::move(bytes))};
}

std::string noise(std::size_t size, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<std::uint64_t> words(size / sizeof(std::uint64_t) + 1);
  for (auto& word : words) word = random();
  return {reinterpret_cast<const char*>(words.data()), size};
}

std::vector<std::string> history_of(const Options& options, const std::string& match) {
  std::vector<std::string> history;
  open_archive(options)->read_history(match, [&](const auto& item) { history.push_back(item); });
  return history;
}

std::map<std::string, StoredMatch> stored_matches(const Options& options) {
  std::map<std::string, StoredMatch> matches;
  open_archive(options)->for_each_match(
      [&](const StoredMatch& match) { matches[match.id] = match; });
  return matches;
}

}  // namespace wreckon::store::test
