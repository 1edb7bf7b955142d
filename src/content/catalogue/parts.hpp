#pragma once

#include "wreckon/content/catalogue.hpp"
#include "wreckon/content/json_reader.hpp"

// Readers for the larger parts of a catalogue.
namespace wreckon::content {

inline double read_price(const JsonField& part) {
  return part["price"].number_or(0, 0, most_price);
}

Weapon read_weapon(const JsonField& field);
/// `field` may be absent, as may any of its keys.
Formulas read_formulas(const JsonField& field);

}  // namespace wreckon::content
