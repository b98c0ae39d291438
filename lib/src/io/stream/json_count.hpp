#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>

namespace carom::io {

/// Throws the library's type_error for all but a whole number from 0 up. Its own conversion would cast any
/// number.
inline std::uint64_t count_in(const nlohmann::json& value) {
  return value.get_ref<const nlohmann::json::number_unsigned_t&>();
}

}  // namespace carom::io
