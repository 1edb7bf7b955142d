#include "formats/tiled/linked_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/text.hpp"
#include "formats/tiled/xml.hpp"
#include "limits.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/core/digest.hpp"
#include "wreckon/core/text.hpp"

namespace wreckon::content {

LinkedFiles::File& LinkedFiles::open(const JsonField& name, const std::filesystem::path& from,
                                     std::string_view type) {
  constexpr std::size_t longest_path = 4096;
  std::string given = name.text(longest_path);
  std::ranges::replace(given, '\\', '/');
  const std::filesystem::path path = from.parent_path() / given;
  const auto [entry, fresh] = files_.try_emplace({path, type});
  File& file = entry->second;
  if (!fresh) return file;
  file.path = path;
  try {
    read(file, type);
  } catch (const BadContent& error) {
    const Problem& cause = error.problems().front();
    file.failure =
        fmt::format("the {} {}{}: {}", type, in_quotes(given),
                    cause.line > 0 ? fmt::format(", line {}", cause.line) : "", cause.message);
  }
  return file;
}

void LinkedFiles::read(File& file, std::string_view type) {
  const std::string name = file.path.string();
  const auto refuse = [&](std::string why) { throw BadContent({{name, 0, "", std::move(why)}}); };
  // Problems reach clients, and so must never quote some other file of the server's.
  constexpr std::array<std::string_view, 6> extensions{".tsx", ".tsj",  ".tx",
                                                       ".tj",  ".json", ".xml"};
  if (std::ranges::count(extensions, lower_case(file.path.extension().string())) == 0) {
    refuse(fmt::format("its name must end in one of {}", fmt::join(extensions, ", ")));
  }
  if (files_.size() > most_linked_files || bytes_ > most_file_bytes) {
    refuse(fmt::format("a map may use {} tilesets and templates, of {} MB in all",
                       most_linked_files, most_file_bytes >> 20U));
  }
  opened_.push_back({file.path});
  const std::string bytes = read_file(file.path);
  opened_.back().digest = digest(bytes);
  bytes_ += bytes.size();
  const std::string_view text = without_byte_order_mark(bytes);
  Json document = trimmed(text, " \t\r\n").starts_with('<') ? tiled_xml_as_json(text, name)
                                                            : parse_json(text, name);
  if (document.find(type == "template" ? "object" : "tilewidth") == nullptr) {
    refuse(fmt::format("this is not a Tiled {}", type));
  }
  file.reader.emplace(std::move(document), name);
}

std::vector<Problem> LinkedFiles::problems() const {
  std::vector<Problem> all;
  for (const auto& [key, file] : files_) {
    if (file.reader) std::ranges::copy(file.reader->problems(), std::back_inserter(all));
  }
  return all;
}

}  // namespace wreckon::content
