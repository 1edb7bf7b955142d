#include "wreckon/content/load.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>

#include "limits.hpp"
#include "wreckon/content/map_file.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::content {

namespace fs = std::filesystem;

namespace {

std::shared_ptr<const Map> read_whole_map(std::string_view text, const fs::path& file,
                                          const Catalogue* catalogue, Heaps heaps,
                                          ReadingNotes* notes = nullptr) {
  ReadingNotes own_notes;
  if (notes == nullptr) notes = &own_notes;
  JsonReader reader(native_document(text, file, {}, notes), file.string());
  const fs::path name = has_map_extension(file) ? file.stem() : file.filename();
  DraftMap draft = build_map(reader, name.string(), heaps);
  if (catalogue != nullptr) check_entries(reader.root(), *catalogue);
  reader.finish();
  draft.map.file_unit = notes->file_unit;
  return std::make_shared<const Map>(std::move(draft.map));
}

}  // namespace

std::string read_file(const fs::path& file) {
  const auto refusal = [&](std::string why) {
    return BadContent({{file.string(), 0, "", std::move(why)}});
  };
  std::error_code error;
  // This also fails for a pipe or a device, which could keep us waiting for ever.
  const std::uintmax_t size = fs::file_size(file, error);
  if (error == std::errc::not_supported) throw refusal("cannot read it: not a regular file");
  if (error) throw refusal("cannot read it: " + error.message());
  if (size > most_file_bytes) {
    throw refusal(fmt::format("the file is over the limit of {} MB", most_file_bytes >> 20U));
  }
  std::ifstream stream(file, std::ios::binary);
  std::string text(size, '\0');
  stream.read(text.data(), static_cast<std::streamsize>(size));
  if (!stream.is_open() || stream.bad()) {
    throw refusal("cannot read it: " + std::generic_category().message(errno));
  }
  text.resize(static_cast<std::size_t>(stream.gcount()));
  return text;
}

std::string file_digest(const fs::path& file) {
  try {
    return digest(read_file(file));
  } catch (const BadContent&) {
    return "";
  }
}

std::shared_ptr<const Map> read_map(std::string_view text, const fs::path& file) {
  return read_whole_map(text, file, nullptr, Heaps::allowed);
}

std::shared_ptr<const Map> read_map_for(const Catalogue& catalogue, std::string_view text,
                                        const fs::path& file, ReadingNotes* notes) {
  return read_whole_map(text, file, &catalogue, Heaps::refused, notes);
}

fs::path find_map(const std::string& file_or_name) {
  fs::path given = file_or_name;
  std::error_code error;
  if (given.has_parent_path() || fs::is_regular_file(given, error)) return given;
  std::vector<std::string> shipped;
  for (const fs::path& file : list_map_folder(shipped_folder() / "paths").maps) {
    if (file.stem() == given) return file;
    shipped.push_back(file.stem().string());
  }
  throw BadContent(
      {{file_or_name, 0, "",
        given.has_extension()
            ? "no such file"
            : "no such file, and an " + unknown_name("shipped map", file_or_name, shipped)}});
}

std::shared_ptr<const Map> load_map(const std::string& file_or_name) {
  const fs::path file = find_map(file_or_name);
  return read_whole_map(read_file(file), file, nullptr, Heaps::refused);
}

std::shared_ptr<const Catalogue> load_catalogue(const fs::path& file) {
  const fs::path chosen = file.empty() ? shipped_folder() / "catalogue.json" : file;
  return read_catalogue(read_file(chosen), chosen);
}

fs::path shipped_folder() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path beside = folder / "share/wreckon";
  return fs::is_directory(beside) ? beside : folder.parent_path() / "share/wreckon";
}

}  // namespace wreckon::content
