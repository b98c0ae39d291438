#pragma once

#include <cfenv>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace carom::parallel {

/// Sets IEEE arithmetic on this thread for as long as it lives, then restores the caller's mode. A host
/// built with -ffast-math flushes tiny numbers to zero, which would change results. Every public function
/// that computes holds one; a Team's workers hold their own.
class StandardFloatMode {
 public:
  StandardFloatMode() {
    if (is_standard()) return;
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode() {
    if (is_standard()) {
      restore_flags();
    } else {
      std::fesetenv(&callers_);
    }
  }

 private:
#ifdef __x86_64__
  // Saving the whole environment takes longer than a query.
  static constexpr unsigned kFlags = 0x3F;
  static constexpr unsigned kStandardControl = 0x1F80;

  bool is_standard() const { return (status_ & ~kFlags) == kStandardControl; }
  void restore_flags() const {
    if (_mm_getcsr() != status_) _mm_setcsr(status_);
  }

  unsigned status_ = _mm_getcsr();
#else
  static bool is_standard() { return false; }
  static void restore_flags() {}
#endif

  std::fenv_t callers_{};
};

}  // namespace carom::parallel
