#pragma once

#include <cstdint>
#include <span>

namespace carom {

/// Lets kinds of ball or box ignore each other. Two rows pair only if each one's `group` shares a bit with
/// the other's `mask`. A borrowed column is either as long as the view, or empty for all bits set.
struct Groups {
  std::span<const std::uint32_t> group{};
  std::span<const std::uint32_t> mask{};
};

}  // namespace carom
