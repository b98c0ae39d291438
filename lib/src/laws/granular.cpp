#include <algorithm>
#include <cstring>
#include <vector>

#include "laws/contact_law.hpp"
#include "laws/granular_forces.hpp"
#include "laws/granular_loads.hpp"

namespace carom::laws {
namespace {

void prefetch_motions(Pair pair, const BallStore& balls) {
  __builtin_prefetch(&balls.motion[pair.i], 0, 2);
  __builtin_prefetch(&balls.motion[pair.j], 0, 2);
}

void prefetch_motions(const WallContact& contact, const BallStore& balls) {
  __builtin_prefetch(&balls.motion[contact.slot], 0, 2);
}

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
      prefetch_motions(list_[k], step.balls);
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

  void set_state(std::size_t k, bool rolling, const ContactState& state) {
    columns_.force.set(k, state.force);
    columns_.torque_a.set(k, state.torque_a);
    columns_.torque_b.set(k, state.torque_b);
    columns_.sliding_spring.set(k, state.sliding_spring);
    if (rolling) columns_.rolling_spring.set(k, state.rolling_spring);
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
  bool keeps_history() const override { return true; }
  double velocity_lag() const override { return model_.corrected_friction ? 0.5 * dt_ : 0; }

  void check_ball(std::size_t row, double radius, double mass) const override {
    check_inertia(row, radius, mass);
  }

  double contact_time(std::size_t material_a, std::size_t material_b, const GrainExtremes& grains,
                      double speed) const override {
    return model_.contact_time(model_.between(material_a, material_b), grains, speed);
  }

  double elastic_energy(const ContactSet& touching, const Patch& patch, std::size_t contact,
                        const ContactState& state) const override {
    const BallStore& balls = touching.balls;
    const Overlap overlap = touching.overlap_of(patch, contact);
    if (patch.is_wall(contact)) {
      const WallContact& wall = patch.wall_contact(contact);
      return model_.elastic_energy(
          model_.between(balls.motion[wall.slot].material, materials_.of_wall(wall.wall)),
          balls.sphere[wall.slot].radius, overlap, state);
    }
    const auto [i, j] = patch.pair(contact);
    const double reduced_radius = 1 / (1 / balls.sphere[i].radius + 1 / balls.sphere[j].radius);
    return model_.elastic_energy(model_.between(balls.motion[i].material, balls.motion[j].material),
                                 reduced_radius, overlap, state);
  }

  void prepare(const ContactSet& touching) override { springs_.resize(touching.patches.size()); }

  void meet(const ContactSet& touching, std::size_t index, Occasion occasion) override {
    const Patch& patch = touching.patches[index];
    const ContactArchive* recalled = occasion.stepped ? nullptr : occasion.archive;
    const GranularStep step{model_,           materials_, touching.balls, touching.cell,           dt_,
                            occasion.stepped, recalled,   blow_up_,       occasion.deepest_overlap};
    PatchSprings& springs = springs_[index];
    springs.pairs.update(
        step, occasion.archive, patch.live.size(), [&](std::size_t k) { return patch.pair(k); },
        [&](std::size_t k) { return patch.live[k]; });
    const WallContact* walls = patch.wall_contacts.data();
    springs.walls.update(
        step, occasion.archive, patch.wall_contacts.size(), [=](std::size_t k) { return walls[k]; },
        [=](std::size_t k) { return walls[k].rank(); });
  }

  /// In the order of the lists, which is each ball's partners by id and then its walls.
  void sum_loads(const ContactSet& touching, std::size_t index, Load* loads) const override {
    const Patch& patch = touching.patches[index];
    std::memset(static_cast<void*>(loads), 0, (patch.end - patch.begin + 1) * sizeof(Load));
    add_loads(springs_[index].pairs.list(), springs_[index].pairs.columns(), patch, loads);
    add_loads(springs_[index].walls.list(), springs_[index].walls.columns(), patch, loads);
  }

  ContactState state_of(const ContactSet& touching, std::size_t index, std::size_t contact) const override {
    const Patch& patch = touching.patches[index];
    return patch.is_wall(contact) ? springs_[index].walls.state(contact - patch.live.size(), model_.rolling)
                                  : springs_[index].pairs.state(contact, model_.rolling);
  }

  void set_state(const ContactSet& touching, std::size_t index, std::size_t contact,
                 const ContactState& state) override {
    const Patch& patch = touching.patches[index];
    patch.is_wall(contact)
        ? springs_[index].walls.set_state(contact - patch.live.size(), model_.rolling, state)
        : springs_[index].pairs.set_state(contact, model_.rolling, state);
  }

  std::optional<ContactKey> take_blow_up() override { return blow_up_.take(); }

 private:
  struct PatchSprings {
    Springs<Pair> pairs;
    Springs<WallContact> walls;
  };

  GranularModel model_;
  const Materials& materials_;
  double dt_;
  std::vector<PatchSprings> springs_;

  parallel::Lowest<ContactKey> blow_up_;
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

}  // namespace carom::laws
