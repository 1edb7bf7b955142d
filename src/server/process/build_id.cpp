#include <elf.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <link.h>

#include <cstring>
#include <span>

#include "wreckon/server/records.hpp"

namespace wreckon::server {
namespace {

/// The id that the linker computed from the program's contents.
int read_build_id(dl_phdr_info* program, std::size_t /*size*/, void* result) {
  constexpr std::size_t wanted_bytes = 8;
  const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
  for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
    const auto* notes = reinterpret_cast<const std::uint8_t*>(program->dlpi_addr + segment.p_vaddr);
    for (std::size_t at = 0; at + sizeof(Elf64_Nhdr) <= segment.p_memsz;) {
      Elf64_Nhdr note;
      std::memcpy(&note, notes + at, sizeof note);
      at += sizeof note + padded(note.n_namesz);
      if (note.n_type == NT_GNU_BUILD_ID && note.n_descsz >= wanted_bytes) {
        *static_cast<std::string*>(result) =
            fmt::format("{:02x}", fmt::join(notes + at, notes + at + wanted_bytes, ""));
      }
      at += padded(note.n_descsz);
    }
  }
  return 1;  // the program comes first, and its libraries do not count
}

}  // namespace

const std::string& this_build() {
  static const std::string id = [] {
    std::string found = "unknown";
    dl_iterate_phdr(read_build_id, &found);
    return found;
  }();
  return id;
}

}  // namespace wreckon::server
