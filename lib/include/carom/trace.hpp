#pragma once

#include <iosfwd>
#include <memory>

#include "carom/export.h"

namespace carom {

namespace parallel {
class Tracer;
}

/// For as long as it lives, records carom's stages and tasks on every thread of the process.
class CAROM_API Trace {
 public:
  /// Throws Error if another is recording.
  Trace();
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace();

  /// Writes all so far in Chrome's trace format, which Perfetto opens.
  void write(std::ostream& out) const;
  /// Whether it has stopped at its limit of about a million events.
  bool is_full() const;

 private:
  friend class parallel::Tracer;

  std::shared_ptr<parallel::Tracer> tracer_;
};

}  // namespace carom
