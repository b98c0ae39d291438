#pragma once

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <new>
#include <string>

#include "carom/carom.h"
#include "carom/error.hpp"
#include "carom/neighbor_list.hpp"
#include "parallel/float_mode.hpp"

// From C's arguments to those of C++, and from exceptions to statuses.
namespace carom::c {

/// The size of carom_options in the first release.
inline constexpr std::uint64_t kLeastOptionBytes = 96;

template <class Work>
carom_status guarded(carom_error* error, const Work& work) noexcept {
  const auto report = [=](carom_status status, const char* message) {
    if (error != nullptr) std::snprintf(error->message, sizeof error->message, "%s", message);
    return status;
  };
  try {
    const parallel::StandardFloatMode mode;
    work();
    return report(CAROM_OK, "");
  } catch (const Error& refusal) {
    return report(CAROM_REFUSED, refusal.what());
  } catch (const std::bad_alloc&) {
    return report(CAROM_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& failure) {
    return report(CAROM_FAILED, failure.what());
  } catch (...) {
    return report(CAROM_FAILED, "an unknown failure");
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error(std::string(name) + " is NULL");
  return *pointer;
}

inline NeighborListOptions options_of(const carom_options* given) {
  if (given == nullptr) return {};
  if (given->size < kLeastOptionBytes || given->size > 4096)
    throw Error("the options' size must be sizeof(carom_options)");
  const auto* bytes = reinterpret_cast<const char*>(given);
  const std::size_t known_bytes = std::min<std::size_t>(given->size, sizeof(carom_options));
  if (std::any_of(bytes + known_bytes, bytes + given->size, [](char byte) { return byte != 0; }))
    throw Error("an option is set that needs a later carom");
  carom_options known{};
  std::memcpy(&known, given, known_bytes);
  if (known.method < CAROM_HASH || known.method > CAROM_BRUTE) throw Error("method is no carom_method");
  if (known.radii < CAROM_SUM || known.radii > CAROM_LARGER) throw Error("radii is no carom_radii");
  return {
      .skin = known.skin,
      .full = known.full != 0,
      .search =
          {.method = static_cast<Method>(known.method),
           .strict = known.strict != 0,
           .margin = known.margin,
           .domain = {{known.period[0], known.period[1], known.period[2]}, {}, known.xy, known.xz, known.yz},
           .threads = known.threads,
           .max_pairs = known.max_pairs > 0 ? known.max_pairs : SearchOptions().max_pairs},
      .cutoff = known.cutoff,
      .radii = static_cast<Radii>(known.radii),
      .shifts = known.shifts != 0,
      .offsets = known.offsets != 0,
      .distances = known.distances != 0};
}

inline BallView balls_of(const carom_balls* given, const char* name) {
  const carom_balls& balls = required(given, name);
  const auto column_of = [&](const carom_column& column) -> Column {
    static constexpr double kZero = 0;
    if (column.first == nullptr) return {&kZero, balls.count, 0};
    if (column.is_float != 0) return {static_cast<const float*>(column.first), balls.count, column.stride};
    return {static_cast<const double*>(column.first), balls.count, column.stride};
  };
  return {column_of(balls.x), column_of(balls.y), column_of(balls.z), column_of(balls.radius)};
}

}  // namespace carom::c
