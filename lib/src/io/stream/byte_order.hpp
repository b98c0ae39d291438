#pragma once

#include <endian.h>

#include <bit>
#include <cstdint>
#include <string_view>

namespace carom::io {

/// Between this machine's order of bytes and `order`, either way.
template <class Number>
Number in_order(std::endian order, Number number) {
  const bool is_big = order == std::endian::big;
  if constexpr (sizeof number == 8) {
    const auto bits = std::bit_cast<std::uint64_t>(number);
    return std::bit_cast<Number>(is_big ? htobe64(bits) : htole64(bits));
  } else if constexpr (sizeof number == 4) {
    const auto bits = std::bit_cast<std::uint32_t>(number);
    return std::bit_cast<Number>(is_big ? htobe32(bits) : htole32(bits));
  } else if constexpr (sizeof number == 2) {
    const auto bits = std::bit_cast<std::uint16_t>(number);
    return std::bit_cast<Number>(is_big ? htobe16(bits) : htole16(bits));
  } else {
    return number;
  }
}

/// The number that `bytes` begin with. They are at least as many as it has.
template <class Number>
Number stored_number(std::endian order, std::string_view bytes) {
  Number number{};
  bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
  return in_order(order, number);
}

}  // namespace carom::io
