#pragma once

#include <string>

#include "carom/error.hpp"

namespace carom::io {

/// Does `work`, and puts `file` before the message of an Error from the engine, which knows no files. The
/// Error keeps its class.
template <class Work>
auto naming_file(const std::string& file, Work work) {
  try {
    return work();
  } catch (Error& error) {
    // That of another process may have the name already.
    const std::string message = error.what();
    if (message.find(file + ": ") == std::string::npos) error = Error(file + ": " + message);
    throw;
  }
}

}  // namespace carom::io
