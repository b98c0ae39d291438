#include "carom/carom.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <new>
#include <string>

#include "carom/detector.hpp"
#include "carom/error.hpp"
#include "carom/neighbor_list.hpp"
#include "parallel/float_mode.hpp"

struct carom_detector {
  carom::Detector detector;
};

struct carom_neighbor_list {
  carom::NeighborListOptions options;
  carom::NeighborList list{options};
};

namespace {

static_assert(sizeof(carom_pair) == sizeof(carom::Pair));

/// The size of carom_options in the first release.
constexpr std::uint64_t kLeastOptionBytes = 96;

template <class Work>
carom_status guarded(carom_error* error, const Work& work) noexcept {
  const auto report = [=](carom_status status, const char* message) {
    if (error != nullptr) std::snprintf(error->message, sizeof error->message, "%s", message);
    return status;
  };
  try {
    const carom::parallel::StandardFloatMode mode;
    work();
    return report(CAROM_OK, "");
  } catch (const carom::Error& refusal) {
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
  if (pointer == nullptr) throw carom::Error(std::string(name) + " is NULL");
  return *pointer;
}

carom::NeighborListOptions options_of(const carom_options* given) {
  if (given == nullptr) return {};
  if (given->size < kLeastOptionBytes || given->size > 4096)
    throw carom::Error("the options' size must be sizeof(carom_options)");
  const auto* bytes = reinterpret_cast<const char*>(given);
  const std::size_t known_bytes = std::min<std::size_t>(given->size, sizeof(carom_options));
  if (std::any_of(bytes + known_bytes, bytes + given->size, [](char byte) { return byte != 0; }))
    throw carom::Error("an option is set that needs a later carom");
  carom_options known{};
  std::memcpy(&known, given, known_bytes);
  if (known.method < CAROM_HASH || known.method > CAROM_BRUTE)
    throw carom::Error("method is no carom_method");
  if (known.radii < CAROM_SUM || known.radii > CAROM_LARGER) throw carom::Error("radii is no carom_radii");
  return {
      .skin = known.skin,
      .full = known.full != 0,
      .search =
          {.method = static_cast<carom::Method>(known.method),
           .strict = known.strict != 0,
           .margin = known.margin,
           .domain = {{known.period[0], known.period[1], known.period[2]}, {}, known.xy, known.xz, known.yz},
           .threads = known.threads,
           .max_pairs = known.max_pairs > 0 ? known.max_pairs : carom::SearchOptions().max_pairs},
      .cutoff = known.cutoff,
      .radii = static_cast<carom::Radii>(known.radii),
      .shifts = known.shifts != 0,
      .offsets = known.offsets != 0,
      .distances = known.distances != 0};
}

carom::BallView view_of(const carom_balls* given, const char* name) {
  const carom_balls& balls = required(given, name);
  const auto column_of = [&](const carom_column& column) -> carom::Column {
    static constexpr double kZero = 0;
    if (column.first == nullptr) return {&kZero, balls.count, 0};
    if (column.is_float != 0) return {static_cast<const float*>(column.first), balls.count, column.stride};
    return {static_cast<const double*>(column.first), balls.count, column.stride};
  };
  return {column_of(balls.x), column_of(balls.y), column_of(balls.z), column_of(balls.radius)};
}

template <class Search>
carom_status list_with(carom_detector* detector, const carom_pair** pairs, uint64_t* count,
                       carom_error* error, const Search& search) {
  return guarded(error, [&] {
    required(count, "count") = 0;
    required(pairs, "pairs") = nullptr;
    const std::span<const carom::Pair> found = search(required(detector, "detector").detector);
    *pairs = reinterpret_cast<const carom_pair*>(found.data());
    *count = found.size();
  });
}

template <class Search>
carom_status count_with(carom_detector* detector, uint64_t* count, carom_error* error, const Search& search) {
  return guarded(error, [&] {
    required(count, "count") = 0;
    *count = search(required(detector, "detector").detector);
  });
}

template <class Update>
carom_status update_with(carom_neighbor_list* list, carom_neighbors* neighbors, carom_error* error,
                         const Update& update) {
  return guarded(error, [&] {
    required(neighbors, "neighbors") = {};
    const bool rebuilt = update(required(list, "list").list);
    *neighbors = {list->list.starts().data(), list->list.rows().data(), rebuilt ? 1 : 0};
  });
}

}  // namespace

carom_status carom_detector_create(const carom_options* options, carom_detector** detector,
                                   carom_error* error) {
  return guarded(error, [&] {
    required(detector, "detector") = nullptr;
    const carom::NeighborListOptions given = options_of(options);
    if (given.cutoff != 0 || given.radii != carom::Radii::sum)
      throw carom::Error("cutoff and radii are only for a neighbor list; a detector of points takes margin");
    *detector = new carom_detector{carom::Detector(given.search)};
  });
}

void carom_detector_destroy(carom_detector* detector) { delete detector; }

carom_status carom_detector_pairs(carom_detector* detector, const carom_balls* balls,
                                  const carom_pair** pairs, uint64_t* count, carom_error* error) {
  return list_with(detector, pairs, count, error,
                   [&](carom::Detector& search) { return search.pairs(view_of(balls, "balls")); });
}

carom_status carom_detector_pairs_between(carom_detector* detector, const carom_balls* first,
                                          const carom_balls* second, const carom_pair** pairs,
                                          uint64_t* count, carom_error* error) {
  return list_with(detector, pairs, count, error, [&](carom::Detector& search) {
    return search.pairs_between(view_of(first, "first"), view_of(second, "second"));
  });
}

carom_status carom_detector_count(carom_detector* detector, const carom_balls* balls, uint64_t* count,
                                  carom_error* error) {
  return count_with(detector, count, error,
                    [&](carom::Detector& search) { return search.count(view_of(balls, "balls")); });
}

carom_status carom_detector_count_between(carom_detector* detector, const carom_balls* first,
                                          const carom_balls* second, uint64_t* count, carom_error* error) {
  return count_with(detector, count, error, [&](carom::Detector& search) {
    return search.count_between(view_of(first, "first"), view_of(second, "second"));
  });
}

carom_status carom_neighbor_list_create(const carom_options* options, carom_neighbor_list** list,
                                        carom_error* error) {
  return guarded(error, [&] {
    required(list, "list") = nullptr;
    *list = new carom_neighbor_list{options_of(options)};
  });
}

void carom_neighbor_list_destroy(carom_neighbor_list* list) { delete list; }

carom_status carom_neighbor_list_update(carom_neighbor_list* list, const carom_balls* balls,
                                        carom_neighbors* neighbors, carom_error* error) {
  return update_with(list, neighbors, error,
                     [&](carom::NeighborList& own) { return own.update(view_of(balls, "balls")); });
}

carom_status carom_neighbor_list_update_between(carom_neighbor_list* list, const carom_balls* first,
                                                const carom_balls* second, carom_neighbors* neighbors,
                                                carom_error* error) {
  return update_with(list, neighbors, error, [&](carom::NeighborList& own) {
    return own.update_between(view_of(first, "first"), view_of(second, "second"));
  });
}

carom_status carom_neighbor_list_set_cell(carom_neighbor_list* list, const double* edges,
                                          carom_error* error) {
  return guarded(error, [&] {
    const auto edge = [first = &required(edges, "edges")](std::size_t k) {
      return carom::Vec3{first[3 * k], first[3 * k + 1], first[3 * k + 2]};
    };
    required(list, "list").list.set_cell({edge(0), edge(1), edge(2)});
  });
}

carom_status carom_neighbor_list_entries(const carom_neighbor_list* list, carom_entries* entries,
                                         carom_error* error) {
  return guarded(error, [&] {
    required(entries, "entries") = {};
    const auto& [options, own] = required(list, "list");
    if (options.shifts) entries->shifts = reinterpret_cast<const std::int32_t*>(own.shifts().data());
    if (options.offsets) entries->offsets = reinterpret_cast<const double*>(own.offsets().data());
    if (options.distances) entries->distances = own.distances().data();
  });
}
