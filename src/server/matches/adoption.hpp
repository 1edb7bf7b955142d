#pragma once

#include <map>
#include <memory>
#include <string>

#include "process/services.hpp"

namespace wreckon::server {

/// Brings matches from the journal to the workers, whether they are new, resumed or taken over, and
/// takes away those that are lost. Use it on the loader's thread.
class Adoption {
 public:
  explicit Adoption(Services& services) : services_(services) {}

  void adopt(const store::AdoptedMatch& stored);
  void lose(const store::Lease& lease);

 private:
  nav::AtlasPtr atlas_for(const ContentVersions& versions,
                          const std::vector<store::Content>& stored);

  Services& services_;
  /// Versions that are not the library's, shared by the matches that still use them.
  std::map<std::string, std::weak_ptr<const nav::Atlas>> other_versions_;
};

}  // namespace wreckon::server
