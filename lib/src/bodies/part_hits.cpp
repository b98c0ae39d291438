#include "bodies/part_hits.hpp"

#include <tuple>
#include <utility>

#include "octree/walk.hpp"
#include "query/kinds.hpp"

namespace carom::bodies {

template <class Query>
void offer(const BodySet& set, octree::Item row, Query& query) {
  if (query.reaches(set.hulls()[row])) query.offer(set[row]);
}

namespace {

bool earlier(const PartHit& a, const PartHit& b) {
  return std::tie(a.time, a.id, a.part) < std::tie(b.time, b.id, b.part);
}

/// Calls `receive(hit)` for the parts that are hit, of those whose bounds `query` reaches.
template <class Query, class Receive>
void for_each_hit(const Query& query, const Sweep& sweep, const Body& body, const Receive& receive) {
  for (std::size_t part = 0; part < body.parts.size(); ++part) {
    if (!query.reaches(body.placement.part_bounds[part])) continue;
    if (const auto hit = hit_part(sweep, body, part)) receive(*hit);
  }
}

struct FirstPartQuery {
  Sweep sweep;
  parallel::FunctionRef<bool(Id)> accept;
  Flight flight{sweep};
  std::optional<PartHit> first{};

  std::optional<double> least_score(const Box& bounds) const { return flight.earliest(bounds); }
  double worst_score() const { return first ? first->time : HUGE_VAL; }
  bool reaches(const Box& bounds) const {
    const auto time = least_score(bounds);
    return time && *time <= worst_score();
  }
  void offer(const Body& body) {
    if (!accept(body.id)) return;
    for_each_hit(*this, sweep, body, [&](const PartHit& hit) {
      if (!first || earlier(hit, *first)) first = hit;
    });
  }
};

struct AllPartsQuery {
  Sweep sweep;
  Flight flight{sweep};
  std::vector<PartHit> found{};

  bool reaches(const Box& bounds) const { return flight.earliest(bounds).has_value(); }
  void offer(const Body& body) {
    for_each_hit(*this, sweep, body, [&](const PartHit& hit) { found.push_back(hit); });
  }
};

}  // namespace

std::optional<PartHit> first_part_hit(const BodySet& set, const Sweep& sweep,
                                      parallel::FunctionRef<bool(Id)> accept) {
  FirstPartQuery query{sweep, accept};
  octree::walk_best_first(set, query);
  return query.first;
}

std::vector<PartHit> all_part_hits(const BodySet& set, const Sweep& sweep) {
  AllPartsQuery query{sweep};
  octree::walk_all(set, query);
  query::sort_once_each(query.found, earlier);
  return std::move(query.found);
}

}  // namespace carom::bodies
