// Hooke's and Hertz's laws, composed of terms that inline into one kernel.
#include <tuple>

#include "laws/granular_model.hpp"
#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "laws/granular.cpp"
#include <hwy/foreach_target.h>

#include "laws/terms/normal_force-inl.hpp"
#include "laws/terms/rolling_friction-inl.hpp"
#include "laws/terms/sliding_friction-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

/// In the order in which they act. Each has `kHistory`, `is_used`, `apply` and `energy`.
using Terms = std::tuple<NormalForce, SlidingFriction, RollingFriction>;

/// `history` is that of the term in this place.
template <std::size_t kPlace = 0>
HWY_INLINE void apply_terms(GrainContact& contact, double* history) {
  if constexpr (kPlace < std::tuple_size_v<Terms>) {
    using Term = std::tuple_element_t<kPlace, Terms>;
    if ((contact.law.terms >> kPlace & 1) != 0) {
      Term::apply(contact, {history});
      history += width_of(Term::kHistory) * kBatchSize;
    }
    apply_terms<kPlace + 1>(contact, history);
  }
}

HWY_INLINE void evaluate_as(GranularSwitches law, const GranularModel& model, ContactBatch& batch) {
  double* const history = batch.history;
  for (std::size_t first = 0, size = batch.size; first < size; first += kLanes) {
    GrainContact contact = grain_contact(law, model, batch, first);
    apply_terms(contact, history + first);
    store(contact.push * contact.normal + contact.shear, batch.force, first);
    store(contact.torque_a, batch.torque_a, first);
    store(contact.torque_b, batch.torque_b, first);
  }
}

/// The commonest laws get a loop of their own, without branches.
void evaluate_granular(GranularSwitches law, const GranularModel& model, ContactBatch& batch) {
  constexpr unsigned kWithSliding = 0b11;
  constexpr GranularSwitches kLammpsHooke{.terms = kWithSliding};
  constexpr GranularSwitches kLammpsHertz{.hertz = true, .terms = kWithSliding};
  constexpr GranularSwitches kHertzOfMaterials{true, true, true, kWithSliding};
  if (law == kLammpsHooke) return evaluate_as(kLammpsHooke, model, batch);
  if (law == kLammpsHertz) return evaluate_as(kLammpsHertz, model, batch);
  if (law == kHertzOfMaterials) return evaluate_as(kHertzOfMaterials, model, batch);
  evaluate_as(law, model, batch);
}

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::laws {
namespace {

/// `visit(term, place)`.
template <class Visit>
void for_each_term(const Visit& visit) {
  std::size_t place = 0;
  std::apply([&](auto... terms) { (visit(terms, place++), ...); }, HWY_STATIC_DISPATCH(Terms)());
}

class GranularLaw final : public ForceLaw {
 public:
  explicit GranularLaw(GranularModel model)
      : model_(std::move(model)), switches_{model_.hertz, model_.from_materials, model_.corrected_friction} {
    for_each_term([&](auto term, std::size_t place) {
      if (!term.is_used(model_)) return;
      switches_.terms |= 1U << place;
      fields_.insert(fields_.end(), term.kHistory.begin(), term.kHistory.end());
    });
  }

  std::vector<HistoryField> history_fields() const override { return fields_; }
  Needs needs() const override { return {.mid_step_geometry = model_.corrected_friction}; }

  void check_ball(std::size_t row, double radius, double mass) const override {
    check_inertia(row, radius, mass);
  }

  void evaluate(ContactBatch& batch) const override {
    CAROM_KERNEL(evaluate_granular)(switches_, model_, batch);
  }

  bool lasts(const Approach& approach, double time) const override { return model_.lasts(approach, time); }
  double relative_push(double share) const override {
    return model_.hertz ? share * std::sqrt(share) : share;
  }

  double contact_time(std::size_t material_a, std::size_t material_b, const GrainExtremes& grains,
                      double speed) const override {
    return model_.contact_time(model_.between(material_a, material_b), grains, speed);
  }

  double elastic_energy(const SettledContact& contact) const override {
    double energy = 0;
    SettledContact of_term = contact;
    for_each_term([&](auto term, std::size_t place) {
      if ((switches_.terms >> place & 1) == 0) return;
      energy += term.energy(model_, of_term);
      of_term.history.first += width_of(term.kHistory) * contact.history.stride;
    });
    return energy;
  }

 private:
  GranularModel model_;
  GranularSwitches switches_;
  std::vector<HistoryField> fields_;
};

}  // namespace

std::unique_ptr<ContactLaw> make_law(const Hooke& law, const WorldOptions& /*options*/,
                                     const Materials& materials) {
  return std::make_unique<GranularLaw>(GranularModel(law, materials));
}

std::unique_ptr<ContactLaw> make_law(const Hertz& law, const WorldOptions& /*options*/,
                                     const Materials& materials) {
  return std::make_unique<GranularLaw>(GranularModel(law, materials));
}

}  // namespace carom::laws
#endif
