// Hooke's and Hertz's laws, composed of terms that inline into one kernel.
#include <tuple>

#include "laws/granular_model.hpp"
#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "laws/granular.cpp"
#include <hwy/foreach_target.h>

#include "laws/terms/bond-inl.hpp"
#include "laws/terms/jkr-inl.hpp"
#include "laws/terms/liquid_bridge-inl.hpp"
#include "laws/terms/normal_force-inl.hpp"
#include "laws/terms/rolling_friction-inl.hpp"
#include "laws/terms/simplified_jkr-inl.hpp"
#include "laws/terms/sliding_friction-inl.hpp"
#include "laws/terms/twisting_friction-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

/// In the order in which they act. A new term is a file in `terms`, and a name here.
using Terms = std::tuple<Jkr, NormalForce, SimplifiedJkr, LiquidBridge, SlidingFriction, RollingFriction,
                         TwistingFriction, BondTerm>;

/// As in GranularSwitches::terms.
template <class... Chosen>
constexpr unsigned kBitsOf = []<std::size_t... kPlace>(std::index_sequence<kPlace...>) {
  const auto is_chosen = []<class One>(const One*) { return (std::same_as<One, Chosen> || ...); };
  return ((unsigned{is_chosen(static_cast<std::tuple_element_t<kPlace, Terms>*>(nullptr))} << kPlace) | ...);
}(std::make_index_sequence<std::tuple_size_v<Terms>>());

/// `history` is that of the term in this place.
template <std::size_t kPlace = 0>
HWY_INLINE void apply_terms(GrainContact& contact, double* history) {
  if constexpr (kPlace < std::tuple_size_v<Terms>) {
    using One = std::tuple_element_t<kPlace, Terms>;
    if ((contact.law.terms >> kPlace & 1) != 0) {
      One::apply(contact, {history});
      history += width_of(One::kHistory) * kBatchSize;
    }
    apply_terms<kPlace + 1>(contact, history);
  }
}

HWY_INLINE std::uint64_t finish(const GrainContact& contact) {
  store((contact.outcome.push - contact.outcome.pull) * contact.normal + contact.outcome.shear,
        contact.batch.force, contact.first);
  store(contact.outcome.torque_a, contact.batch.torque_a, contact.first);
  store(contact.outcome.torque_b, contact.batch.torque_b, contact.first);
  return bits_of(hn::Or(contact.outcome.holds, contact.touches())) << contact.first;
}

/// A loop for each term. Many terms in one loop make a chain too long for the processor to overlap its turns.
HWY_INLINE void evaluate_by_terms(GranularSwitches law, const GranularModel& model, LawBatch& batch) {
  std::array<GrainOutcome, kBatchSize / kLanes> outcomes{};
  const auto for_each_vector = [&, size = batch.size](const auto& visit) HWY_ATTR
      __attribute__((always_inline)) {
        for (std::size_t first = 0; first < size; first += kLanes) {
          GrainContact contact = grain_contact(outcomes[first / kLanes], law, model, batch, first);
          visit(contact);
        }
      };
  double* history = batch.history;
  const auto run = [&]<class One>(One /*term*/) HWY_ATTR __attribute__((always_inline)) {
    if ((law.terms & kBitsOf<One>) == 0) return;
    for_each_vector([](GrainContact& contact) HWY_ATTR
                    __attribute__((always_inline)) { One::prepare(contact); });
    for_each_vector([&](GrainContact& contact) HWY_ATTR
                    __attribute__((always_inline)) { One::apply(contact, {history + contact.first}); });
    history += width_of(One::kHistory) * kBatchSize;
  };
  [&]<class... Each>(std::tuple<Each...> /*terms*/) HWY_ATTR
      __attribute__((always_inline)) { (run(Each()), ...); }(Terms());
  std::uint64_t acting = 0;
  for_each_vector([&](GrainContact& contact) HWY_ATTR
                  __attribute__((always_inline)) { acting |= finish(contact); });
  if (law.has_reach) batch.live &= acting;
}

HWY_INLINE void evaluate_as(GranularSwitches law, const GranularModel& model, LawBatch& batch) {
  double* const history = batch.history;
  for (std::size_t first = 0, size = batch.size; first < size; first += kLanes) {
    GrainOutcome outcome{};
    GrainContact contact = grain_contact(outcome, law, model, batch, first);
    apply_terms(contact, history + first);
    finish(contact);
  }
}

/// The commonest laws get a loop of their own, without branches.
void evaluate_granular(GranularSwitches law, const GranularModel& model, LawBatch& batch) {
  constexpr unsigned kWithSliding = kBitsOf<NormalForce, SlidingFriction>;
  constexpr GranularSwitches kLammpsHooke{.terms = kWithSliding};
  constexpr GranularSwitches kLammpsHertz{.hertz = true, .terms = kWithSliding};
  constexpr GranularSwitches kHertzOfMaterials{true, true, true, kWithSliding};
  constexpr GranularSwitches kPowder{
      true, true, true, kWithSliding | kBitsOf<Jkr, RollingFriction, TwistingFriction>, true, true};
  if (law == kPowder) return evaluate_by_terms(kPowder, model, batch);
  if (law == kLammpsHooke) return evaluate_as(kLammpsHooke, model, batch);
  if (law == kLammpsHertz) return evaluate_as(kLammpsHertz, model, batch);
  if (law == kHertzOfMaterials) return evaluate_as(kHertzOfMaterials, model, batch);
  evaluate_by_terms(law, model, batch);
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
    switches_.has_reach = reach(1) > 0;
    switches_.has_neck = model_.cohesion == Cohesion::jkr;
  }

  std::vector<FieldName> history_fields() const override { return fields_; }
  Needs needs() const override {
    return {.mid_step_geometry = model_.corrected_friction || !model_.beams.empty()};
  }

  double reach(double radius) const override {
    double most = 0;
    for_each_term([&](auto term, std::size_t place) {
      if ((switches_.terms >> place & 1) != 0) most = std::max(most, term.reach(model_, radius));
    });
    return most;
  }

  void check_ball(std::size_t row, double radius, double mass) const override {
    check_inertia(row, radius, mass);
  }

  void evaluate(LawBatch& batch) const override { CAROM_KERNEL(evaluate_granular)(switches_, model_, batch); }

  bool lasts(const Approach& approach, double time) const override { return model_.lasts(approach, time); }
  double relative_push(double share) const override {
    return model_.hertz ? share * std::sqrt(share) : share;
  }

  double contact_time(std::size_t material_a, std::size_t material_b, const GrainExtremes& grains,
                      double speed) const override {
    return model_.contact_time(model_.between(material_a, material_b), grains, speed);
  }

  double elastic_energy(const SettledContact& contact) const override {
    GrainEnergy energy{contact, model_.between(contact.material_a, contact.material_b),
                       model_.scale_of(contact)};
    for_each_term([&](auto term, std::size_t place) {
      if ((switches_.terms >> place & 1) == 0) return;
      term.add_energy(model_, energy);
      energy.history.first += width_of(term.kHistory) * contact.history.stride;
    });
    return energy.total;
  }

 private:
  GranularModel model_;
  GranularSwitches switches_;
  std::vector<FieldName> fields_;
};

}  // namespace

std::unique_ptr<ContactLaw> make_law(const Hooke& law, const WorldOptions& options,
                                     const Materials& materials) {
  return std::make_unique<GranularLaw>(GranularModel(law, materials, options.bonds));
}

std::unique_ptr<ContactLaw> make_law(const Hertz& law, const WorldOptions& options,
                                     const Materials& materials) {
  return std::make_unique<GranularLaw>(GranularModel(law, materials, options.bonds));
}

}  // namespace carom::laws
#endif
