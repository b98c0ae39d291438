#pragma once

// Eigen for source files of this folder. Under its own name, the linker could pick a host's copy of a
// template, compiled with fused products. Its vector code would round differently on each processor.
#define Eigen carom_eigen  // NOLINT(readability-identifier-naming)
#define EIGEN_DONT_VECTORIZE
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>

#include "carom/pose.hpp"

namespace carom::rigid {

using Eigen::Matrix3d;
using Eigen::Quaterniond;
using Eigen::Vector3d;

inline Vector3d to_eigen(Vec3 v) { return {v.x, v.y, v.z}; }
inline Quaterniond to_eigen(const Quaternion& q) { return {q.w, q.x, q.y, q.z}; }
inline Vec3 plain(const Vector3d& v) { return {v.x(), v.y(), v.z()}; }
inline Quaternion plain(const Quaterniond& q) { return {q.w(), q.x(), q.y(), q.z()}; }

}  // namespace carom::rigid
