#pragma once

#include "formats/drawing.hpp"
#include "formats/tiled/linked_files.hpp"

namespace wreckon::content {

/// The tile that an object shows.
struct ObjectTile {
  JsonField tileset;
  std::optional<JsonField> own;  ///< its entry in the tileset, if it has one
  bool transposed = false;
};

/// An object on a Tiled map, with what it takes from its template and its tile.
struct TiledObject {
  JsonField own;
  std::optional<JsonField> from_template;
  std::optional<ObjectTile> tile;
  std::string missing_tileset;  ///< why its tile could not be found, if it has one

  /// Its own value, or else its template's.
  JsonField operator[](std::string_view key) const;
  /// Its class, in lower case.
  std::string kind() const;
  Properties properties() const;
  /// In pixels from its position, before it is rotated, as Tiled draws it.
  DrawnShape outline(double metres_per_pixel) const;
};

/// Finds the templates and tiles of one map's objects.
class TiledObjects {
 public:
  TiledObjects(const JsonField& map, std::filesystem::path file, LinkedFiles& linked);

  /// Nothing, with a complaint, if its template cannot be read.
  std::optional<TiledObject> complete(const JsonField& object);

 private:
  void find_tile(TiledObject& object, const JsonField& entry, std::uint32_t gid,
                 const std::filesystem::path& from);

  std::filesystem::path file_;
  LinkedFiles& linked_;
  std::map<std::uint32_t, JsonField> tilesets_;                      ///< by their first gid
  std::map<const Json*, std::map<std::uint32_t, JsonField>> tiles_;  ///< of each tileset, by id
};

/// An object's or a tile's own class, in lower case.
std::string tiled_class_of(const JsonField& owner);

}  // namespace wreckon::content
