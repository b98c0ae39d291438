#include "io/table/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/stream/text.hpp"

namespace carom::io {
namespace {

/// The units of mass, length and time that make up that of a quantity, in the order that people write them.
std::string_view dimensions_of(Quantity quantity) {
  using enum Quantity;
  if (is_whole(quantity)) return "";
  if (is_geometry(quantity) || is_corner(quantity)) return "L";
  return quantity <= vz        ? "LT"
         : quantity <= wz      ? "T"
         : quantity == mass    ? "M"
         : quantity == density ? "ML"
                               : "MLT";
}

/// "kg m^-3" and "kg/m3" both give kg and m.
std::vector<std::string> symbols_in(std::string_view unit) {
  static const std::map<std::string_view, std::string_view> kSynonyms{
      {"meter", "m"},   {"metre", "m"}, {"millimeter", "mm"}, {"millimetre", "mm"},
      {"micron", "um"}, {"sec", "s"},   {"second", "s"},      {"gram", "g"},
      {"cc", "cm"},     {"ml", "cm"},   {"radian", "rad"},    {"angstrom", "a"}};
  std::string letters;
  for (const char c : lowered(unit)) {
    // The last bytes of the signs for micro, mu, degree and angstrom, in UTF-8 and in Latin-1.
    static const std::map<char, std::string_view> kSigns{{'\xB5', "u"}, {'\xBC', "u"}, {'\xB0', "deg"},
                                                         {'\x85', "a"}, {'\xAB', "a"}, {'\xC5', "a"}};
    letters += kSigns.contains(c) ? kSigns.at(c) : std::string_view(c >= 'a' && c <= 'z' ? &c : " ", 1);
  }
  std::vector<std::string> symbols;
  for (const std::string_view word : split(letters, kBlanks)) {
    const auto synonym = kSynonyms.find(word.ends_with('s') ? word.substr(0, word.size() - 1) : word);
    if (word != "per") symbols.emplace_back(synonym != kSynonyms.end() ? synonym->second : word);
  }
  return symbols;
}

/// 1/min is how a German manual writes rpm.
bool counts_radians(const std::vector<std::string>& symbols) {
  constexpr std::array kOthers{"rpm", "rps", "hz", "min", "deg"};
  return symbols.front() == "rad" ||
         (symbols.size() == 1 && std::ranges::count(kOthers, symbols.front()) == 0);
}

}  // namespace

std::string conflict_of_units(std::span<const TableColumn> columns) {
  struct Stated {
    std::string symbol, heading;
  };
  std::map<char, Stated> first_stated;
  for (const TableColumn& column : columns) {
    std::vector<std::string> symbols = symbols_in(unit_of(column.heading));
    if (!column.quantity || symbols.empty()) continue;
    const std::string_view dimensions = dimensions_of(*column.quantity);
    if (dimensions == "T" && !counts_radians(symbols))
      return fmt::format("the column {} is not in radians for each unit of time", excerpt(column.heading));
    if (dimensions == "T") std::erase(symbols, "rad");
    if (dimensions == "LT" && symbols == std::vector<std::string>{"ms"}) symbols = {"m", "s"};
    // A unit that cannot be taken apart, such as mph, agrees only with itself.
    if (symbols.size() != dimensions.size())
      symbols.assign(dimensions.size(), lowered(unit_of(column.heading)));
    for (std::size_t k = 0; k < dimensions.size(); ++k) {
      const Stated& first =
          first_stated.try_emplace(dimensions[k], Stated{symbols[k], column.heading}).first->second;
      if (first.symbol != symbols[k])
        return fmt::format("the columns {} and {} are in different units", excerpt(first.heading),
                           excerpt(column.heading));
    }
  }
  return {};
}

}  // namespace carom::io
