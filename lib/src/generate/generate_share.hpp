#pragma once

#include "carom/generate.hpp"
#include "parallel/share.hpp"

namespace carom {

/// Only a share of the rows of generate().
Balls generate_share(std::string_view name, std::size_t count, std::uint64_t seed, parallel::Share share);

}  // namespace carom
