#include "carom/carom.h"

#include "boundary.hpp"
#include "carom/detector.hpp"

using namespace carom::c;

struct carom_detector {
  carom::Detector detector;
};

struct carom_neighbor_list {
  carom::NeighborListOptions options;
  carom::NeighborList list{options};
};

namespace {

static_assert(sizeof(carom_pair) == sizeof(carom::Pair));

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
                   [&](carom::Detector& search) { return search.pairs(balls_of(balls, "balls")); });
}

carom_status carom_detector_pairs_between(carom_detector* detector, const carom_balls* first,
                                          const carom_balls* second, const carom_pair** pairs,
                                          uint64_t* count, carom_error* error) {
  return list_with(detector, pairs, count, error, [&](carom::Detector& search) {
    return search.pairs_between(balls_of(first, "first"), balls_of(second, "second"));
  });
}

carom_status carom_detector_count(carom_detector* detector, const carom_balls* balls, uint64_t* count,
                                  carom_error* error) {
  return count_with(detector, count, error,
                    [&](carom::Detector& search) { return search.count(balls_of(balls, "balls")); });
}

carom_status carom_detector_count_between(carom_detector* detector, const carom_balls* first,
                                          const carom_balls* second, uint64_t* count, carom_error* error) {
  return count_with(detector, count, error, [&](carom::Detector& search) {
    return search.count_between(balls_of(first, "first"), balls_of(second, "second"));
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
                     [&](carom::NeighborList& own) { return own.update(balls_of(balls, "balls")); });
}

carom_status carom_neighbor_list_update_between(carom_neighbor_list* list, const carom_balls* first,
                                                const carom_balls* second, carom_neighbors* neighbors,
                                                carom_error* error) {
  return update_with(list, neighbors, error, [&](carom::NeighborList& own) {
    return own.update_between(balls_of(first, "first"), balls_of(second, "second"));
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
