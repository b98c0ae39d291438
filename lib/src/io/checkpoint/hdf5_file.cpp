#include "io/checkpoint/hdf5_file.hpp"

#include <fcntl.h>
#include <hdf5.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "carom/error.hpp"
#include "parallel/buffer.hpp"

namespace carom::io {
namespace {

template <Storable T>
hid_t hdf5_type() {
  if (std::same_as<T, double>) return H5T_NATIVE_DOUBLE;
  return sizeof(T) == 8 ? H5T_NATIVE_UINT64 : sizeof(T) == 4 ? H5T_NATIVE_UINT32 : H5T_NATIVE_UINT8;
}

using Extent = std::array<hsize_t, 2>;

/// HDF5 1.10 crashes where an allocation fails. This throws std::bad_alloc first, unless there is room for
/// its caches and a few chunks.
void check_room_in_memory() { parallel::allocate_bytes(std::size_t{8} << 20, 1); }

}  // namespace

class Hdf5File::Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// HDF5 prints its own errors unless told not to, and the host may want that back.
class Hdf5File::Silence {
 public:
  Silence() {
    check_room_in_memory();
    H5Eget_auto2(H5E_DEFAULT, &printer_, &its_data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() { H5Eset_auto2(H5E_DEFAULT, printer_, its_data_); }

 private:
  H5E_auto2_t printer_ = nullptr;
  void* its_data_ = nullptr;
};

Hdf5File::Hdf5File(const std::filesystem::path& path, Mode mode, std::string shown)
    : mode_(mode), shown_(std::move(shown)), silence_(std::make_unique<Silence>()) {
  const Handle properties(H5Pcreate(H5P_FILE_ACCESS));
  // A file is never changed once it has its name, and many cluster file systems cannot lock.
  H5Pset_file_locking(properties, false, true);
  if (mode == Mode::read) {
    if (access(path.c_str(), R_OK) != 0) fail("cannot open: " + std::generic_category().message(errno));
    file_ = checked(H5Fopen(path.c_str(), H5F_ACC_RDONLY, properties), "its header");
    return;
  }
  // Older formats have no checksums on their own structure.
  H5Pset_libver_bounds(properties, H5F_LIBVER_V110, H5F_LIBVER_V110);
  plain_.reset(std::fopen(path.c_str(), "wb"));
  checked(plain_ ? 0 : -1, "");
  reserve(0);
  file_ = checked(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, properties), "");
}

Hdf5File::~Hdf5File() {
  if (file_ >= 0) H5Fclose(file_);
}

void Hdf5File::skip_cleanup_at_exit() { H5dont_atexit(); }

// HDF5 1.10 cannot recover from a failed write, and crashes later. So the space is claimed before it is used.
void Hdf5File::reserve(std::uint64_t more_bytes) {
  check_room_in_memory();
  constexpr std::uint64_t kRoomForIndexes = 1 << 17;
  hsize_t used = 0;
  if (file_ >= 0) checked(H5Fget_filesize(file_, &used), "");
  errno = posix_fallocate(fileno(plain_.get()), 0,
                          static_cast<off_t>(used + more_bytes + more_bytes / 4 + kRoomForIndexes));
  checked(errno == 0 ? 0 : -1, "");
}

template <class Result>
Result Hdf5File::checked(Result result, const std::string& name) const {
  if (result >= 0) return result;
  if (mode_ == Mode::create) fail("cannot write: " + std::generic_category().message(errno));
  fail("the file is damaged, or is no checkpoint: " + name + " cannot be read");
}

void Hdf5File::fail(const std::string& problem) const { throw Error(shown_ + ": " + problem); }

template <Storable T>
void Hdf5File::append(const std::string& name, std::span<const T> numbers, std::size_t width) {
  constexpr hsize_t kLeastChunk = 32;
  constexpr hsize_t kLargestChunk = 1 << 15;
  const int rank = width == 1 ? 1 : 2;
  const Extent added{numbers.size() / width, width};
  reserve(numbers.size_bytes() +
          (has(name) ? kLargestChunk : std::min(added[0], kLargestChunk)) * width * sizeof(T));
  if (!has(name)) {
    const Handle space(H5Screate_simple(rank, Extent{0, width}.data(), Extent{H5S_UNLIMITED, width}.data()));
    const Handle links(H5Pcreate(H5P_LINK_CREATE));
    const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_create_intermediate_group(links, 1);
    H5Pset_chunk(layout, rank, Extent{std::clamp(added[0], kLeastChunk, kLargestChunk), width}.data());
    H5Pset_fletcher32(layout);
    const Handle made(
        checked(H5Dcreate2(file_, name.c_str(), hdf5_type<T>(), space, links, layout, H5P_DEFAULT), name));
  }
  if (numbers.empty()) return;
  const Extent first{rows(name), 0};
  const Handle dataset(checked(H5Dopen2(file_, name.c_str(), H5P_DEFAULT), name));
  checked(H5Dset_extent(dataset, Extent{first[0] + added[0], width}.data()), name);
  const Handle in_file(H5Dget_space(dataset));
  const Handle in_memory(H5Screate_simple(rank, added.data(), nullptr));
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, first.data(), nullptr, added.data(), nullptr);
  checked(H5Dwrite(dataset, hdf5_type<T>(), in_memory, in_file, H5P_DEFAULT, numbers.data()), name);
}

void Hdf5File::set(const std::string& name, std::uint64_t value) {
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle attribute(
      checked(H5Acreate2(file_, name.c_str(), H5T_NATIVE_UINT64, space, H5P_DEFAULT, H5P_DEFAULT), name));
  checked(H5Awrite(attribute, H5T_NATIVE_UINT64, &value), name);
}

void Hdf5File::close() {
  hsize_t size = 0;
  checked(H5Fflush(file_, H5F_SCOPE_GLOBAL), "");
  checked(H5Fget_filesize(file_, &size), "");
  checked(H5Fclose(std::exchange(file_, -1)), "");
  checked(ftruncate(fileno(plain_.get()), static_cast<off_t>(size)), "");
  checked(fsync(fileno(plain_.get())), "");
}

bool Hdf5File::has(const std::string& name) const {
  for (std::size_t end = name.find('/');; end = name.find('/', end + 1)) {
    if (checked(H5Lexists(file_, name.substr(0, end).c_str(), H5P_DEFAULT), name) == 0) return false;
    if (end == std::string::npos) return true;
  }
}

std::uint64_t Hdf5File::rows(const std::string& name) const {
  // Even gzip, which a user may have applied since, shrinks numbers by less than this.
  constexpr std::uint64_t kMostRowsPerByte = 1100;
  const Handle dataset(checked(H5Dopen2(file_, name.c_str(), H5P_DEFAULT), name));
  const Handle space(checked(H5Dget_space(dataset), name));
  Extent extent{};
  checked(
      H5Sget_simple_extent_ndims(space) <= 2 ? H5Sget_simple_extent_dims(space, extent.data(), nullptr) : -1,
      name);
  if (mode_ == Mode::read && extent[0] / kMostRowsPerByte > H5Dget_storage_size(dataset))
    fail("the file is damaged: " + name + " claims more rows than it holds");
  return extent[0];
}

template <Storable T>
std::vector<T> Hdf5File::read(const std::string& name, std::uint64_t first, std::uint64_t count,
                              std::size_t width) const {
  if (first + count > rows(name)) fail("the file is damaged: " + name + " has too few rows");
  std::vector<T> numbers(count * width);
  if (count == 0) return numbers;
  const Handle dataset(checked(H5Dopen2(file_, name.c_str(), H5P_DEFAULT), name));
  const Handle in_file(H5Dget_space(dataset));
  const Handle in_memory(H5Screate_simple(2, Extent{count, width}.data(), nullptr));
  checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, Extent{first, 0}.data(), nullptr,
                              Extent{count, width}.data(), nullptr),
          name);
  checked(H5Dread(dataset, hdf5_type<T>(), in_memory, in_file, H5P_DEFAULT, numbers.data()), name);
  return numbers;
}

bool Hdf5File::has_attribute(const std::string& name) const {
  return checked(H5Aexists(file_, name.c_str()), name) > 0;
}

std::uint64_t Hdf5File::get(const std::string& name) const {
  const Handle attribute(checked(H5Aopen(file_, name.c_str(), H5P_DEFAULT), name));
  const Handle space(H5Aget_space(attribute));
  std::uint64_t value = 0;
  checked(H5Sget_simple_extent_npoints(space) == 1 ? H5Aread(attribute, H5T_NATIVE_UINT64, &value) : -1,
          name);
  return value;
}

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
