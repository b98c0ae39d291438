#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/stream/input_file.hpp"
#include "io/table/quantity.hpp"
#include "io/table/reading.hpp"

namespace carom::io {

inline constexpr std::size_t kMostColumns = 4096;

/// A column of a file, in any format.
struct TableColumn {
  /// Why one without a quantity is passed over.
  enum class Unread : unsigned char {
    unknown,  ///< It could hold anything, even z.
    foreign,  ///< It is known to hold something that balls do not have.
    spare,    ///< The user said so, or another column says the same.
  };

  std::string heading;
  std::optional<Quantity> quantity;
  Unread unread = Unread::unknown;

  void pass_over(Unread why) {
    quantity.reset();
    unread = why;
  }
};

/// With what their headings say that they hold.
std::vector<TableColumn> columns_named(std::span<const std::string_view> headings);

/// What the user says that columns hold: all of them in order, or some by their headings.
class ColumnChoice {
 public:
  /// Throws Error for a name that means nothing.
  explicit ColumnChoice(const Reading& reading);

  /// Empty unless all are listed.
  const std::vector<TableColumn>& listed() const { return listed_; }
  /// The name of a vector, such as "momenta", stands for its three columns.
  void rename(std::span<TableColumn> columns) const;
  /// Throws Error if a heading that the user named is not among `columns`.
  void check_found(std::span<const TableColumn> columns, const InputFile& file) const;

 private:
  const Reading& reading_;
  std::vector<TableColumn> listed_;
  /// Headings, and what they hold.
  std::vector<std::pair<std::string, std::string>> renamed_;
};

}  // namespace carom::io
