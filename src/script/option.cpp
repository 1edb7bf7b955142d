#include "wreckon/script/option.hpp"

#include "wreckon/content/json_reader.hpp"

namespace wreckon::script {

OptionValue read_option_value(const content::JsonField& field) {
  using Kind = content::Json::Kind;
  if (field.is(Kind::boolean)) return field.boolean();
  if (field.is(Kind::string)) return field.text(most_option_bytes);
  if (!field.expect(Kind::number, "a number, a string, true or false")) return false;
  return field.number(-largest_option, largest_option);
}

}  // namespace wreckon::script
