#pragma once

#include <span>
#include <string>

#include "io/table/columns.hpp"

namespace carom::io {

/// Why the units that these columns state are not of one system; empty if they are.
std::string conflict_of_units(std::span<const TableColumn> columns);

}  // namespace carom::io
