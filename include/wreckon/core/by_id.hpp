#pragma once

#include <algorithm>
#include <functional>

namespace wreckon {

/// The item with this id among `items`, which are in order of id, or null.
template <class Items, class Id, class IdOf>
auto* find_by_id(Items& items, Id id, IdOf id_of) {
  const auto found = std::ranges::lower_bound(items, id, {}, id_of);
  return found != items.end() && std::invoke(id_of, *found) == id ? &*found : nullptr;
}

}  // namespace wreckon
