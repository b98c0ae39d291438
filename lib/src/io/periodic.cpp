#include <fmt/core.h>

#include "carom/error.hpp"
#include "carom/io/read.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {

Domain periodic_on(std::string_view axes, const std::optional<FileBox>& box) {
  const parallel::StandardFloatMode mode;
  if (axes.empty() || axes.find_first_not_of("xyzXYZ") != std::string_view::npos) {
    throw Error(fmt::format("\"{}\" is neither three periods nor axes such as xy", axes));
  }
  if (!box) throw Error("the file of balls states no box; give the three periods instead of axes");
  Domain domain{.origin = box->low, .xy = box->xy, .xz = box->xz, .yz = box->yz};
  for (const char letter : axes) {
    const std::size_t axis = std::string_view("xyzXYZ").find(letter) % 3;
    domain.period[axis] = box->high[axis] - box->low[axis];
    if (domain.period[axis] <= 0) throw Error(fmt::format("the file's box has no length along {}", letter));
  }
  return domain;
}

}  // namespace carom::io
