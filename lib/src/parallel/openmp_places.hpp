#pragma once

#include "parallel/function_ref.hpp"

namespace carom::parallel {

/// Returns `look()`, during which the main thread may run on every place of the host's OpenMP.
///
/// With OMP_PROC_BIND, OpenMP binds the main thread to one core before main() begins. Whoever asks where the
/// process may run is then told of that core alone.
int on_all_openmp_places(FunctionRef<int()> look);

}  // namespace carom::parallel
