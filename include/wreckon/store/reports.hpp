#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wreckon::store {

/// What a match has to tell the operator's backend. It waits in the journal until a webhook's
/// receiver takes it. A result is then kept for paging. Any other report is deleted, as it also is
/// when its match makes a newer one.
struct Report {
  std::string id;  ///< ASCII; while one is stored, a second with its id is ignored
  bool is_result = false;
  std::string body;
  std::int64_t date_us = 0;  ///< Unix time, which the journal fills in
};

struct ResultQuery {
  std::int64_t after = 0;  ///< the `next` of the page before
  std::size_t limit = 100;
};

/// A result that is committed later is never before `next`, whichever node commits it.
struct ResultPage {
  std::vector<std::string> bodies;  ///< oldest first; fewer than the limit if they are large
  std::int64_t next = 0;
  bool has_gap = false;  ///< a result after the cursor is damaged, or has been deleted
};

/// One step of a node's sending: what came of the last batch, and a request for the next. First
/// tries and retries are sent apart, each a batch at a time.
struct ReportExchange {
  bool for_retries = false;
  std::vector<std::string> delivered;  ///< ids
  std::vector<std::string> failed;
  std::size_t limit = 0;
};

}  // namespace wreckon::store
