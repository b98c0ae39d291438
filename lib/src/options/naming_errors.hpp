#pragma once

#include <string>

#include "carom/error.hpp"

namespace carom {

/// Runs `work`, and begins the message of its Error with a name.
template <class Work>
void naming_errors(const std::string& name, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error(name + ": " + error.what());
  }
}

}  // namespace carom
