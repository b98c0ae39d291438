#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/stream/draft.hpp"

namespace carom::io {

template <class T>
concept Storable = std::same_as<T, double> || std::same_as<T, std::uint64_t> ||
                   std::same_as<T, std::uint32_t> || std::same_as<T, std::uint8_t>;

/// Tables of numbers in an HDF5 file, each byte of which is under a checksum. Names are paths such as
/// "balls/x". The only code that knows HDF5. Every failure throws Error, naming the file. Threads may each
/// use their own at once.
class Hdf5File {
 public:
  /// For reading.
  explicit Hdf5File(const std::filesystem::path& path);
  /// For writing into `draft`, which must outlive it. Datasets are stored in chunks that suit `rows`.
  Hdf5File(const Draft& draft, std::string shown, std::uint64_t rows);
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File();

  /// For a program's main(). After a damaged file, HDF5 fails to clean up at exit, and would say so.
  static void keep_quiet_at_exit();

  /// Adds rows of `width` numbers to a dataset, and makes it if need be.
  template <Storable T>
  void append(const std::string& name, std::span<const T> numbers, std::size_t width = 1);
  /// An attribute of the root.
  void set(const std::string& name, std::uint64_t value);
  /// Writes out all that has been added.
  void close();

  /// The names in a group, without its own.
  std::vector<std::string> names_in(const std::string& group) const;
  /// How many numbers a row has.
  std::uint64_t width(const std::string& name) const;
  std::uint64_t rows(const std::string& name) const;
  template <Storable T>
  std::vector<T> read(const std::string& name, std::uint64_t first, std::uint64_t count,
                      std::size_t width = 1) const;
  bool has_attribute(const std::string& name) const;
  std::uint64_t get(const std::string& name) const;

  [[noreturn]] void fail(const std::string& problem) const;

 private:
  struct Open;

  /// Does `work` alone and in silence, and turns HDF5's exceptions into an Error about `name`.
  template <class Work>
  auto call(const std::string& name, const Work& work) const;
  void reserve(std::uint64_t more_bytes);

  std::string shown_;
  std::unique_ptr<Open> open_;
  /// The draft's, when the file is being written.
  int descriptor_ = -1;
  std::uint64_t chunk_rows_ = 0;
  std::uint64_t reserved_bytes_ = 0;
};

}  // namespace carom::io
