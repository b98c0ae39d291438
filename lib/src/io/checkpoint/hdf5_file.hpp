#pragma once

#include <concepts>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace carom::io {

template <class T>
concept Storable = std::same_as<T, double> || std::same_as<T, std::uint64_t> ||
                   std::same_as<T, std::uint32_t> || std::same_as<T, std::uint8_t>;

/// Tables of numbers in an HDF5 file, each byte of which is under a checksum. Names are paths such as
/// "balls/x". The only code that knows HDF5. Every failure throws Error, naming the file.
class Hdf5File {
 public:
  enum class Mode : unsigned char { read, create };

  /// `shown` is the name for messages.
  Hdf5File(const std::filesystem::path& path, Mode mode, std::string shown);
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File();

  /// For a program's main(), before any other call. After a damaged file, HDF5 fails to clean up and says so.
  static void skip_cleanup_at_exit();

  /// Adds rows of `width` numbers to a dataset, and makes it if need be.
  template <Storable T>
  void append(const std::string& name, std::span<const T> numbers, std::size_t width = 1);
  /// An attribute of the root.
  void set(const std::string& name, std::uint64_t value);
  /// Writes out all that has been added.
  void close();

  bool has(const std::string& name) const;
  std::uint64_t rows(const std::string& name) const;
  template <Storable T>
  std::vector<T> read(const std::string& name, std::uint64_t first, std::uint64_t count,
                      std::size_t width = 1) const;
  bool has_attribute(const std::string& name) const;
  std::uint64_t get(const std::string& name) const;

  [[noreturn]] void fail(const std::string& problem) const;

 private:
  class Handle;
  class Silence;

  void reserve(std::uint64_t more_bytes);

  /// Returns `result` unless it is HDF5's sign of failure.
  template <class Result>
  Result checked(Result result, const std::string& name) const;

  Mode mode_;
  std::string shown_;
  std::unique_ptr<Silence> silence_;
  std::int64_t file_ = -1;
  /// The same file, when it is being written.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> plain_{nullptr, std::fclose};
};

}  // namespace carom::io
