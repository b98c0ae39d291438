#include "io/formats/npy_header.hpp"

#include <fmt/format.h>

#include "io/stream/byte_order.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"

namespace carom::io {
namespace {

std::string_view take_header_bytes(InputFile& file, std::size_t count) {
  const std::string_view bytes = file.take(count);
  if (bytes.size() < count) file.fail("the file is cut short inside its .npy header");
  return bytes;
}

/// The text of the Python dictionary that describes the array.
std::string_view take_dictionary(InputFile& file) {
  const char version = take_header_bytes(file, kNpyMagic.size() + 2)[kNpyMagic.size()];
  if (version < 1 || version > 3) file.fail(fmt::format("unknown .npy version {}", int{version}));
  const std::string_view bytes = take_header_bytes(file, version == 1 ? 2 : 4);
  const std::size_t length = version == 1 ? stored_number<std::uint16_t>(std::endian::little, bytes)
                                          : stored_number<std::uint32_t>(std::endian::little, bytes);
  return take_header_bytes(file, length);
}

/// The dictionary from the start of `key`'s value on.
std::string_view value_of(std::string_view dictionary, std::string_view key, const InputFile& file) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  const std::string_view value = colon == std::string_view::npos ? "" : trim(dictionary.substr(colon + 1));
  if (value.empty()) file.fail(fmt::format("the .npy header is damaged: it has no \"{}\"", key));
  return value;
}

/// What lies between the first character of `value` and the next of `closers`.
std::string_view enclosed(std::string_view value, std::string_view closers) {
  value.remove_prefix(1);
  return value.substr(0, value.find_first_of(closers));
}

}  // namespace

NpyHeader read_npy_header(InputFile& file) {
  const std::string_view dictionary = take_dictionary(file);
  const std::string_view type = value_of(dictionary, "descr", file);
  NpyHeader header{.type = std::string(type.starts_with('[') ? "structured" : enclosed(type, "'\"")),
                   .fortran_order = value_of(dictionary, "fortran_order", file).starts_with("True"),
                   .shape = {}};
  for (const std::string_view text : split(enclosed(value_of(dictionary, "shape", file), ")"), ',')) {
    if (text.empty()) continue;
    const auto length = parse_whole(text);
    if (!length) file.fail(fmt::format("the .npy header is damaged: {} is not a length", excerpt(text)));
    header.shape.push_back(*length);
  }
  return header;
}

std::string npy_type(std::string_view type) { return fmt::format("'{}{}'", kNpyNativeOrder, type); }

std::string npy_header_bytes(std::string_view type, std::string_view shape) {
  // The format asks for a multiple of 64 bytes in all, ten of which come before the dictionary.
  const std::string dictionary =
      fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}), }}", type, shape);
  const std::size_t length = (dictionary.size() + 10) / 64 * 64 + 54;
  return std::string(kNpyMagic) +
         std::string{1, 0, static_cast<char>(length % 256), static_cast<char>(length / 256)} +
         fmt::format("{:<{}}\n", dictionary, length - 1);
}

}  // namespace carom::io
