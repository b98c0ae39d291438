// A beam between two balls, in place of all other terms while it holds. Highway includes this once for each
// target.
#if defined(CAROM_LAWS_TERMS_BOND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_TERMS_BOND_INL
#undef CAROM_LAWS_TERMS_BOND_INL
#else
#define CAROM_LAWS_TERMS_BOND_INL
#endif

#include <numbers>

#include "laws/terms/friction-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

/// It must come last. Balls have no orientation, so the beam's shear, bend and twist are added up step by
/// step, and turn with the pair.
struct BondTerm : Term {
  static constexpr auto kHistory = Beams::kHistory;

  static bool is_used(const GranularModel& model) { return !model.beams.empty(); }
  static double reach(const GranularModel& model, double radius) { return model.beams.reach(radius); }

  static HWY_INLINE void apply(GrainContact& contact, HistoryLanes history) {
    const std::span<const BeamConstants> table = contact.model.beams.table();
    const Doubles kind = history.from(Beams::kKind).number();
    Mask bonded = hn::And(kind >= all(1), kind <= all(static_cast<double>(table.size())));
    if (hn::AllFalse(dd, bonded)) return;
    const Kinds kinds{table, hn::IfThenElse(bonded, kind, all(1))};
    const Doubles rest_length = history.from(Beams::kLength).number();
    const Doubles length =
        (contact[&LawBatch::radius_a] + contact[&LawBatch::radius_b]) - contact[&LawBatch::overlap];
    const BeamLanes beam(kinds, hn::Min(contact[&LawBatch::radius_a], contact[&LawBatch::radius_b]),
                         rest_length);
    const Deformation rate = rate_of(contact, length);
    Deformation now{length - rest_length, history.from(Beams::kShear).vector(),
                    history.from(Beams::kBend).vector(), history.from(Beams::kTwist).number()};
    if (contact.batch.advances) {
      advance(contact, rate, now);
      bonded = surviving(contact, bonded, kinds, beam, now, rest_length);
      remember(contact, history, bonded, now);
    } else {
      // Only a host's move leaves one so far stretched.
      bonded =
          hn::AndNot(is_torn(kinds, beam, beam.stretching * now.stretch, now.stretch, rest_length), bonded);
    }
    act(contact, bonded, beam, now, rate, kinds[&BeamConstants::damping], length);
  }

  static void add_energy(const GranularModel& model, GrainEnergy& contact) {
    if (model.beams.is_bonded(contact.history)) contact.total = model.beams.energy(contact);
  }

 private:
  struct Kinds {
    std::span<const BeamConstants> table;
    Doubles kind;

    HWY_INLINE Doubles operator[](double BeamConstants::* member) const {
      if (table.size() == 1) return all(table[0].*member);
      HWY_ALIGN std::array<double, kLanes> lanes;
      hn::Store(kind, dd, lanes.data());
      for (double& lane : lanes) lane = table[static_cast<std::size_t>(lane) - 1].*member;
      return hn::Load(dd, lanes.data());
    }
  };

  /// As Beam.
  struct BeamLanes {
    HWY_INLINE BeamLanes(const Kinds& kinds, Doubles smaller_radius, Doubles length)
        : radius(kinds[&BeamConstants::radius_ratio] * smaller_radius),
          area(all(std::numbers::pi) * (radius * radius)),
          moment(all(0.25) * area * (radius * radius)),
          stretching(kinds[&BeamConstants::youngs_modulus] / length * area),
          shearing(stretching / (length * length / (all(3) * (radius * radius)) +
                                 kinds[&BeamConstants::shear_compliance])),
          bending(kinds[&BeamConstants::youngs_modulus] / length * moment),
          twisting(all(2) * kinds[&BeamConstants::shear_modulus] * moment / length) {}

    Doubles radius, area, moment, stretching, shearing, bending, twisting;
  };

  /// Of a's end, from b's.
  struct Deformation {
    Doubles stretch;
    Vectors shear, bend;
    Doubles twist;
  };

  /// In the middle of the step, and so split by the normal and the length of that time.
  static HWY_INLINE Deformation rate_of(const GrainContact& contact, Doubles length) {
    Vectors normal = contact[&LawBatch::mid_step_normal];
    Vectors velocity = contact[&LawBatch::velocity];
    Vectors turn = contact[&LawBatch::spin_a] - contact[&LawBatch::spin_b];
    const Doubles speed = dot(velocity, normal);
    const Doubles lever = all(0.5) * (length - all(0.5 * contact.batch.dt) * speed);
    Vectors slip = velocity - speed * normal -
                   cross(lever * (contact[&LawBatch::spin_a] + contact[&LawBatch::spin_b]), normal);
    return {speed, across(contact.normal, slip), across(contact.normal, across(normal, turn)),
            dot(turn, normal)};
  }

  static HWY_INLINE void advance(const GrainContact& contact, const Deformation& rate, Deformation& now) {
    const Doubles dt = all(contact.batch.dt);
    Vectors half_roll =
        (all(0.25) * dt * dot(contact[&LawBatch::spin_a] + contact[&LawBatch::spin_b], contact.normal)) *
        contact.normal;
    const auto advanced = [&](const Vectors& before, const Vectors& speed) HWY_ATTR {
      Vectors turned = across(contact.normal, before + cross(half_roll + half_roll, before));
      const Doubles square = dot(turned, turned);
      return hn::IfThenElseZero(square > all(0), hn::Sqrt(dot(before, before) / square)) * turned +
             dt * (speed + cross(half_roll, speed));
    };
    now = {now.stretch, advanced(now.shear, rate.shear), advanced(now.bend, rate.bend),
           now.twist + dt * rate.twist};
  }

  static HWY_INLINE Mask is_torn(const Kinds& kinds, const BeamLanes& beam, Doubles tension, Doubles stretch,
                                 Doubles rest_length) {
    return hn::Or(tension > kinds[&BeamConstants::tensile_strength] * beam.area,
                  stretch > all(Beams::kMostStrain) * rest_length);
  }

  /// The stresses are those of Potyondy and Cundall (2004).
  static HWY_INLINE Mask surviving(GrainContact& contact, Mask bonded, const Kinds& kinds,
                                   const BeamLanes& beam, const Deformation& now, Doubles rest_length) {
    const Doubles lever = beam.radius * beam.area / beam.moment;
    const Doubles tension =
        beam.stretching * now.stretch + lever * beam.bending * hn::Sqrt(dot(now.bend, now.bend));
    const Doubles shear = beam.shearing * hn::Sqrt(dot(now.shear, now.shear)) +
                          all(0.5) * lever * beam.twisting * hn::Abs(now.twist);
    const Mask torn = is_torn(kinds, beam, tension, now.stretch, rest_length);
    const Mask broken =
        hn::And(bonded, hn::Or(torn, shear > kinds[&BeamConstants::shear_strength] * beam.area));
    contact.batch.broken |= bits_of(broken) << contact.first;
    contact.batch.sheared |= bits_of(hn::AndNot(torn, broken)) << contact.first;
    return hn::AndNot(broken, bonded);
  }

  /// The other terms start afresh once it breaks.
  static HWY_INLINE void remember(const GrainContact& contact, HistoryLanes history, Mask bonded,
                                  const Deformation& now) {
    for (HistoryLanes other{contact.batch.history + contact.first}; other.first != history.first;
         other = other.from(1))
      other.set_number(hn::IfThenZeroElse(bonded, other.number()));
    for (const std::size_t column : {Beams::kKind, Beams::kLength})
      history.from(column).set_number(hn::IfThenElseZero(bonded, history.from(column).number()));
    history.from(Beams::kShear).set_vector(select(bonded, now.shear, all(Vec3{})));
    history.from(Beams::kBend).set_vector(select(bonded, now.bend, all(Vec3{})));
    history.from(Beams::kTwist).set_number(hn::IfThenElseZero(bonded, now.twist));
  }

  /// Each spring has a dashpot in proportion to its stiffness.
  static HWY_INLINE void act(GrainContact& contact, Mask bonded, const BeamLanes& beam,
                             const Deformation& now, const Deformation& rate, Doubles damping,
                             Doubles length) {
    const Doubles lag = all(2) * damping * hn::Sqrt(contact[&LawBatch::reduced_mass] / beam.stretching);
    Vectors shear = (all(0) - beam.shearing) * (now.shear + lag * rate.shear);
    Vectors moment = beam.bending * (now.bend + lag * rate.bend) +
                     (beam.twisting * (now.twist + lag * rate.twist)) * contact.normal;
    Vectors of_shear = (all(0.5) * length) * cross(shear, contact.normal);
    contact.outcome.push = hn::IfThenZeroElse(bonded, contact.outcome.push);
    contact.outcome.pull =
        hn::IfThenElse(bonded, beam.stretching * (now.stretch + lag * rate.stretch), contact.outcome.pull);
    contact.outcome.shear = select(bonded, shear, contact.outcome.shear);
    contact.outcome.torque_a = select(bonded, of_shear - moment, contact.outcome.torque_a);
    contact.outcome.torque_b = select(bonded, of_shear + moment, contact.outcome.torque_b);
    contact.outcome.holds = hn::Or(contact.outcome.holds, bonded);
  }
};

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
