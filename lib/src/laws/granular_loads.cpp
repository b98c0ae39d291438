#include "laws/granular_loads.hpp"

#include <array>

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "laws/granular_loads.cpp"
#include <hwy/foreach_target.h>

#include "laws/contact_vectors-inl.hpp"
#include "simd/quad-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

HWY_INLINE Slot ball_a(Pair pair) { return pair.i; }
HWY_INLINE Slot ball_a(const WallContact& contact) { return contact.slot; }

template <class Contact>
void add_all_loads(std::span<const Contact> list, const GranularContacts& contacts, const Patch& patch,
                   Load* loads) {
  const Slot begin = patch.begin;
  const Slot size = patch.end - begin;
  const auto add = [](Vec3& sum, const Quad& term)
                       HWY_ATTR { (Quad::load_four(&sum.x) + term).store_four(&sum.x); };
  for (std::size_t first = 0; first < list.size(); first += kLanes) {
    const auto as_rows = [&](const ContactVectors& column) HWY_ATTR {
      std::array<double, 4 * kLanes> rows;
      const Vectors values = load(column, first);
      hn::StoreInterleaved4(values.x, values.y, values.z, all(0), dd, rows.data());
      return rows;
    };
    const auto forces = as_rows(contacts.force);
    const auto torques_a = as_rows(contacts.torque_a);
    const auto torques_b = as_rows(contacts.torque_b);
    for (std::size_t lane = 0; lane < std::min(kLanes, list.size() - first); ++lane) {
      const Quad force = Quad::load_four(&forces[4 * lane]);
      Load& a = loads[std::min(ball_a(list[first + lane]) - begin, size)];
      add(a.force, force);
      add(a.torque, Quad::load_four(&torques_a[4 * lane]));
      if constexpr (std::same_as<Contact, Pair>) {
        Load& b = loads[std::min(list[first + lane].j - begin, size)];
        add(b.force, force * -1);
        add(b.torque, Quad::load_four(&torques_b[4 * lane]));
      }
    }
  }
}

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::laws {

void add_loads(std::span<const Pair> pairs, const GranularContacts& contacts, const Patch& patch,
               Load* loads) {
  CAROM_KERNEL(add_all_loads<Pair>)(pairs, contacts, patch, loads);
}

void add_loads(std::span<const WallContact> walls, const GranularContacts& contacts, const Patch& patch,
               Load* loads) {
  CAROM_KERNEL(add_all_loads<WallContact>)(walls, contacts, patch, loads);
}

}  // namespace carom::laws
#endif
