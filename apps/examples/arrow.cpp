// An archer shoots at three figures. Each frame sweeps the arrowhead along its whole path, so it cannot pass
// through a limb, although it flies a meter between frames.

#include <array>
#include <carom/bodies.hpp>
#include <iostream>
#include <optional>
#include <vector>

namespace {

constexpr carom::Id kArcher = 0;
constexpr std::array kPartNames{"head", "torso", "left arm", "right arm", "legs"};

/// It stands on its origin with y up, and faces along x.
std::vector<carom::Part> figure() {
  return {carom::Sphere{{0, 1.65, 0}, 0.13}, carom::Box{{-0.12, 0.9, -0.2}, {0.12, 1.5, 0.2}},
          carom::Box{{-0.05, 1.3, -0.8}, {0.05, 1.45, -0.2}},
          carom::Box{{-0.05, 1.3, 0.2}, {0.05, 1.45, 0.8}}, carom::Box{{-0.1, 0, -0.18}, {0.1, 0.9, 0.18}}};
}

std::optional<carom::PartHit> shoot(const carom::Bodies& figures, carom::Vec3 velocity) {
  constexpr double kFrame = 1.0 / 60;
  carom::Sphere arrowhead{{0, 1.5, 0}, 0.01};
  while (arrowhead.center.y > 0) {
    const carom::Sweep flight{arrowhead, velocity, kFrame};
    if (auto hit = figures.first_hit(flight, [](carom::Id id) { return id != kArcher; })) return hit;
    for (std::size_t axis = 0; axis < 3; ++axis) arrowhead.center[axis] += kFrame * velocity[axis];
    velocity.y -= kFrame * 9.81;
  }
  return std::nullopt;
}

}  // namespace

int main() {
  carom::Bodies figures;
  figures.insert(kArcher, figure());
  figures.insert(1, figure(), {.position = {12, 0, 0}});
  figures.insert(2, figure(), {.position = {12, 0, 1.5}});
  figures.insert(3, figure(), {.position = {12, 0, -3}, .rotation = {1, 0, 1, 0}});  // Side on.

  for (const carom::Vec3 velocity :
       {carom::Vec3{60, 1.7, 0}, {60, 0.3, 10}, {60, -0.7, -15}, {60, 0.3, -12.5}}) {
    if (const auto hit = shoot(figures, velocity)) {
      std::cout << "hit figure " << hit->id << " in the " << kPartNames[hit->part] << '\n';
    } else {
      std::cout << "missed\n";
    }
  }

  for (const carom::PartPair& pair : figures.pairs()) {
    std::cout << "the " << kPartNames[pair.part_a] << " of figure " << pair.a << " touches the "
              << kPartNames[pair.part_b] << " of figure " << pair.b << '\n';
  }
}
