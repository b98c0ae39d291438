#include "workload.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "carom/io/scene.hpp"
#include "carom/world.hpp"
#include "geometry/periodic_cell.hpp"
#include "parallel/stopwatch.hpp"
#include "timed_search.hpp"

namespace carom::command {
namespace {

constexpr int kScaleRuns = 3;
constexpr std::uint64_t kUsualScaleSteps = 200;

/// Copies of the balls in a row along `axis`. A periodic cell grows to hold them; in open space they stand
/// apart.
Balls side_by_side(const Balls& balls, int copies, std::size_t axis, Domain& domain) {
  const std::array axes{&Balls::x, &Balls::y, &Balls::z};
  if (copies == 1 || balls.size() == 0) return balls;
  const PeriodicCell cell(domain);
  Vec3 step = cell.edge(axis);
  if (!cell.repeats(axis)) {
    const Box centers = bounding_box(balls.x, balls.y, balls.z);
    const Vec3 along = cell.frame().axes[axis];
    double width = 0;
    for (std::size_t k = 0; k < 3; ++k) width += std::abs(along[k]) * (centers.max[k] - centers.min[k]);
    step = (1.25 * width + 4 * std::ranges::max(balls.radius)) * along;
  }
  domain.period[axis] *= copies;
  if (axis == 1) domain.xy *= copies;
  if (axis == 2) std::tie(domain.xz, domain.yz) = std::pair(copies * domain.xz, copies * domain.yz);

  Balls row;
  const auto append = [&](auto... columns) {
    ((row.*columns).insert((row.*columns).end(), (balls.*columns).begin(), (balls.*columns).end()), ...);
  };
  for (int copy = 0; copy < copies; ++copy) {
    for (std::size_t k = 0; k < 3; ++k) {
      for (const double coordinate : balls.*axes[k]) (row.*axes[k]).push_back(coordinate + copy * step[k]);
    }
    append(&Balls::radius, &Balls::vx, &Balls::vy, &Balls::vz, &Balls::wx, &Balls::wy, &Balls::wz,
           &Balls::mass, &Balls::type, &Balls::frozen);
  }
  return row;
}

class SearchWorkload final : public Workload {
 public:
  explicit SearchWorkload(const ScaleArguments& arguments) : input_(arguments) {}

  bool can_grow() const override { return input_.balls() != nullptr; }

  Measurement measure(int threads, int copies) const override {
    const SearchInput grown = copies == 1 ? SearchInput() : grow(copies);
    const SearchInput& input = copies == 1 ? input_ : grown;
    SearchOptions options = input.options();
    options.threads = threads;
    Detector detector(options);
    TimedSearch search(detector, input);
    for (int run = 0; run <= kScaleRuns; ++run) search.list();
    const SearchStats& stats = search.best_stats();
    return {input.size(),
            search.best_seconds(),
            {{"bin", stats.bin_seconds}, {"test", stats.test_seconds}, {"reduce", stats.reduce_seconds}},
            digest(search.pairs())};
  }

  std::function<void()> repeatable() const override {
    SearchOptions options = input_.options();
    options.threads = 0;
    return [this, detector = std::make_shared<Detector>(options)] { TimedSearch(*detector, input_).list(); };
  }

 private:
  SearchInput grow(int copies) const {
    SearchOptions options = input_.options();
    Balls balls = side_by_side(*input_.balls(), copies, 0, options.domain);
    return {std::move(balls), options};
  }

  SearchInput input_;
};

class SceneWorkload final : public Workload {
 public:
  explicit SceneWorkload(const ScaleArguments& arguments)
      : scene_(io::read_scene(arguments.file)),
        steps_(arguments.steps.value_or(
            std::min(kUsualScaleSteps, scene_.last_step.value_or(kUsualScaleSteps)))) {
    if (!scene_.fills.empty()) scene_.balls = io::make_world(scene_).balls();
  }

  bool can_grow() const override { return free_axis().has_value(); }

  Measurement measure(int threads, int copies) const override {
    WorldOptions options = scene_.options;
    options.threads = threads;
    const Balls balls = side_by_side(scene_.balls, copies, free_axis().value_or(0), options.domain);
    Measurement best{balls.size(), std::numeric_limits<double>::infinity(), {}, 0};
    for (int run = 0; run < kScaleRuns; ++run) {
      World world(options);
      world.add(balls);
      const parallel::Stopwatch watch;
      world.step(steps_);
      const double seconds = watch.seconds();
      if (seconds >= best.seconds) continue;
      const WorldStats& stats = world.stats();
      best = {balls.size(),
              seconds,
              {{"integrate", stats.integrate_seconds},
               {"search", stats.search_seconds},
               {"contact", stats.contact_seconds}},
              world.digest()};
    }
    return best;
  }

  std::function<void()> repeatable() const override {
    const auto world = std::make_shared<World>(scene_.options);
    world->add(scene_.balls);
    return [world, steps = steps_] { world->step(steps); };
  }

 private:
  /// One along which the scene is the same everywhere.
  std::optional<std::size_t> free_axis() const {
    if (!scene_.options.pours.empty() || !scene_.options.outlets.empty()) return std::nullopt;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Vec3 along = PeriodicCell(scene_.options.domain).frame().axes[axis];
      const auto lies_along = [=](const Wall& wall) {
        const auto* plane = std::get_if<Plane>(&wall.shape);
        return plane != nullptr && dot(plane->normal, along) == 0 && wall.spin == Vec3{};
      };
      if (std::ranges::all_of(scene_.options.walls, lies_along)) return axis;
    }
    return std::nullopt;
  }

  io::Scene scene_;
  std::uint64_t steps_;
};

}  // namespace

std::unique_ptr<Workload> load_workload(const ScaleArguments& arguments) {
  if (!is_scene(arguments.file)) {
    if (arguments.steps) throw Error("--steps needs a scene, whose name ends in .toml");
    return std::make_unique<SearchWorkload>(arguments);
  }
  const SearchOptions& search = arguments.search;
  const io::ReadOptions& read = arguments.read;
  if (read.radius || read.frame || !read.columns.empty() || !read.format.empty() || !read.decimal.empty() ||
      arguments.periods || arguments.periodic_axes || search.strict || search.margin != 0) {
    throw Error(
        "--radius, --columns, --format, --frame, --decimal, --periodic, --strict and --margin do not apply "
        "to a scene");
  }
  return std::make_unique<SceneWorkload>(arguments);
}

}  // namespace carom::command
