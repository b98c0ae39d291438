#pragma once

#include "rigid/inertia.hpp"
#include "rigid/own_eigen.hpp"

namespace carom::rigid {

/// From the integral of the mass times x x^T. The moments ascend.
Inertia inertia_from(const Matrix3d& second_moments);

}  // namespace carom::rigid
