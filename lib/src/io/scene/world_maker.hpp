#pragma once

#include <span>

#include "carom/io/scene.hpp"
#include "parallel/share.hpp"

namespace carom::io {

/// Makes the worlds of scenes. This base is for one process; the ranks of a shared world make each call
/// together.
class WorldMaker {
 public:
  WorldMaker() = default;
  WorldMaker(const WorldMaker&) = delete;
  WorldMaker& operator=(const WorldMaker&) = delete;
  virtual ~WorldMaker() = default;

  virtual parallel::Share share() const { return {}; }
  virtual World empty_world(const WorldOptions& options) { return World(options); }

  /// As io::read_scene(), with this process's share of the balls.
  Scene read_scene(const std::filesystem::path& path, const Overrides& overrides);
  /// As io::make_world().
  World make_world(const Scene& scene);

 private:
  virtual void add_share(World& world, const Balls& balls) { world.add(balls); }
};

/// Adds one of a scene's fills to a world, and names it by its number in an Error.
void apply_fill(const Scene& scene, std::size_t number, World& world);
/// Makes the changes of the next stage, unless one is under way.
void begin_stage(World& world);
/// Makes the bonds whose start has come. Throws Error for a kind that joins nothing.
void apply_bonds(World& world);

/// Of balls as a scene gives them, with any columns. Those of shares add up to that of the whole.
std::uint64_t stated_digest(const Balls& balls);

}  // namespace carom::io
