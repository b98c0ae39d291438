#pragma once

#include "io/formats/read_shapes.hpp"
#include "parallel/share.hpp"

// Reading for one of several processes. Only arrays and checkpoints are read without a look at the other
// shares.
namespace carom::io {

struct FileShare {
  Shapes shapes;  ///< Boxes are not shared out.
  std::uint64_t first_row = 0;
};

FileShare read_share(const std::filesystem::path& path, const Reading& reading, parallel::Share share);

}  // namespace carom::io
