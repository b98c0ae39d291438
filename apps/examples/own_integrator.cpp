// A host with its own array of structs, its own force law and its own integrator. carom only lists neighbors.
#include <array>
#include <carom/neighbor_list.hpp>
#include <cmath>
#include <cstdio>
#include <vector>

namespace {

struct Grain {
  double x, y, z;
  double radius;
  std::array<double, 3> velocity, force;
};

constexpr int kAcross = 8;
constexpr double kSide = 9;
constexpr double kStiffness = 1000;
constexpr double kStep = 1e-3;

/// Sets the forces of soft springs, and returns their energy.
double push_apart(std::vector<Grain>& grains, carom::NeighborList& list) {
  list.update({{grains, &Grain::x}, {grains, &Grain::y}, {grains, &Grain::z}, {grains, &Grain::radius}});
  for (Grain& grain : grains) grain.force = {};
  double energy = 0;
  for (std::size_t i = 0; i < grains.size(); ++i) {
    for (const carom::Row j : list.neighbors(i)) {
      Grain& a = grains[i];
      Grain& b = grains[j];
      const carom::Vec3 offset = list.offset({a.x, a.y, a.z}, {b.x, b.y, b.z});
      const double distance = std::hypot(offset.x, offset.y, offset.z);
      const double overlap = a.radius + b.radius - distance;
      if (overlap <= 0) continue;
      energy += 0.5 * kStiffness * overlap * overlap;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        a.force[axis] -= kStiffness * overlap * offset[axis] / distance;
        b.force[axis] += kStiffness * overlap * offset[axis] / distance;
      }
    }
  }
  return energy;
}

/// Half a kick. Returns the kinetic energy.
double kick(std::vector<Grain>& grains) {
  double energy = 0;
  for (Grain& grain : grains) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      grain.velocity[axis] += 0.5 * kStep * grain.force[axis];
      energy += 0.5 * grain.velocity[axis] * grain.velocity[axis];
    }
  }
  return energy;
}

}  // namespace

int main() {
  std::vector<Grain> grains(kAcross * kAcross * kAcross);
  for (int k = 0; Grain & grain : grains) {
    const auto place = [](int index) { return kSide * (index % kAcross) / kAcross; };
    grain = {place(k),
             place(k / kAcross),
             place(k / kAcross / kAcross),
             0.5,
             {std::sin(k), std::cos(3 * k), std::sin(7 * k)},
             {}};
    ++k;
  }
  carom::NeighborList list({.skin = 0.2, .search = {.domain = {.period = {kSide, kSide, kSide}}}});
  const double at_first = kick(grains);
  double springs = 0;
  for (int step = 0; step < 2000; ++step) {
    if (step > 0) kick(grains);
    for (Grain& grain : grains) {
      grain.x += kStep * grain.velocity[0];
      grain.y += kStep * grain.velocity[1];
      grain.z += kStep * grain.velocity[2];
    }
    springs = push_apart(grains, list);
    const double energy = kick(grains) + springs;
    if (step % 1000 == 999)
      std::printf("energy %.3f of the start, %.0f%% of it in springs\n", energy / at_first,
                  100 * springs / energy);
  }
}
