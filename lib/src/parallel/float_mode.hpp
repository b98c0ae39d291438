#pragma once

#include <cfenv>

namespace carom::parallel {

/// Sets IEEE arithmetic on this thread for as long as it lives, then restores the caller's mode. A host
/// built with -ffast-math flushes tiny numbers to zero, which would change results. Every public function
/// that computes holds one; a Team's workers hold their own.
class StandardFloatMode {
 public:
  StandardFloatMode() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_{};
};

}  // namespace carom::parallel
