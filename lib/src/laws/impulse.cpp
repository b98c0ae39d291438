#include <algorithm>
#include <atomic>
#include <vector>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "laws/collision.hpp"
#include "laws/contact_law.hpp"
#include "laws/impulse_schedule.hpp"
#include "options/declared.hpp"

namespace carom::laws {
namespace {

using dynamics::History;
using dynamics::WallContact;

/// An impulse travels a few balls in each sweep.
constexpr int kSweeps = 8;
/// Even so, sweeps alone cannot carry a pile's weight down to the floor. An inelastic contact therefore
/// begins a step with the push that it last gave. That may grow in one step only by what would stop this many
/// steps of free fall, so that an impact is not taken for weight.
constexpr double kSupportGrowth = 4;
/// Inelastic balls are pushed apart by this share of their overlap in each step, without gaining speed.
constexpr double kShareOfOverlap = 0.2;
/// That leaves this share of their radii, so that a resting contact lasts.
constexpr double kOverlapLeft = 0.005;

double per_mass_of(const Motion& motion) { return motion.frozen != 0 ? 0 : 1 / motion.mass; }

class ImpulseLaw final : public CollisionLaw {
 public:
  ImpulseLaw(const Impulse& law, const WorldOptions& options, const Materials& materials)
      : given_{law.restitution, law.friction},
        materials_(materials),
        dt_(options.dt),
        support_speed_(kSupportGrowth * options.dt * length(options.gravity)) {}

  std::vector<HistoryField> history_fields() const override { return {kForce, {"support", 1}}; }
  bool remembers() const override { return support_speed_ > 0 && !is_elastic(); }

  void check_ball(std::size_t row, double radius, double mass) const override {
    // Without friction nothing spins, so a point with a mass will do.
    const bool never_spins = materials_.empty() && given_.friction == 0;
    if (!never_spins || !std::isnormal(mass * mass)) check_inertia(row, radius, mass);
  }

  void forget_plans() override { is_planned_ = false; }

  void collide(const Collisions& step) override {
    plan(step);
    const auto entries = schedule_.entries();
    parallel::Buffer<Motion>& motion = step.balls.motion;
    if (remembers()) {
      schedule_.sweep(step, [&](std::size_t k) {
        const auto [a, b, patch, contact] = entries[k];
        collisions_[k].begin_with(step.patches[patch].history(contact)[kSupport], motion[a], motion[b]);
      });
    }
    std::atomic<bool> changed = true;
    for (int sweep = 0; sweep < kSweeps && step.ranks.total(changed.exchange(false) ? 1 : 0) > 0; ++sweep) {
      schedule_.sweep(step, [&](std::size_t k) {
        const bool resolved = collisions_[k].resolve(motion[entries[k].a], motion[entries[k].b]);
        if (resolved && !changed.load(std::memory_order_relaxed))
          changed.store(true, std::memory_order_relaxed);
      });
    }
    for_each_entry(step.team, [&](std::size_t k) {
      record(collisions_[k], step.patches[entries[k].patch], entries[k].contact);
    });
  }

  /// Each contact sees how far earlier ones have already moved its balls along its normal.
  void push_apart(const Collisions& step) override {
    if (is_elastic()) return;
    if (!is_planned_) plan(step);
    const auto entries = schedule_.entries();
    parallel::Buffer<Sphere>& sphere = step.balls.sphere;
    schedule_.sweep(step, [&](std::size_t k) {
      const Collision& collision = collisions_[k];
      const Slot a = entries[k].a;
      const Slot b = entries[k].b;
      const double depth = depths_[k] - (height(step.balls, k) - heights_[k]);
      const double excess = depth - kOverlapLeft * (collision.radius_a + collision.radius_b);
      if (collision.surface.restitution == 1 || excess <= 0) return;
      const Vec3 push = (kShareOfOverlap * excess / collision.mobility()) * collision.normal;
      if (collision.per_mass_a > 0) sphere[a].center += collision.per_mass_a * push;
      if (collision.per_mass_b > 0) sphere[b].center -= collision.per_mass_b * push;
    });
  }

 private:
  /// Its place in the history.
  static constexpr std::size_t kSupport = kForce.width;

  bool is_elastic() const { return materials_.empty() && given_.restitution == 1; }

  void record(const Collision& collision, Patch& patch, std::size_t contact) const {
    const double most =
        collision.surface.restitution < 1 ? collision.support + support_speed_ / collision.mobility() : 0;
    const Vec3 force = collision.impulse / dt_;
    const History history = patch.history(contact);
    history.set_vector(0, force);
    history[kSupport] = std::clamp(dot(collision.impulse, collision.normal), 0.0, most);
    if (!patch.is_wall(contact)) return;
    WallContact& wall = patch.wall_contact(contact);
    wall.load = {force, collision.radius_a * cross(force, wall.normal)};
  }

  template <class Visit>
  void for_each_entry(const parallel::Team& team, const Visit& visit) const {
    team.for_each_block(schedule_.entries().size(), kBallGrain,
                        [&](std::size_t begin, std::size_t end, std::size_t) {
                          for (std::size_t k = begin; k < end; ++k) visit(k);
                        });
  }

  Surface surface(std::size_t material_a, std::size_t material_b) const {
    if (materials_.empty()) return given_;
    const Mixture mixture = materials_.mix(material_a, material_b);
    return {mixture.restitution, mixture.friction};
  }

  /// How far ball a is from ball b, or from the origin, along their normal.
  double height(const BallStore& balls, std::size_t k) const {
    const ImpulseSchedule::Entry& entry = schedule_.entries()[k];
    const Vec3 center = balls.sphere[entry.a].center;
    return dot(entry.a == entry.b ? center : center - balls.sphere[entry.b].center, collisions_[k].normal);
  }

  void plan(const Collisions& step) {
    is_planned_ = false;
    schedule_.plan(step);
    const BallStore& balls = step.balls;
    const std::size_t count = schedule_.entries().size();
    collisions_.reset(count);
    depths_.reset(count);
    heights_.reset(count);
    for_each_entry(step.team, [&](std::size_t k) {
      const auto [a, b, patch, contact] = schedule_.entries()[k];
      const dynamics::Overlap overlap = step.contacts().overlap_of(step.patches[patch], contact);
      const WallContact* wall = a == b ? &step.patches[patch].wall_contact(contact) : nullptr;
      const std::size_t other = a == b ? materials_.of_wall(wall->wall) : balls.motion[b].material;
      collisions_[k] = {-overlap.normal,
                        surface(balls.motion[a].material, other),
                        per_mass_of(balls.motion[a]),
                        a == b ? 0 : per_mass_of(balls.motion[b]),
                        balls.sphere[a].radius,
                        a == b ? 0 : balls.sphere[b].radius,
                        a == b ? 1 : 1 - overlap.depth / (balls.sphere[a].radius + balls.sphere[b].radius),
                        a == b ? std::optional(wall->velocity) : std::nullopt};
      depths_[k] = overlap.depth;
      heights_[k] = height(balls, k);
    });
    is_planned_ = true;
  }

  Surface given_;
  const Materials& materials_;
  double dt_;
  double support_speed_;
  bool is_planned_ = false;
  ImpulseSchedule schedule_;
  /// By place in the schedule. Depths and heights are those at which the contacts were found.
  parallel::Buffer<Collision> collisions_;
  parallel::Buffer<double> depths_, heights_;
};

}  // namespace

std::unique_ptr<ContactLaw> make_law(const Impulse& law, const WorldOptions& options,
                                     const Materials& materials) {
  options::check_numbers(law, "");
  if (!materials.empty() && (law.restitution != 1 || law.friction != 0)) {
    throw Error("restitution or friction is given, and so are materials; give one or the other");
  }
  for (std::size_t number = 0; number < materials.size(); ++number) {
    if (materials[number].rolling_friction > 0)
      throw Error(name_of(materials[number]) + "rolling_friction needs the hooke or hertz law");
  }
  return std::make_unique<ImpulseLaw>(law, options, materials);
}

}  // namespace carom::laws
