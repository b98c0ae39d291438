#pragma once

#include <optional>
#include <string>

#include "carom/state.hpp"
#include "geometry/frame.hpp"
#include "rigid/inertia.hpp"
#include "walls/wall_parts.hpp"
#include "walls/wall_script.hpp"

namespace carom::walls {

inline bool responds(const Wall& wall) { return wall.mass || wall.servo; }

/// What the balls do to a wall that responds.
struct Reaction {
  WallLoad load{};
  /// Of all that touch it.
  double touching_mass = 0;
  /// The sum, over its contacts, of the wall's share in how each gives way.
  double giving = 0;
};

/// The mechanics of a wall with a mass or a servo: velocity Verlet along and about its free axes.
///
/// A servo is a weightless wall under a given force, with a limit on its speed. It is as heavy as the balls
/// that touch it, so it follows them as quickly as they follow each other, and there is no gain to tune.
class WallResponse {
 public:
  /// Throws Error as "<name>: ...". `pivot` is the one that has been stated, if any.
  WallResponse(const Wall& wall, const WallParts& parts, const WallScript& script, std::optional<Vec3> pivot,
               const std::string& name);

  /// Throws Error if a wall that does not respond has an option that needs it.
  static void check_unused(const Wall& wall, const std::string& name);

  /// For one that turns freely.
  std::optional<Vec3> own_pivot() const { return turns() ? std::optional(pivot_) : std::nullopt; }
  const std::optional<Servo>& servo() const { return servo_; }
  bool turns() const { return turns_ != rigid::Axes{}; }
  /// Whether it can turn about another axis than this one.
  bool turns_across(Vec3 axis) const;

  /// Call whenever the wall's state has another `move`.
  void follow(const Frame& move);
  Vec3 free_part(Vec3 velocity) const;
  Vec3 free_part_of_spin(Vec3 spin) const;
  /// How fast a point gives way along a normal, for each unit of impulse.
  double mobility(Vec3 lever, Vec3 normal) const;
  /// No point of the shape has more.
  double most_mobility(const Outline& outline) const;

  /// `area` is what a servo's stress acts on.
  void bear(const Reaction& reaction, Vec3 gravity, double area);
  /// An impulse on the wall, at `lever` from its pivot.
  void strike(Vec3 lever, Vec3 impulse, WallState& state) const;
  void kick(double duration, WallState& state) const;
  void drift(double duration, WallState& state) const;

  /// Of the shape, within so long from now.
  double top_speed(const Outline& outline, const WallState& state, double duration) const;
  /// The contacts of a light wall move it faster than each would alone, by about this factor.
  double haste() const { return haste_; }
  double kinetic_energy(const WallState& state) const;
  /// Whether the balls bear what pushes it, to within this share.
  bool is_balanced(double share) const { return length(net_.force) <= share * applied_ || applied_ == 0; }

 private:
  void take_servo(const Wall& wall, const WallParts& parts, const std::string& name);
  void take_inertia(const Wall& wall, const WallParts& parts, std::optional<Vec3> pivot,
                    const std::string& name);

  /// 0 for a servo without one.
  double mass_;
  rigid::Axes slides_{}, turns_{};
  WallLoad given_;
  std::optional<Servo> servo_;
  // These three are in the coordinates of the shape.
  Vec3 pivot_, center_;
  rigid::Inertia home_inertia_;
  bool pushes_along_normal_ = false;

  // As follow() has left them.
  Vec3 direction_, center_lever_;
  rigid::Inertia inertia_;

  // As bear() has left them.
  WallLoad net_;
  double applied_ = 0;
  double moving_mass_ = 0;
  double haste_ = 1;
};

}  // namespace carom::walls
