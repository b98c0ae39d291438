#include "insertion/grain_supply.hpp"

#include "geometry/limits.hpp"
#include "geometry/vec3_math.hpp"
#include "options/declared.hpp"

namespace carom::insertion {

GrainSupply::GrainSupply(const Grains& grains, const std::string& name, Flatness flatness)
    : grains_(grains), sizes_(grains.sizes, name), flatness_(flatness) {
  options::check_numbers(grains, name + ": ");
}

Grain GrainSupply::operator[](std::uint64_t number) const {
  Random random(grains_.seed, number);
  return {number, {{}, sizes_.draw(random)}};
}

template <class Measure>
double GrainSupply::mean_of(const Measure& measure) const {
  constexpr int kSample = 1024;
  double sampled = 0;
  for (int number = 0; number < kSample; ++number) sampled += measure((*this)[number].sphere.radius);
  return sampled / kSample;
}

double GrainSupply::mean_volume() const {
  return mean_of([](double radius) { return ball_mass(radius); });
}
double GrainSupply::mean_room() const {
  return mean_of([&](double radius) { return room_of(radius); });
}

Balls GrainSupply::as_balls(std::span<const Grain> grains, const PeriodicCell& cell) const {
  Balls balls;
  for (const auto& [number, sphere] : grains) {
    Vec3 velocity = grains_.velocity;
    if (grains_.velocity_spread > 0)
      velocity += grains_.velocity_spread * flatness_.in_plane(Random(~grains_.seed, number).normal_vector());
    if (cell.flows()) velocity += cell.flow_at(sphere.center);
    balls.x.push_back(sphere.center.x);
    balls.y.push_back(sphere.center.y);
    balls.z.push_back(sphere.center.z);
    balls.radius.push_back(sphere.radius);
    balls.vx.push_back(velocity.x);
    balls.vy.push_back(velocity.y);
    balls.vz.push_back(velocity.z);
    balls.mass.push_back(mass_of(sphere.radius));
  }
  balls.type.assign(grains.size(), grains_.type);
  if (grains_.frozen) balls.frozen.assign(grains.size(), 1);
  return balls;
}

}  // namespace carom::insertion
