#include "io/table/quantity.hpp"

#include <algorithm>
#include <map>

#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"

namespace carom::io {
namespace {

/// A quantity, or the first of a vector's three, and its names as bare_name() leaves them. Its own is the
/// first.
struct Spellings {
  Quantity quantity;
  std::string_view words;
  /// Then each word takes an axis, before or after it.
  bool is_vector = false;
};

constexpr std::array kSpellings = {
    Spellings{Quantity::x, "\"\" pos position positions center centre c coord coordinate coordinates points",
              true},
    Spellings{Quantity::radius, "radius r rad radii particleradius"},
    Spellings{Quantity::diameter, "diameter d dia diam particlediameter"},
    Spellings{Quantity::vx,
              "v vel velo velocity velocities linvel linvelvec linearvelocity translationalvelocity", true},
    Spellings{Quantity::wx,
              "w omega omg spin angvel angvelvec angularvel angularvelocity angularvelocities rotvel "
              "rotationalvelocity",
              true},
    Spellings{Quantity::mass, "mass m masses particlemass"},
    Spellings{Quantity::density, "density rho particledensity"},
    Spellings{Quantity::momentum_x, "momentum momenta", true},
    Spellings{Quantity::xmin, "min lo low lower", true},
    Spellings{Quantity::xmax, "max hi high upper", true},
    Spellings{Quantity::id, "id ids particleid ballid particleidentifier"},
    Spellings{Quantity::type, "type types particletype atomtype atomtypes"},
    Spellings{Quantity::clump, "clump clumps clumpid"},
    Spellings{Quantity::frozen, "frozen fixed isfrozen isfixed"},
    Spellings{Quantity::movable, "movable movemask"},
    Spellings{Quantity::species, "species element"},
};

std::map<std::string, Quantity> quantities_by_name() {
  std::map<std::string, Quantity> quantities;
  for (const auto& [first, words, is_vector] : kSpellings) {
    for (const std::string_view word : split(words, kBlanks)) {
      if (!is_vector) quantities.emplace(word, first);
      for (int axis = 0; is_vector && axis < 3; ++axis) {
        const auto quantity = static_cast<Quantity>(static_cast<int>(first) + axis);
        quantities.emplace(std::string(word) + "xyz"[axis], quantity);
        quantities.emplace(std::string(1, "xyz"[axis]).append(word), quantity);
      }
    }
  }
  return quantities;
}

/// Where a heading's unit opens, as in "x (mm)", "x/mm" or "x_mm". The digit of "pos[0]" is none.
std::size_t find_unit(std::string_view heading) {
  constexpr std::array kLengths{"m", "cm", "mm", "um", "nm"};
  std::size_t open = heading.find_first_of("([/");
  const bool is_index = open != std::string_view::npos && heading.substr(open).find_first_of("0123") == 1 &&
                        heading.substr(open).find_first_of(")]") == 2 && open > 0 && heading[open - 1] != ' ';
  if (is_index) open = heading.find_first_of("([/", open + 1);
  const std::size_t last_word = heading.rfind('_');
  const bool ends_in_length = last_word != std::string_view::npos &&
                              std::ranges::count(kLengths, lowered(heading.substr(last_word + 1))) > 0;
  return open == std::string_view::npos && ends_in_length ? last_word : open;
}

std::optional<std::uint64_t> parse_flag(std::string_view field, char decimal_mark) {
  constexpr std::array kWords{"f", "t", "false", "true", "no", "yes", "n", "y"};
  const auto* const word = std::ranges::find(kWords, lowered(field));
  return word != kWords.end() ? std::optional<std::uint64_t>((word - kWords.begin()) % 2)
                              : parse_whole(field, decimal_mark);
}

/// OVITO calls a type without a name "Type_2".
std::uint64_t parse_species(std::string_view field) {
  const std::string_view digits = field.starts_with("Type_") ? field.substr(5) : field;
  return parse_whole(digits, kNoMark).value_or(std::hash<std::string_view>()(field) | std::uint64_t{1} << 63);
}

}  // namespace

std::string name_of(Quantity quantity) {
  const Spellings& names = *(std::ranges::upper_bound(kSpellings, quantity, {}, &Spellings::quantity) - 1);
  std::string word(split(names.words, kBlanks).front());
  if (!names.is_vector) return word;
  const char axis = "xyz"[static_cast<int>(quantity) - static_cast<int>(names.quantity)];
  return is_corner(quantity) ? std::string(1, axis).append(word) : word + axis;
}

std::string bare_name(std::string_view heading) {
  std::string name = lowered(heading.substr(0, find_unit(heading)));
  std::erase_if(name,
                [](char c) { return std::string_view(" _-.:'()[]").find(c) != std::string_view::npos; });
  return name;
}

std::string_view unit_of(std::string_view heading) {
  const std::size_t open = find_unit(heading);
  if (open == std::string_view::npos) return {};
  heading.remove_prefix(open + 1);
  return trim(heading.substr(0, heading.find_last_of(")]")));
}

std::optional<Quantity> quantity_named(std::string_view heading) {
  static const std::map<std::string, Quantity> kQuantities = quantities_by_name();
  const auto found = kQuantities.find(bare_name(heading));
  return found == kQuantities.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::uint64_t> parse_label(Quantity quantity, std::string_view field, char decimal_mark) {
  if (quantity == Quantity::species) return parse_species(field);
  // Other programs mark a loose ball with -1.
  if (quantity == Quantity::clump && (field == "-1" || field == "-1.0")) return 0;
  return quantity >= Quantity::frozen ? parse_flag(field, decimal_mark) : parse_whole(field, decimal_mark);
}

}  // namespace carom::io
