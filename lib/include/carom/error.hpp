#pragma once

#include <stdexcept>

namespace carom {

/// Bad input or a refused request. The message names the cause, and the object that threw stays usable.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace carom
