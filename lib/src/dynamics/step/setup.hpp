#pragma once

#include <functional>
#include <memory>

#include "carom/world_options.hpp"
#include "laws/contact_law.hpp"

namespace carom::dynamics {

/// What a world's options come to. No stage of a step changes it.
struct Setup {
  using LawMaker =
      std::function<std::unique_ptr<laws::ContactLaw>(const WorldOptions&, const laws::Materials&)>;

  /// Throws Error for an option out of range. Without `make_law`, the law is that of the options.
  explicit Setup(const WorldOptions& given, const LawMaker& make_law = {});
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;
  ~Setup() = default;

  WorldOptions options;
  parallel::Team team;
  PeriodicCell cell;
  laws::Materials materials;
  std::unique_ptr<laws::ContactLaw> law;
  /// One of these two is `law`, and the other is null.
  const laws::ForceLaw* force_law;
  laws::CollisionLaw* collision_law;
  std::size_t history_width;
  std::unique_ptr<Decomposition> ranks = std::make_unique<Decomposition>();
};

}  // namespace carom::dynamics
