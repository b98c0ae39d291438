// Takes the place of hdf5_file.cpp in the fuzzers' build. A real file's checksums would refuse every
// mutation, and HDF5 is not ours to fuzz. This lets the reader see any tables that a program could have
// written.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "carom/error.hpp"
#include "io/checkpoint/hdf5_file.hpp"
#include "tables.hpp"

namespace carom::io {
namespace {

const fuzz::Table& table_named(const std::string& name, const Hdf5File& file) {
  const auto found = fuzz::tables.find(name);
  if (found == fuzz::tables.end()) file.fail(name + " cannot be read");
  return found->second;
}

/// HDF5 too gives the nearest that fits.
template <Storable T>
T nearest(long double number) {
  using Limits = std::numeric_limits<T>;
  if (!std::isfinite(number) && !Limits::is_integer) return static_cast<T>(number);
  return std::isnan(number)
             ? 0
             : static_cast<T>(std::clamp<long double>(number, Limits::lowest(), Limits::max()));
}

}  // namespace

struct Hdf5File::Open {};

Hdf5File::Hdf5File(const std::filesystem::path& path) : shown_(path) {}

Hdf5File::Hdf5File(const Draft& /*draft*/, std::string shown, std::uint64_t /*rows*/)
    : shown_(std::move(shown)) {
  fuzz::tables.clear();
}

Hdf5File::~Hdf5File() = default;
void Hdf5File::keep_quiet_at_exit() {}
void Hdf5File::close() {}
void Hdf5File::fail(const std::string& problem) const { throw Error(shown_ + ": " + problem); }

template <Storable T>
void Hdf5File::append(const std::string& name, std::span<const T> numbers, std::size_t width) {
  fuzz::Table& table = fuzz::tables[name];
  table.width = width;
  table.numbers.insert(table.numbers.end(), numbers.begin(), numbers.end());
}

void Hdf5File::set(const std::string& name, std::uint64_t value) { append<std::uint64_t>(name, {&value, 1}); }

std::vector<std::string> Hdf5File::names_in(const std::string& group) const {
  std::vector<std::string> names;
  for (const auto& [name, table] : fuzz::tables) {
    if (name.starts_with(group + '/')) names.push_back(name.substr(group.size() + 1));
  }
  return names;
}

std::uint64_t Hdf5File::width(const std::string& name) const { return table_named(name, *this).width; }

std::uint64_t Hdf5File::rows(const std::string& name) const {
  return table_named(name, *this).numbers.size() / std::max<std::uint64_t>(width(name), 1);
}

template <Storable T>
std::vector<T> Hdf5File::read(const std::string& name, std::uint64_t first, std::uint64_t count,
                              std::size_t width) const {
  std::vector<T> numbers(count * width);
  if (count == 0) return numbers;
  const fuzz::Table& table = table_named(name, *this);
  if (first + count > rows(name) || width > table.width) fail(name + " cannot be read");
  for (std::size_t k = 0; k < numbers.size(); ++k)
    numbers[k] = nearest<T>(table.numbers[(first + k / width) * table.width + k % width]);
  return numbers;
}

bool Hdf5File::has_attribute(const std::string& name) const { return fuzz::tables.contains(name); }
std::uint64_t Hdf5File::get(const std::string& name) const { return read<std::uint64_t>(name, 0, 1).front(); }

template void Hdf5File::append(const std::string&, std::span<const double>, std::size_t);
template void Hdf5File::append(const std::string&, std::span<const std::uint64_t>, std::size_t);
template void Hdf5File::append(const std::string&, std::span<const std::uint32_t>, std::size_t);
template void Hdf5File::append(const std::string&, std::span<const std::uint8_t>, std::size_t);
template std::vector<double> Hdf5File::read(const std::string&, std::uint64_t, std::uint64_t,
                                            std::size_t) const;
template std::vector<std::uint64_t> Hdf5File::read(const std::string&, std::uint64_t, std::uint64_t,
                                                   std::size_t) const;
template std::vector<std::uint32_t> Hdf5File::read(const std::string&, std::uint64_t, std::uint64_t,
                                                   std::size_t) const;
template std::vector<std::uint8_t> Hdf5File::read(const std::string&, std::uint64_t, std::uint64_t,
                                                  std::size_t) const;

}  // namespace carom::io
