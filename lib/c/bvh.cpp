#include "carom/bvh.hpp"

#include <bit>
#include <typeindex>
#include <variant>

#include "boundary.hpp"
#include "geometry/limits.hpp"

using namespace carom::c;

struct carom_bvh {
  carom::Bvh tree;
  /// The type of the view that it was built from.
  std::type_index kind = typeid(void);
  std::variant<carom::Answers<carom::Id>, carom::Answers<carom::NearBall>, carom::Answers<carom::BallHit>>
      latest{};
};

namespace {

static_assert(sizeof(carom_hit) == sizeof(carom::BallHit) && sizeof(carom_near) == sizeof(carom::NearBall));

template <class Item, class Given>
std::span<const Item> array_of(const Given* first, std::size_t count, const char* name) {
  if (count > carom::kMostRows) throw carom::Error(std::string(name) + " has more than 2^32 - 1 rows");
  return {count > 0 ? reinterpret_cast<const Item*>(&required(first, name)) : nullptr, count};
}

std::vector<carom::Sweep> sweeps_of(const carom_path* paths, std::size_t count) {
  const auto vector_of = [](const double* numbers) {
    return carom::Vec3{numbers[0], numbers[1], numbers[2]};
  };
  std::vector<carom::Sweep> sweeps;
  for (const carom_path& path : array_of<carom_path>(paths, count, "paths"))
    sweeps.push_back({{vector_of(path.origin), path.radius},
                      vector_of(path.direction),
                      path.duration,
                      path.skip_leaving != 0});
  return sweeps;
}

template <class View>
void update(carom_bvh* given, const View& shapes) {
  carom_bvh& own = required(given, "tree");
  if (own.kind == typeid(View) && own.tree.size() == shapes.size()) {
    own.tree.refit(shapes);
    return;
  }
  own.tree = carom::Bvh(shapes, own.tree.options());
  own.kind = typeid(View);
}

template <class Ask>
carom_status answer_with(carom_bvh* tree, carom_answers* answers, carom_error* error, const Ask& ask) {
  return guarded(error, [&] {
    required(answers, "answers") = {};
    const auto found = ask(required(tree, "tree").tree);
    tree->latest = found;
    answers->starts = found.starts().data();
    const void* const items = found.items().data();
    if (tree->latest.index() == 0) answers->rows = static_cast<const std::uint64_t*>(items);
    if (tree->latest.index() == 1) answers->nearest = static_cast<const carom_near*>(items);
    if (tree->latest.index() == 2) answers->hits = static_cast<const carom_hit*>(items);
  });
}

}  // namespace

carom_status carom_bvh_create(const carom_options* options, carom_bvh** tree, carom_error* error) {
  return guarded(error, [&] {
    required(tree, "tree") = nullptr;
    const carom::NeighborListOptions given = options_of(options);
    if (given.cutoff != 0 || given.radii != carom::Radii::sum)
      throw carom::Error(
          "cutoff and radii are only for a neighbor list; a tree's queries have radii of their own");
    const carom::SearchOptions& search = given.search;
    *tree = new carom_bvh{
        carom::Bvh({search.strict, search.margin, search.domain, search.threads, search.max_pairs})};
  });
}

void carom_bvh_destroy(carom_bvh* tree) { delete tree; }

carom_status carom_bvh_update_balls(carom_bvh* tree, const carom_balls* balls, carom_error* error) {
  return guarded(error, [&] { update(tree, balls_of(balls, "balls")); });
}

carom_status carom_bvh_update_boxes(carom_bvh* tree, const double* corners, size_t count,
                                    carom_error* error) {
  return guarded(error,
                 [&] { update(tree, carom::BoxView(array_of<carom::Box>(corners, count, "corners"))); });
}

carom_status carom_bvh_update_triangles(carom_bvh* tree, const double* corners, size_t count,
                                        carom_error* error) {
  return guarded(error, [&] { update(tree, array_of<carom::Triangle>(corners, count, "corners")); });
}

carom_status carom_bvh_overlapping_balls(carom_bvh* tree, const carom_balls* balls, carom_answers* answers,
                                         carom_error* error) {
  return answer_with(tree, answers, error, [&](const carom::Bvh& own) {
    const carom::BallView view = balls_of(balls, "balls");
    std::vector<carom::Sphere> queries(view.size());
    for (std::size_t row = 0; row < view.size(); ++row) queries[row] = {view.center(row), view.radius()[row]};
    return own.overlapping(queries);
  });
}

carom_status carom_bvh_overlapping_boxes(carom_bvh* tree, const double* corners, size_t count,
                                         carom_answers* answers, carom_error* error) {
  return answer_with(tree, answers, error, [&](const carom::Bvh& own) {
    return own.overlapping(array_of<carom::Box>(corners, count, "corners"));
  });
}

carom_status carom_bvh_nearest(carom_bvh* tree, const double* points, size_t count, size_t most,
                               int32_t to_centers, double within, carom_answers* answers,
                               carom_error* error) {
  return answer_with(tree, answers, error, [&](const carom::Bvh& own) {
    const carom::DistanceTo to = to_centers != 0 ? carom::DistanceTo::center : carom::DistanceTo::surface;
    return own.nearest(array_of<carom::Vec3>(points, count, "points"), most, to, within);
  });
}

carom_status carom_bvh_all_hits(carom_bvh* tree, const carom_path* paths, size_t count,
                                carom_answers* answers, carom_error* error) {
  return answer_with(tree, answers, error,
                     [&](const carom::Bvh& own) { return own.all_hits(sweeps_of(paths, count)); });
}

carom_status carom_bvh_first_hits(const carom_bvh* tree, const carom_path* paths, size_t count,
                                  carom_hit* hits, carom_error* error) {
  return guarded(error, [&] {
    const auto found = required(tree, "tree").tree.first_hit(sweeps_of(paths, count));
    if (count == 0) return;
    std::ranges::transform(found, &required(hits, "hits"), [](const std::optional<carom::BallHit>& hit) {
      return std::bit_cast<carom_hit>(hit.value_or(carom::BallHit{.id = ~carom::Id{0}, .time = HUGE_VAL}));
    });
  });
}

carom_status carom_bvh_any_hits(const carom_bvh* tree, const carom_path* paths, size_t count,
                                int32_t* are_hit, carom_error* error) {
  return guarded(error, [&] {
    const std::vector<bool> found = required(tree, "tree").tree.any_hit(sweeps_of(paths, count));
    if (count > 0) std::ranges::copy(found, &required(are_hit, "are_hit"));
  });
}
