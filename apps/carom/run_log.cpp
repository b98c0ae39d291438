#include "run_log.hpp"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "carom/error.hpp"

namespace carom::command {

void RunLog::add(const World& world) {
  const Measures measures = world.measure();
  std::vector<std::pair<std::string, double>> columns{{"time", world.time()},
                                                      {"kinetic_energy", measures.kinetic_energy},
                                                      {"rotational_energy", measures.rotational_energy},
                                                      {"gravitational_energy", measures.gravitational_energy},
                                                      {"elastic_energy", measures.elastic_energy},
                                                      {"coordination_number", measures.coordination_number},
                                                      {"packing_fraction", measures.packing_fraction}};
  for (std::size_t axis = 0; axis < 3; ++axis)
    columns.emplace_back(fmt::format("momentum_{}", "xyz"[axis]), measures.momentum[axis]);
  for (std::size_t k = 0; k < 9; ++k)
    columns.emplace_back(fmt::format("stress_{}{}", "xyz"[k / 3], "xyz"[k % 3]),
                         measures.stress[k / 3][k % 3]);

  const std::vector<WallLoad> loads = world.wall_loads();
  for (std::size_t wall = 0; wall < loads.size(); ++wall) {
    for (const auto& [name, vector] :
         {std::pair("force", loads[wall].force), std::pair("torque", loads[wall].torque)}) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        columns.emplace_back(fmt::format("wall{}_{}_{}", wall, name, "xyz"[axis]), vector[axis]);
    }
  }
  for (const auto& [name, tallies] :
       {std::pair("pour", world.inflow()), std::pair("outlet", world.outflow())}) {
    for (std::size_t k = 0; k < tallies.size(); ++k) {
      columns.emplace_back(fmt::format("{}{}_balls", name, k), tallies[k].balls);
      columns.emplace_back(fmt::format("{}{}_mass", name, k), tallies[k].mass);
    }
  }

  std::string header = "step,balls,contacts";
  std::string row = fmt::format("{},{},{}", world.steps(), world.size(), world.contact_count());
  for (const auto& [name, value] : columns) {
    header += ',' + name;
    row += fmt::format(",{}", value);
  }
  if (!std::exchange(has_header_, true)) file_ << header << '\n';
  if (!(file_ << row << '\n' << std::flush)) throw Error(path_ + ": the log cannot be written");
}

}  // namespace carom::command
