#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace carom::parallel {

struct ReleaseBytes {
  std::size_t size = 0;
  std::size_t alignment = 0;
  void operator()(std::byte* bytes) const;
};
using Bytes = std::unique_ptr<std::byte, ReleaseBytes>;

inline constexpr std::size_t kPageBytes = 4096;

/// Uninitialized memory, aligned for vectors. Large blocks ask for huge pages, since first-touch page faults
/// can cost more than a whole search.
Bytes allocate_bytes(std::size_t size, std::size_t least_alignment = 64);

/// Hands what has been freed back to the system. The C library would keep blocks of up to 32 MiB, and use
/// them only for others that are no larger.
void return_free_memory();

/// An array that is never initialized and never shrinks, so that a warm object neither allocates nor clears.
/// A whole vector may be read or written from any element, even the one past the last.
template <class T>
  requires std::is_trivially_copyable_v<T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  ~Buffer() = default;

  /// Leaves `other` empty.
  Buffer& operator=(Buffer&& other) noexcept {
    bytes_ = std::move(other.bytes_);
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, 0);
    return *this;
  }

  /// Sets the size. The contents are then unspecified.
  void reset(std::size_t size) {
    size_ = 0;
    resize(size);
  }

  /// Sets the size, and keeps the elements that there were.
  void resize(std::size_t size) {
    if (size > capacity_ || !bytes_) reallocate(std::max(size + size / 8, size_ + size_ / 2));
    size_ = size;
  }

  /// After this, growing up to `capacity` cannot fail.
  void reserve(std::size_t capacity) {
    const std::size_t size = size_;
    resize(std::max(size, capacity));
    size_ = size;
  }

  /// Gives the memory back.
  void release() { *this = Buffer(); }

  void assign(std::size_t size, const T& value) {
    reset(size);
    std::fill_n(data(), size, value);
  }

  void push_back(const T& value) {
    resize(size_ + 1);
    data()[size_ - 1] = value;
  }

  void clear() { size_ = 0; }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  T* data() { return reinterpret_cast<T*>(bytes_.get()); }
  const T* data() const { return reinterpret_cast<const T*>(bytes_.get()); }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }

 private:
  static constexpr std::size_t kMostLanes = 16;

  void reallocate(std::size_t capacity) {
    Bytes larger = allocate_bytes((capacity + kMostLanes) * sizeof(T));
    if (size_ > 0) std::memcpy(larger.get(), bytes_.get(), size_ * sizeof(T));
    bytes_ = std::move(larger);
    capacity_ = capacity;
  }

  Bytes bytes_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace carom::parallel
