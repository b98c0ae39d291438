#pragma once

#include <cstdint>
#include <string_view>

#include "io/stream/words.hpp"

namespace carom::io {

/// The values of one array in a legacy VTK file: words of text, or big-endian binary.
class VtkArray {
 public:
  /// `file` stands in the line that declares the array. Throws Error for an unknown type.
  VtkArray(InputFile& file, std::string_view type, bool is_binary);

  double number();
  std::uint64_t whole();
  void skip(std::uint64_t count);

 private:
  enum class Kind : unsigned char { bits, text, natural, signed_whole, real };

  std::uint64_t take_bits(std::size_t bytes);
  void skip_bytes(std::uint64_t count);
  void skip_text();

  InputFile& file_;
  Words words_;
  bool is_binary_;
  Kind kind_;
  std::size_t bytes_;
};

}  // namespace carom::io
