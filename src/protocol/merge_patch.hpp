#pragma once

#include "json_writer.hpp"

// Writes the RFC 7396 merge patch that turns the JSON of one value into that of another.
namespace wreckon::protocol {

template <class T>
concept JsonObject = codec::is_a<T, wire::Keyed> || boost::describe::has_describe_members<T>::value;

template <class T>
void patch_members(JsonWriter& out, const T& before, const T& after);
template <class T, class Key>
void patch_members(JsonWriter& out, const wire::Keyed<T, Key>& before,
                   const wire::Keyed<T, Key>& after);

/// Writes nothing if nothing has changed.
template <class Key, class T>
void patch_member(JsonWriter& out, const Key& key, const T& before, const T& after) {
  if (before == after) return;
  if constexpr (MayBeAbsent<T>) {
    if (before && after) {
      patch_member(out, key, *before, *after);
    } else if (after) {
      out.member(key, *after);
    } else {
      out.member(key, std::nullopt);
    }
  } else if constexpr (JsonObject<T>) {
    out.key(key);
    out.open('{');
    patch_members(out, before, after);
    out.close('}');
  } else {
    out.member(key, after);
  }
}

template <class T>
void patch_members(JsonWriter& out, const T& before, const T& after) {
  boost::mp11::mp_for_each<codec::Members<T>>([&](auto described) {
    patch_member(out, JsonWriter::name_in(described), before.*described.pointer,
                 after.*described.pointer);
  });
}

template <class T, class Key>
void patch_members(JsonWriter& out, const wire::Keyed<T, Key>& before,
                   const wire::Keyed<T, Key>& after) {
  auto old = before.items.begin();
  const auto old_end = before.items.end();
  for (const auto& [id, item] : after.items) {
    for (; old != old_end && old->first < id; ++old) out.member(old->first, std::nullopt);
    if (old != old_end && old->first == id) {
      patch_member(out, id, old++->second, item);
    } else {
      out.member(id, item);
    }
  }
  for (; old != old_end; ++old) out.member(old->first, std::nullopt);
}

}  // namespace wreckon::protocol
