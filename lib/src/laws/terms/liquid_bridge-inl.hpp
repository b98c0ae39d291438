// The pull of a pendular bridge, by the closed form of Willett and others (2000). Highway includes this once
// for each target.
#if defined(CAROM_LAWS_TERMS_LIQUID_BRIDGE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_TERMS_LIQUID_BRIDGE_INL
#undef CAROM_LAWS_TERMS_LIQUID_BRIDGE_INL
#else
#define CAROM_LAWS_TERMS_LIQUID_BRIDGE_INL
#endif

#include "laws/terms/grain_contact-inl.hpp"
#include "numeric/portable_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

/// It forms at a touch, and breaks at its rupture gap. With the gap S in units of sqrt(V / 2 R), its pull
/// falls as 1 / (1 + kLinear S + kSquare S^2).
struct LiquidBridge : Term {
  static constexpr std::array kHistory{FieldName{"has_bridge", 1}};

  static bool is_used(const GranularModel& model) { return model.cohesion == Cohesion::liquid_bridge; }
  static double reach(const GranularModel& model, double /*radius*/) {
    return 1.001 * model.most(&GranularConstants::rupture_gap);
  }

  static HWY_INLINE void apply(GrainContact& contact, HistoryLanes history) {
    const Doubles radius = contact[&LawBatch::reduced_radius];
    const Doubles gap = contact.overlap - contact[&LawBatch::overlap];
    contact.outcome.holds =
        hn::And(history.number() > all(0), gap < contact.constant(&GranularConstants::rupture_gap));
    history.set_number(hn::IfThenElseZero(hn::Or(contact.outcome.holds, contact.touches()), all(1)));
    const Doubles s = hn::IfThenElseZero(
        contact.outcome.holds,
        gap * hn::Sqrt(all(2) * radius / contact.constant(&GranularConstants::bridge_volume)));
    contact.outcome.pull = contact.constant(&GranularConstants::capillary_pull) * radius /
                           ((all(kSquare) * s + all(kLinear)) * s + all(1));
  }

  /// Minus the work of pulling it apart.
  static void add_energy(const GranularModel& /*model*/, GrainEnergy& contact) {
    const GranularConstants& constants = contact.constants;
    if (constants.bridge_volume == 0) return;
    const double unit = std::sqrt(constants.bridge_volume / (2 * contact.reduced_radius));
    const double root = std::sqrt(4 * kSquare - kLinear * kLinear);
    const auto work_up_to = [&](double gap) {
      return 2 * unit / root * portable::atan2(2 * kSquare * gap / unit + kLinear, root);
    };
    const double depth = contact.overlap.depth;
    contact.total -=
        constants.capillary_pull * contact.reduced_radius *
        (std::max(depth, 0.0) + work_up_to(constants.rupture_gap) - work_up_to(std::max(-depth, 0.0)));
  }

 private:
  static constexpr double kLinear = 1.05;
  static constexpr double kSquare = 2.5;
};

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
