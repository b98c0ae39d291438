#pragma once

#include <stdexcept>

#include "carom/export.h"

namespace carom {

/// Bad input or a refused request. The message names the cause, and the object that threw stays usable.
class CAROM_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace carom
