#pragma once

#include <string>

#include "carom/error.hpp"

namespace carom::test {

/// The message of the Error that `action` throws, or "no error".
template <class Action>
std::string error_message(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace carom::test
