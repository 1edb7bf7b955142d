#include "wreckon/core/codec.hpp"

#include <utility>

namespace wreckon::codec {
namespace {

constexpr unsigned bits_per_byte = 7;

// Passed from one Writer to the next, so that a result takes one allocation, of its exact size.
thread_local std::string spare_room;

[[noreturn]] void damaged() { throw std::runtime_error("stored data is damaged or cut short"); }

}  // namespace

Writer::Writer() : bytes_(std::exchange(spare_room, {})) {}

std::string Writer::finish() && {
  spare_room = std::move(bytes_);
  return spare_room.substr(0, used_);
}

void Writer::grow() { bytes_.resize(2 * used_); }

void Writer::write_long_number(std::uint64_t number) {
  for (; number >= more_follows; number >>= bits_per_byte) {
    *extend(1) = static_cast<char>(number | more_follows);
  }
  *extend(1) = static_cast<char>(number);
}

void Writer::fill_in_long_size(std::size_t size_at, std::size_t size) {
  // Only one byte was left for it.
  for (; size >= more_follows; size >>= bits_per_byte, ++size_at) {
    extend(1);
    std::memmove(&bytes_[size_at + 1], &bytes_[size_at], used_ - size_at - 1);
    bytes_[size_at] = static_cast<char>(size | more_follows);
  }
  bytes_[size_at] = static_cast<char>(size);
}

std::string_view Reader::take(std::size_t size) {
  if (size > rest_.size()) damaged();
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

std::uint64_t Reader::read_number() {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += bits_per_byte) {
    const std::uint64_t byte = read_raw<std::uint8_t>();
    number |= (byte & (more_follows - 1)) << shift;
    if (byte < more_follows) return number;
  }
  damaged();
}

std::size_t Reader::read_at_most(std::size_t most) {
  const std::uint64_t number = read_number();
  if (number > most) damaged();
  return number;
}

}  // namespace wreckon::codec
