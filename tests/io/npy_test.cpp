#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "io/reading.hpp"

namespace carom::test {
namespace {

/// A version 1 file, as NumPy's description of the format has it.
template <class Number>
std::string npy(const std::string& type, const std::string& order, const std::string& shape,
                const std::vector<Number>& numbers) {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
  std::string bytes = "\x93NUMPY" + std::string{1, 0, static_cast<char>(header.size()), 0} + header;
  for (const Number number : numbers) {
    auto stored = std::bit_cast<std::array<char, sizeof number>>(number);
    if (type.starts_with('>') != (std::endian::native == std::endian::big)) std::ranges::reverse(stored);
    bytes.append(stored.begin(), stored.end());
  }
  return bytes;
}

TEST(Npy, IsReadInEitherPrecisionOrderAndEndianness) {
  for (const std::string order : {"<", ">"}) {
    expect_the_two_balls(
        read_bytes(npy<double>(order + "f8", "False", "(2, 4)", {1.5, 2, 3, 0.5, -4, 5, 6, 0.25})).balls);
    expect_the_two_balls(
        read_bytes(npy<float>(order + "f4", "True", "(2, 4)", {1.5, -4, 2, 5, 3, 6, 0.5, 0.25})).balls);
  }
}

TEST(Npy, MayHaveNoRows) {
  EXPECT_EQ(read_bytes(npy<double>("<f8", "False", "(0, 4)", {})).balls.size(), 0U);
  EXPECT_EQ(read_bytes(npy<double>("<f8", "False", "(0,)", {})).balls.size(), 0U);
}

TEST(Npy, IsRefusedWhereverItIsCut) {
  const std::string whole = npy<double>("<f8", "False", "(1, 4)", {1, 2, 3, 4});
  for (std::size_t length = 6; length < whole.size(); ++length)
    EXPECT_TRUE(is_refused(whole.substr(0, length), "cut short"));
  EXPECT_TRUE(is_refused(whole + whole, "more follows"));
}

TEST(Npy, RefusesOtherArraysAndBadNumbers) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  EXPECT_TRUE(is_refused(npy<double>("<i8", "False", "(1, 4)", {1, 2, 3, 4}), "float32 or float64"));
  EXPECT_TRUE(is_refused(npy<double>("<f8", "False", "(4,)", {1, 2, 3, 4}), "(N, 4)"));
  EXPECT_TRUE(is_refused(npy<double>("<f8", "False", "(1, 3)", {1, 2, 3}), "--radius"));
  EXPECT_TRUE(is_refused(npy<double>("<f8", "False", "(1000000000000, 4)", {}), "limit"));
  EXPECT_TRUE(is_refused(npy<double>("<f8", "False", "(4000000000, 4)", {}), "cut short"));
  EXPECT_TRUE(is_refused(npy<double>("<f8", "True", "(2, 4)", {1, 2, 3, kInfinity, 5, 6, 7, 8}),
                         "balls: ball 1: y is inf"));
}

}  // namespace
}  // namespace carom::test
