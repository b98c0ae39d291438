#include "io/formats/vtk_arrays.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <tuple>

#include "geometry/limits.hpp"
#include "io/stream/byte_order.hpp"
#include "io/stream/numbers.hpp"

namespace carom::io {

VtkArray::VtkArray(InputFile& file, std::string_view type, bool is_binary)
    : file_(file), words_(file), is_binary_(is_binary) {
  using enum Kind;
  // VTK writes its own ids in 32 bits, whatever they have in memory.
  static constexpr std::array<std::tuple<std::string_view, Kind, std::size_t>, 25> kTypes{
      {{"bit", bits, 1},
       {"string", text, 1},
       {"utf8_string", text, 1},
       {"float", real, 4},
       {"double", real, 8},
       {"char", signed_whole, 1},
       {"signed_char", signed_whole, 1},
       {"short", signed_whole, 2},
       {"int", signed_whole, 4},
       {"long", signed_whole, 8},
       {"vtkidtype", signed_whole, 4},
       {"unsigned_char", natural, 1},
       {"unsigned_short", natural, 2},
       {"unsigned_int", natural, 4},
       {"unsigned_long", natural, 8},
       {"vtktypeint8", signed_whole, 1},
       {"vtktypeint16", signed_whole, 2},
       {"vtktypeint32", signed_whole, 4},
       {"vtktypeint64", signed_whole, 8},
       {"vtktypeuint8", natural, 1},
       {"vtktypeuint16", natural, 2},
       {"vtktypeuint32", natural, 4},
       {"vtktypeuint64", natural, 8},
       {"vtktypefloat32", real, 4},
       {"vtktypefloat64", real, 8}}};
  const auto* const found =
      std::ranges::find_if(kTypes, [&](const auto& known) { return equals_lower(type, std::get<0>(known)); });
  if (found == kTypes.end()) words_.fail(excerpt(type) + " is not a type of VTK");
  std::tie(std::ignore, kind_, bytes_) = *found;
  if (is_binary_ || kind_ == text) words_.skip_line();
}

double VtkArray::number() {
  if (kind_ == Kind::text || (kind_ == Kind::bits && is_binary_)) words_.fail("this array must hold numbers");
  if (!is_binary_) {
    const std::string_view word = words_.require("the end of an array");
    const std::optional<double> value = parse_number(word);
    if (!value) words_.fail(excerpt(word) + " is not a number; is the array shorter than its count says?");
    return *value;
  }
  const std::uint64_t bits = take_bits(bytes_);
  if (kind_ == Kind::real)
    return bytes_ == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const auto unused = static_cast<int>(64 - 8 * bytes_);
  return kind_ == Kind::natural ? static_cast<double>(bits)
                                : static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

std::uint64_t VtkArray::whole() {
  if (is_binary_ && kind_ == Kind::natural) return take_bits(bytes_);
  if (is_binary_ && kind_ == Kind::signed_whole) {
    const std::uint64_t bits = take_bits(bytes_);
    if (bits >> (8 * bytes_ - 1) != 0) words_.fail("an id or a type is negative");
    return bits;
  }
  const std::string word =
      is_binary_ ? to_text(number()) : std::string(words_.require("the end of an array"));
  const std::optional<std::uint64_t> value = parse_whole(word);
  if (!value) words_.fail(excerpt(word) + " is not a whole number from 0 up");
  return *value;
}

void VtkArray::skip(std::uint64_t count) {
  if (is_binary_ && kind_ != Kind::text)
    return skip_bytes(kind_ == Kind::bits ? (count + 7) / 8 : count * bytes_);
  for (; count > 0; --count) kind_ == Kind::text ? skip_text() : static_cast<void>(number());
}

/// A binary string's length has 1, 2, 4 or 8 bytes, as its first two bits say.
void VtkArray::skip_text() {
  if (file_.peek(1).empty()) words_.fail("the file is cut short inside an array");
  if (!is_binary_) return words_.skip_line();
  const std::size_t bytes = std::size_t{8} >> (static_cast<unsigned char>(file_.peek(1)[0]) >> 6);
  skip_bytes(take_bits(bytes) & ~std::uint64_t{0} >> (66 - 8 * bytes));
}

std::uint64_t VtkArray::take_bits(std::size_t bytes) {
  const std::string_view stored = file_.take(bytes);
  if (stored.size() < bytes) words_.fail("the file is cut short inside an array");
  constexpr std::endian kOrder = std::endian::big;
  return bytes == 8   ? stored_number<std::uint64_t>(kOrder, stored)
         : bytes == 4 ? stored_number<std::uint32_t>(kOrder, stored)
         : bytes == 2 ? stored_number<std::uint16_t>(kOrder, stored)
                      : stored_number<std::uint8_t>(kOrder, stored);
}

void VtkArray::skip_bytes(std::uint64_t count) {
  while (count > 0) {
    const std::size_t taken = file_.take(std::min<std::uint64_t>(count, InputFile::kWindow)).size();
    if (taken == 0) words_.fail("the file is cut short inside an array");
    count -= taken;
  }
}

}  // namespace carom::io
