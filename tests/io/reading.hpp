#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "carom/io/read.hpp"
#include "error_message.hpp"
#include "io/scratch_folder.hpp"

namespace carom::test {

using Numbers = std::vector<double>;

/// Reads `bytes` as a file named "balls".
inline io::BallFile read_bytes(std::string_view bytes, const io::ReadOptions& options = {}) {
  return io::read_balls(ScratchFolder().write("balls", bytes), options);
}

/// With every `from` turned into `to`.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

inline testing::AssertionResult is_refused(std::string_view bytes, std::string_view message,
                                           const io::ReadOptions& options = {}) {
  return contains(error_message([&] { read_bytes(bytes, options); }), message);
}

/// The two balls that most of the readers' tests spell in their own ways.
inline void expect_the_two_balls(const Balls& balls) {
  EXPECT_EQ(balls.x, (Numbers{1.5, -4}));
  EXPECT_EQ(balls.y, (Numbers{2, 5}));
  EXPECT_EQ(balls.z, (Numbers{3, 6}));
  EXPECT_EQ(balls.radius, (Numbers{0.5, 0.25}));
}

}  // namespace carom::test
