#include "rigid/inertia.hpp"

#include "geometry/mass.hpp"
#include "geometry/shape_math.hpp"
#include "rigid/tensor.hpp"

namespace carom::rigid {
namespace {

/// Zero in the rows and columns of the axes that are not free.
Matrix3d tensor_of(const Inertia& inertia, Axes free) {
  const Matrix3d rotation = Vector3d(free[0] ? 1 : 0, free[1] ? 1 : 0, free[2] ? 1 : 0).asDiagonal() *
                            to_eigen(inertia.axes).toRotationMatrix();
  return rotation * to_eigen(inertia.moments).asDiagonal() * rotation.transpose();
}

double area_of(const Triangle& corners) {
  return 0.5 * length(cross(corners[1] - corners[0], corners[2] - corners[0]));
}

}  // namespace

Inertia inertia_from(const Matrix3d& second_moments) {
  const Eigen::SelfAdjointEigenSolver<Matrix3d> solver(second_moments.trace() * Matrix3d::Identity() -
                                                       second_moments);
  Matrix3d axes = solver.eigenvectors();
  axes.col(2) = axes.col(0).cross(axes.col(1));
  return {plain(Quaterniond(axes).normalized()), plain(solver.eigenvalues())};
}

Vec3 Inertia::momentum_of(Vec3 spin, Axes free) const {
  return plain(tensor_of(*this, free) * to_eigen(spin));
}

// This solver passes over rows of zeros.
Vec3 Inertia::spin_of(Vec3 momentum, Axes free) const {
  return plain(tensor_of(*this, free).ldlt().solve(to_eigen(momentum)));
}

std::pair<Vec3, Vec3> common_motion(std::span<const MovingBall> balls) {
  double mass = 0;
  Vec3 center;
  // From that of the first, so that a velocity that all share stays exact.
  Vec3 velocity;
  for (const MovingBall& ball : balls) {
    mass += ball.mass;
    center += ball.mass * ball.center;
    velocity += ball.mass * (ball.velocity - balls.front().velocity);
  }
  center = center / mass;
  velocity = balls.front().velocity + velocity / mass;
  Matrix3d inertia = Matrix3d::Zero();
  Vec3 momentum;
  for (const MovingBall& ball : balls) {
    const Vector3d lever = to_eigen(ball.center - center);
    const double own = moment_of_inertia(ball.mass, ball.radius);
    inertia += (own + ball.mass * lever.squaredNorm()) * Matrix3d::Identity() -
               ball.mass * lever * lever.transpose();
    momentum += own * ball.spin + ball.mass * cross(plain(lever), ball.velocity - velocity);
  }
  const Vec3 spin = plain(inertia.ldlt().solve(to_eigen(momentum)));
  return {velocity - cross(spin, center), spin};
}

Vec3 center_of_shell(std::span<const Triangle> triangles) {
  const Vec3 origin = triangles.front().front();
  double area = 0;
  Vec3 moment;
  for (const Triangle& triangle : triangles) {
    area += area_of(triangle);
    moment += area_of(triangle) * (center_of(triangle) - origin);
  }
  return origin + moment / area;
}

Inertia inertia_of_shell(std::span<const Triangle> triangles, double mass, Vec3 pivot) {
  double area = 0;
  Matrix3d second = Matrix3d::Zero();
  for (const Triangle& triangle : triangles) {
    Eigen::Matrix<double, 3, 4> points;
    for (int k = 0; k < 3; ++k) points.col(k) = to_eigen(triangle[k] - pivot);
    points.col(3) = points.col(0) + points.col(1) + points.col(2);
    area += area_of(triangle);
    second += (area_of(triangle) / 12) * (points * points.transpose());
  }
  return inertia_from((mass / area) * second);
}

}  // namespace carom::rigid
