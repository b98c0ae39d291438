#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "carom/error.hpp"
#include "dynamics/contact_law.hpp"
#include "dynamics/granular_forces.hpp"
#include "geometry/limits.hpp"

namespace carom::dynamics {
namespace {

/// One patch's contacts of one kind, with balls or with walls, from step to step.
template <class Contact>
class Springs {
 public:
  /// Starts a list of `count` contacts. `ranks` ascend, and name the contacts for as long as the patch lasts.
  template <class ContactAt, class RankAt>
  void update(const GranularStep& step, const ContactArchive* archive, std::size_t count,
              const ContactAt& contact_at, const RankAt& rank_at) {
    std::swap(ranks_, old_ranks_);
    std::swap(columns_.sliding_spring, old_sliding_);
    std::swap(columns_.rolling_spring, old_rolling_);
    list_.reset(count);
    ranks_.reset(count);
    if (count == 0) return;
    for (std::size_t k = 0; k < count; ++k) {
      list_[k] = contact_at(k);
      ranks_[k] = rank_at(k);
    }
    std::fill_n(list_.end(), ContactVectors::kGroup, list_[0]);
    for (ContactVectors* column :
         {&columns_.force, &columns_.torque_a, &columns_.torque_b, &columns_.sliding_spring})
      column->reset(count);
    if (step.model.rolling) columns_.rolling_spring.reset(count);
    for (std::size_t k = count; k % ContactVectors::kGroup != 0; ++k) set_springs(step, k, {}, {});

    archive != nullptr ? recall_springs(step, *archive) : carry_springs(step);
    find_forces(step, std::span<const Contact>(list_), columns_);
    if (archive != nullptr && !step.stepped) recall_forces(step, *archive);
  }

  std::span<const Contact> list() const { return list_; }
  const GranularContacts& columns() const { return columns_; }

  ContactState state(std::size_t k, bool rolling) const {
    return {{},
            columns_.force[k],
            columns_.torque_a[k],
            columns_.torque_b[k],
            columns_.sliding_spring[k],
            rolling ? columns_.rolling_spring[k] : Vec3{}};
  }

 private:
  void set_springs(const GranularStep& step, std::size_t k, Vec3 sliding, Vec3 rolling) {
    columns_.sliding_spring.set(k, sliding);
    if (step.model.rolling) columns_.rolling_spring.set(k, rolling);
  }

  /// A merge of this step's contacts with the last step's. A new contact has slack springs.
  void carry_springs(const GranularStep& step) {
    old_ranks_.push_back(~std::uint64_t{0});
    std::size_t old = 0;
    for (std::size_t k = 0; k < ranks_.size(); ++k) {
      while (old_ranks_[old] < ranks_[k]) ++old;
      if (old_ranks_[old] == ranks_[k]) {
        set_springs(step, k, old_sliding_[old], step.model.rolling ? old_rolling_[old] : Vec3{});
        ++old;
      } else {
        set_springs(step, k, {}, {});
      }
    }
  }

  void recall_springs(const GranularStep& step, const ContactArchive& archive) {
    for (std::size_t k = 0; k < list_.size(); ++k) {
      const ContactState* known = archive.find(key_of(list_[k], step.balls));
      known != nullptr ? set_springs(step, k, known->sliding_spring, known->rolling_spring)
                       : set_springs(step, k, {}, {});
    }
  }

  /// A step's forces came from velocities that the closing kick has changed since, and cannot be found again.
  void recall_forces(const GranularStep& step, const ContactArchive& archive) {
    for (std::size_t k = 0; k < list_.size(); ++k) {
      const ContactState* known = archive.find(key_of(list_[k], step.balls));
      if (known == nullptr) continue;
      columns_.force.set(k, known->force);
      columns_.torque_a.set(k, known->torque_a);
      columns_.torque_b.set(k, known->torque_b);
    }
  }

  parallel::Buffer<Contact> list_;
  parallel::Buffer<std::uint64_t> ranks_, old_ranks_;
  GranularContacts columns_;
  ContactVectors old_sliding_, old_rolling_;
};

class GranularLaw final : public ContactLaw {
 public:
  GranularLaw(GranularModel model, const Materials& materials, double dt)
      : model_(std::move(model)), materials_(materials), dt_(dt) {}

  bool gives_loads() const override { return true; }
  const Load* loads() const override { return loads_.data(); }

  void check_ball(std::size_t row, double radius, double mass) const override {
    if (std::isnormal(half_step_per_inertia(radius, mass)) && std::isnormal(mass * mass)) return;
    throw Error("ball " + std::to_string(row) + ": a grain of radius " + to_text(radius) + " and mass " +
                to_text(mass) + " has no usable moment of inertia");
  }

  void prepare(const Touching& touching, const parallel::Team& team) override {
    const BallStore& balls = touching.balls;
    springs_.resize(touching.patches.size());
    loads_.reset(balls.size());
    team.for_each_block(balls.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
      for (std::size_t slot = begin; slot < end; ++slot) {
        const double mass = balls.motion[slot].mass;
        loads_[slot] = {{}, 0.5 * dt_ / mass, {}, half_step_per_inertia(balls.sphere[slot].radius, mass)};
      }
    });
  }

  void meet(const Touching& touching, std::size_t index, Occasion occasion) override {
    const Patch& patch = touching.patches[index];
    const GranularStep step{model_, materials_,       touching.balls, touching.lattice,
                            dt_,    occasion.stepped, blow_up_};
    PatchSprings& springs = springs_[index];
    springs.pairs.update(
        step, occasion.archive, patch.live.size(), [&](std::size_t k) { return patch.pair(k); },
        [&](std::size_t k) { return patch.live[k]; });
    const WallContact* walls = patch.wall_contacts.data();
    springs.walls.update(
        step, occasion.archive, patch.wall_contacts.size(), [=](std::size_t k) { return walls[k]; },
        [=](std::size_t k) { return std::uint64_t{walls[k].slot} << 32 | walls[k].wall; });
    sum_loads(patch, springs);
  }

  ContactState state_of(const Touching& touching, std::size_t index, std::size_t contact) const override {
    const Patch& patch = touching.patches[index];
    return patch.is_wall(contact) ? springs_[index].walls.state(contact - patch.live.size(), model_.rolling)
                                  : springs_[index].pairs.state(contact, model_.rolling);
  }

  std::optional<ContactKey> take_blow_up() override { return blow_up_.take(); }

 private:
  struct PatchSprings {
    Springs<Pair> pairs;
    Springs<WallContact> walls;
  };

  /// A solid sphere's moment of inertia is 2/5 m r^2.
  double half_step_per_inertia(double radius, double mass) const {
    return 0.5 * dt_ / (0.4 * mass * radius * radius);
  }

  /// In the order of the lists, which is each ball's partners by id and then its walls.
  void sum_loads(const Patch& patch, const PatchSprings& springs) {
    Load* loads = loads_.data();
    for (Slot slot = patch.begin; slot < patch.end; ++slot) loads[slot].force = loads[slot].torque = {};
    Load elsewhere{};  // Takes what belongs to other patches, without a branch.
    const auto add = [&](Slot slot, Vec3 force, Vec3 torque) {
      Load* const choices[] = {&elsewhere, &loads[slot]};
      Load& load = *choices[patch.holds(slot) ? 1 : 0];
      load.force += force;
      load.torque += torque;
    };
    const GranularContacts& of_pairs = springs.pairs.columns();
    for (std::size_t k = 0; const Pair pair : springs.pairs.list()) {
      const Vec3 force = of_pairs.force[k];
      add(pair.i, force, of_pairs.torque_a[k]);
      add(pair.j, -force, of_pairs.torque_b[k++]);
    }
    const GranularContacts& of_walls = springs.walls.columns();
    for (std::size_t k = 0; const WallContact& contact : springs.walls.list()) {
      add(contact.slot, of_walls.force[k], of_walls.torque_a[k]);
      ++k;
    }
  }

  GranularModel model_;
  const Materials& materials_;
  double dt_;
  std::vector<PatchSprings> springs_;
  parallel::Buffer<Load> loads_;
  Lowest<ContactKey> blow_up_;
};

}  // namespace

std::unique_ptr<ContactLaw> make_law(const Hooke& law, const WorldOptions& options,
                                     const Materials& materials) {
  return std::make_unique<GranularLaw>(GranularModel(law, materials), materials, options.dt);
}

std::unique_ptr<ContactLaw> make_law(const Hertz& law, const WorldOptions& options,
                                     const Materials& materials) {
  return std::make_unique<GranularLaw>(GranularModel(law, materials), materials, options.dt);
}

}  // namespace carom::dynamics
