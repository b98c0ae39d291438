#include "io/checkpoint/hdf5_file.hpp"

#include <H5Cpp.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>

#include "carom/error.hpp"
#include "parallel/buffer.hpp"

namespace carom::io {
namespace {

constexpr std::uint64_t kLeastChunk = 32;
constexpr std::uint64_t kLargestChunk = 4096;

template <Storable T>
const H5::PredType& hdf5_type() {
  using H5::PredType;
  if (std::same_as<T, double>) return PredType::NATIVE_DOUBLE;
  return sizeof(T) == 8   ? PredType::NATIVE_UINT64
         : sizeof(T) == 4 ? PredType::NATIVE_UINT32
                          : PredType::NATIVE_UINT8;
}

using Extent = std::array<hsize_t, 2>;

/// The right to call HDF5, which many builds give one thread at a time. It prints its own errors unless told
/// not to, and the host may want that back.
class Hdf5Turn {
 public:
  Hdf5Turn() : lock_(mutex()) {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &its_data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Hdf5Turn(const Hdf5Turn&) = delete;
  Hdf5Turn& operator=(const Hdf5Turn&) = delete;
  ~Hdf5Turn() { H5Eset_auto2(H5E_DEFAULT, printer_, its_data_); }

 private:
  static std::recursive_mutex& mutex() {
    static std::recursive_mutex for_all_files;
    return for_all_files;
  }

  std::scoped_lock<std::recursive_mutex> lock_;
  H5E_auto2_t printer_ = nullptr;
  void* its_data_ = nullptr;
};

/// A file is never changed once it has its name, and many cluster file systems cannot lock.
H5::FileAccPropList access_without_locks() {
  const H5::FileAccPropList access;
  H5Pset_file_locking(access.getId(), false, true);
  return access;
}

/// Fails unless it is a table.
Extent extent_of(const H5::DataSet& dataset, const std::string& name, const Hdf5File& file) {
  const H5::DataSpace space = dataset.getSpace();
  if (space.getSimpleExtentNdims() > 2) file.fail("the file is damaged: " + name + " is no table");
  Extent extent{0, 1};
  space.getSimpleExtentDims(extent.data());
  return extent;
}

H5::DataSpace rows_of(const H5::DataSet& dataset, std::uint64_t first, std::uint64_t count,
                      std::size_t width) {
  const H5::DataSpace space = dataset.getSpace();
  space.selectHyperslab(H5S_SELECT_SET, Extent{count, width}.data(), Extent{first, 0}.data());
  return space;
}

}  // namespace

struct Hdf5File::Open {
  Open(const std::string& name, unsigned mode, const H5::FileAccPropList& access)
      : file(name, mode, H5::FileCreatPropList::DEFAULT, access) {}

  H5::H5File file;
  /// The datasets of a file that is being written.
  std::set<std::string> made;
};

template <class Work>
auto Hdf5File::call(const std::string& name, const Work& work) const {
  // HDF5 1.10 crashes where an allocation fails. This throws first, unless there is room for its caches and a
  // few chunks.
  parallel::allocate_bytes(std::size_t{8} << 20, 1);
  const Hdf5Turn turn;
  try {
    return work();
  } catch (const H5::Exception&) {
    if (descriptor_ >= 0) refuse_to_write(shown_, errno != 0 ? errno : EIO);
    fail("the file is damaged, or is no checkpoint: " + name + " cannot be read");
  }
}

Hdf5File::Hdf5File(const std::filesystem::path& path) : shown_(path) {
  if (access(path.c_str(), R_OK) != 0) fail("cannot open: " + std::generic_category().message(errno));
  if (!std::filesystem::is_regular_file(path)) fail("a checkpoint must be a regular file");
  call("its header", [&] {
    const H5::FileAccPropList access = access_without_locks();
    // HDF5 would share a file that the host has open through its usual driver, and refuse over the locks.
    access.setStdio();
    // A program that has opened it for writing has marked it so. The checksums still tell whether it is
    // whole.
    hbool_t ignores_mark = true;
    H5Pset(access.getId(), "clear_status_flags", &ignores_mark);
    open_ = std::make_unique<Open>(path, H5F_ACC_RDONLY, access);
  });
}

Hdf5File::Hdf5File(const Draft& draft, std::string shown, std::uint64_t rows)
    : shown_(std::move(shown)),
      descriptor_(fileno(draft.file())),
      chunk_rows_(std::clamp(rows, kLeastChunk, kLargestChunk)) {
  call("", [&] {
    const H5::FileAccPropList access = access_without_locks();
    // Older formats have no checksums on their own structure.
    access.setLibverBounds(H5F_LIBVER_V110, H5F_LIBVER_V110);
    reserve(0);
    // HDF5 empties the file, and so gives that space back.
    reserved_bytes_ = 0;
    open_ = std::make_unique<Open>(draft.name(), H5F_ACC_TRUNC, access);
  });
}

Hdf5File::~Hdf5File() {
  const Hdf5Turn turn;
  open_.reset();
}

void Hdf5File::keep_quiet_at_exit() { H5::Exception::dontPrint(); }

// HDF5 1.10 cannot recover from a failed write, and crashes later. So the space is claimed before it is used.
// Where the file system cannot do that, glibc reads and writes each block, so none is claimed twice.
void Hdf5File::reserve(std::uint64_t more_bytes) {
  constexpr std::uint64_t kRoomForIndexes = 1 << 17;
  const std::uint64_t wanted =
      (open_ ? open_->file.getFileSize() : 0) + more_bytes + more_bytes / 4 + kRoomForIndexes;
  if (wanted <= reserved_bytes_) return;
  const int failure = posix_fallocate(descriptor_, static_cast<off_t>(reserved_bytes_),
                                      static_cast<off_t>(wanted - reserved_bytes_));
  if (failure != 0 && failure != EOPNOTSUPP) refuse_to_write(shown_, failure);
  reserved_bytes_ = wanted;
}

void Hdf5File::fail(const std::string& problem) const { throw Error(shown_ + ": " + problem); }

template <Storable T>
void Hdf5File::append(const std::string& name, std::span<const T> numbers, std::size_t width) {
  const bool is_new = open_->made.insert(name).second;
  if (!is_new && numbers.empty()) return;
  call(name, [&] {
    const int rank = width == 1 ? 1 : 2;
    const Extent added{numbers.size() / width, width};
    const std::uint64_t chunk = std::clamp<std::uint64_t>(added[0], chunk_rows_, kLargestChunk);
    reserve(numbers.size_bytes() + (is_new ? chunk : kLargestChunk) * width * sizeof(T));
    if (is_new) {
      const H5::LinkCreatPropList links;
      H5Pset_create_intermediate_group(links.getId(), 1);
      const H5::DSetCreatPropList layout;
      layout.setChunk(rank, Extent{chunk, width}.data());
      layout.setFletcher32();
      const H5::DataSpace space(rank, Extent{0, width}.data(), Extent{H5S_UNLIMITED, width}.data());
      open_->file.createDataSet(name, hdf5_type<T>(), space, layout, H5::DSetAccPropList::DEFAULT, links);
    }
    if (numbers.empty()) return;
    const std::uint64_t first = rows(name);
    H5::DataSet dataset = open_->file.openDataSet(name);
    dataset.extend(Extent{first + added[0], width}.data());
    dataset.write(numbers.data(), hdf5_type<T>(), H5::DataSpace(rank, added.data()),
                  rows_of(dataset, first, added[0], width));
    dataset.close();
  });
}

void Hdf5File::set(const std::string& name, std::uint64_t value) {
  call(name, [&] {
    const H5::PredType& type = hdf5_type<std::uint64_t>();
    open_->file.createAttribute(name, type, H5::DataSpace()).write(type, &value);
  });
}

void Hdf5File::close() {
  call("", [&] {
    open_->file.flush(H5F_SCOPE_GLOBAL);
    const hsize_t size = open_->file.getFileSize();
    open_->file.close();
    if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) refuse_to_write(shown_);
  });
}

std::vector<std::string> Hdf5File::names_in(const std::string& group) const {
  return call(group, [&] {
    const H5::Group opened = open_->file.openGroup(group);
    std::vector<std::string> names;
    const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) noexcept -> herr_t {
      try {
        static_cast<std::vector<std::string>*>(list)->emplace_back(name);
        return 0;
      } catch (const std::bad_alloc&) {
        return -1;
      }
    };
    // For any other order HDF5 1.10 makes a table, and frees wild pointers from it if the group is damaged.
    if (H5Literate(opened.getId(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add, &names) < 0)
      throw H5::GroupIException("H5Literate", "the group cannot be listed");
    std::ranges::sort(names);
    return names;
  });
}

std::uint64_t Hdf5File::width(const std::string& name) const {
  return call(name, [&] { return std::uint64_t{extent_of(open_->file.openDataSet(name), name, *this)[1]}; });
}

std::uint64_t Hdf5File::rows(const std::string& name) const {
  // Even gzip, which a user may have applied since, shrinks numbers by less than this.
  constexpr std::uint64_t kMostRowsPerByte = 1100;
  return call(name, [&] {
    const H5::DataSet dataset = open_->file.openDataSet(name);
    const Extent extent = extent_of(dataset, name, *this);
    if (descriptor_ < 0 && extent[0] / kMostRowsPerByte > dataset.getStorageSize())
      fail("the file is damaged: " + name + " claims more rows than it holds");
    return std::uint64_t{extent[0]};
  });
}

template <Storable T>
std::vector<T> Hdf5File::read(const std::string& name, std::uint64_t first, std::uint64_t count,
                              std::size_t width) const {
  std::vector<T> numbers(count * width);
  if (count == 0) return numbers;
  call(name, [&] {
    const H5::DataSet dataset = open_->file.openDataSet(name);
    extent_of(dataset, name, *this);
    dataset.read(numbers.data(), hdf5_type<T>(), H5::DataSpace(2, Extent{count, width}.data()),
                 rows_of(dataset, first, count, width));
  });
  return numbers;
}

bool Hdf5File::has_attribute(const std::string& name) const {
  return call(name, [&] { return open_->file.attrExists(name); });
}

std::uint64_t Hdf5File::get(const std::string& name) const {
  return call(name, [&] {
    const H5::Attribute attribute = open_->file.openAttribute(name);
    if (attribute.getSpace().getSimpleExtentNpoints() != 1)
      fail("the file is damaged: " + name + " is not one number");
    std::uint64_t value = 0;
    attribute.read(hdf5_type<std::uint64_t>(), &value);
    return value;
  });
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
