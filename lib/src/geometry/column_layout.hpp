#pragma once

#include "carom/column.hpp"

namespace carom::detail {

/// Where a Column's numbers lie, for loops that read many at once.
struct ColumnLayout {
  using Kind = Column::Kind;

  explicit ColumnLayout(const Column& column)
      : kind(column.kind_), first(column.first_), stride(column.stride_) {}

  const std::byte* address(std::size_t row) const {
    return first + static_cast<std::ptrdiff_t>(row) * stride;
  }

  Kind kind;
  const std::byte* first;
  std::ptrdiff_t stride;
};

}  // namespace carom::detail
