#include "carom/eigen.hpp"

#include <gtest/gtest.h>

#include "error_message.hpp"

namespace carom::test {
namespace {

/// Row r, column c holds 10 r + c.
template <class Matrix>
Matrix numbered(Eigen::Index rows, Eigen::Index columns) {
  return Matrix::NullaryExpr(rows, columns, [](Eigen::Index row, Eigen::Index column) {
    return static_cast<typename Matrix::Scalar>(10 * row + column);
  });
}

void expect_last_ball(const BallView& view, std::size_t size, Vec3 center, double radius) {
  ASSERT_EQ(view.size(), size);
  EXPECT_EQ(view.center(size - 1), center);
  EXPECT_EQ(view.radius()[size - 1], radius);
}

TEST(Eigen, ViewsMatricesOfAnyLayoutWithoutCopying) {
  auto by_column = numbered<Eigen::MatrixXd>(6, 4);
  const auto by_row = numbered<Eigen::Matrix<float, Eigen::Dynamic, 4, Eigen::RowMajor>>(3, 4);
  const BallView view = ball_view(by_column);
  by_column(5, 3) = 7;
  expect_last_ball(view, 6, {50, 51, 52}, 7);
  expect_last_ball(ball_view(by_row), 3, {20, 21, 22}, 23);
  expect_last_ball(ball_view(by_row.row(1)), 1, {10, 11, 12}, 13);
  expect_last_ball(ball_view(by_column.middleRows(1, 4).transpose()), 4, {13, 23, 33}, 43);
}

TEST(Eigen, ViewsCentersWithSeparateRadii) {
  const auto matrix = numbered<Eigen::MatrixXd>(5, 4);
  expect_last_ball(ball_view(matrix.rightCols(3), matrix.col(0)), 5, {41, 42, 43}, 40);
  expect_last_ball(ball_view(matrix.leftCols(2), 0.5), 5, {40, 41, 0}, 0.5);
}

TEST(Eigen, AcceptsNoRowsAndRefusesOtherWidths) {
  EXPECT_EQ(ball_view(Eigen::MatrixXd(0, 4)).size(), 0U);
  EXPECT_EQ(ball_view(Eigen::MatrixXd(0, 3), 1.0).size(), 0U);
  const auto wide = numbered<Eigen::MatrixXd>(4, 5);
  EXPECT_EQ(error_message([&] { ball_view(wide); }), "a matrix of x, y, z, radius needs 4 columns, not 5");
  EXPECT_EQ(error_message([&] { ball_view(wide, 1.0); }), "a matrix of centers needs 2 or 3 columns, not 5");
}

TEST(Eigen, ConvertsVectorsBothWays) {
  EXPECT_TRUE(to_eigen({1, 2, 3}) == Eigen::Vector3d(1, 2, 3));
  EXPECT_EQ(from_eigen(2 * Eigen::Vector3d(1, 2, 3)), (Vec3{2, 4, 6}));
}

}  // namespace
}  // namespace carom::test
