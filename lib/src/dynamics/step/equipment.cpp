#include "dynamics/step/equipment.hpp"

#include "dynamics/step/cell/deformation.hpp"
#include "dynamics/step/flow/outlets.hpp"
#include "options/declared.hpp"
#include "walls/servo_area.hpp"

namespace carom::dynamics {

Equipment::Equipment(const WorldOptions& options, std::span<const Wall> earlier,
                     std::span<const walls::MovingWall> earlier_walls)
    : setup(options) {
  if (options.walls.size() > WallContact::kMostWalls)
    throw Error("a world has at most 65,536 walls; join many small ones into a mesh");
  for (const Wall& wall : options.walls) {
    const std::size_t number = walls.size();
    const bool keeps_shape = number < earlier.size() && options::same(wall.shape, earlier[number].shape);
    walls.emplace_back(wall, setup.cell, "wall " + std::to_string(number),
                       keeps_shape ? earlier_walls[number].placed().parts : nullptr);
  }
  outlets = Outlets::regions_of(options.outlets);
  for (const Pour& pour : options.pours) sources.emplace_back(pour, sources.size(), setup);
  for (std::size_t probe = 0; probe < options.probes.size(); ++probe) {
    if (options.probes[probe].plane) meters.emplace_back(probe, setup);
  }
}

void Equipment::set_time(double time) {
  for (walls::MovingWall& wall : walls) wall.set_time(time);
  for (std::size_t number = 0; number < walls.size(); ++number) {
    if (walls[number].response() != nullptr) walls::servo_area(walls, number, setup.cell, setup.flatness);
    if (deforms(setup.options.cell) && walls[number].is_present() &&
        (walls[number].parts().plane() == nullptr || walls[number].tilts()))
      throw Error("wall " + std::to_string(number) +
                  ": in a cell that deforms, walls must be planes that do not tilt");
  }
}

}  // namespace carom::dynamics
