#include "insertion/grain_supply.hpp"

#include "geometry/frame.hpp"
#include "geometry/limits.hpp"
#include "geometry/shape_limits.hpp"
#include "geometry/vec3_math.hpp"
#include "options/declared.hpp"
#include "rigid/ball_union.hpp"

namespace carom::insertion {

GrainSupply::GrainSupply(const Grains& grains, const std::string& name, Flatness flatness)
    : grains_(grains), flatness_(flatness), sizes_(has_clumps() ? take_clump(name) : grains.sizes, name) {
  options::check_numbers(grains, name + ": ");
}

Sizes GrainSupply::take_clump(const std::string& name) {
  shape_ = grains_.clump;
  if (shape_.size() > rigid::kMostBalls)
    throw Error(name + ": its clump has more balls than the limit of 16,384");
  std::vector<double> masses;
  for (const Sphere& ball : shape_) {
    const std::string its_name = name + ": ball " + std::to_string(masses.size()) + " of its clump";
    check_shape(its_name, ball);
    check_positive(its_name + ": radius", ball.radius);
    if (flatness_.in_plane(ball.center) != ball.center)
      throw Error(its_name + " does not lie in the plane of the flat scene");
    masses.push_back(ball_mass(ball.radius));
  }
  const rigid::Solid solid = rigid::union_of(shape_, masses, flatness_);
  const double radius = portable::cbrt(solid.volume / ball_mass(1));
  check_positive(name + ": the size of its clump", radius);
  for (Sphere& ball : shape_) {
    ball = {(ball.center - solid.center) / radius, ball.radius / radius};
    least_ball_ = std::min(least_ball_, ball.radius);
    reach_ = std::max(reach_, length(ball.center) + ball.radius);
  }
  if (flatness_.is_flat()) area_share_ = rigid::area_of_union(shape_, flatness_) / flatness_.room_of(1);
  return options::same(grains_.sizes, Sizes()) ? Sizes(radius) : grains_.sizes;
}

Sphere GrainSupply::ball_of(const Grain& grain, std::size_t place) const {
  if (!has_clumps()) return grain.sphere;
  const auto [center, radius] = grain.sphere;
  return {Frame::unchecked({center, grain.turn}).point_out(radius * shape_[place].center),
          radius * shape_[place].radius};
}

Quaternion GrainSupply::draw_turn(Random& random) const {
  const double w = random.normal();
  const auto [x, y, z] = flatness_.about_normal(random.normal_vector());
  return {w, x, y, z};
}

void GrainSupply::number_clumps(Balls& balls) const {
  for (std::size_t row = 0; row < balls.clump.size(); ++row)
    balls.clump[row] = balls.id[row - row % shape_.size()] + 1;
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
  for (const Grain& grain : grains) {
    Vec3 velocity = grains_.velocity;
    if (grains_.velocity_spread > 0)
      velocity +=
          grains_.velocity_spread * flatness_.in_plane(Random(~grains_.seed, grain.number).normal_vector());
    if (cell.flows()) velocity += cell.flow_at(grain.sphere.center);
    for (std::size_t place = 0; place < shape_.size(); ++place) {
      const auto [center, radius] = ball_of(grain, place);
      balls.x.push_back(center.x);
      balls.y.push_back(center.y);
      balls.z.push_back(center.z);
      balls.radius.push_back(radius);
      balls.vx.push_back(velocity.x);
      balls.vy.push_back(velocity.y);
      balls.vz.push_back(velocity.z);
      balls.mass.push_back(mass_of(radius));
    }
  }
  balls.type.assign(balls.size(), grains_.type);
  if (grains_.frozen) balls.frozen.assign(balls.size(), 1);
  if (has_clumps()) balls.clump.assign(balls.size(), 1);
  return balls;
}

}  // namespace carom::insertion
