#include "peers/lammps.hpp"

#include <fmt/os.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "geometry/periodic_cell.hpp"
#include "parallel/team.hpp"

namespace carom::benchmarks {

bool Lammps::is_installed() {
  return std::system("command -v lmp >/dev/null && command -v mpirun >/dev/null") == 0;
}

Lammps::Lammps(const Balls& balls, const Domain& domain) {
  auto data = fmt::output_file(folder_.path("balls.data").string());
  data.print("balls\n\n{} atoms\n2 atom types\n", balls.size());
  const std::array columns{&balls.x, &balls.y, &balls.z};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool periodic = domain.period[axis] > 0;
    const double low = periodic ? 0 : std::ranges::min(*columns[axis]) - 0.5;
    const double high = periodic ? domain.period[axis] : std::ranges::max(*columns[axis]) + 0.5;
    extent_[axis] = high - low;
    boundary_ += periodic ? " p" : " m";
    data.print("{} {} {c}lo {c}hi\n", low, high, fmt::arg("c", "xyz"[axis]));
  }
  data.print("\nAtoms\n\n");
  const PeriodicCell cell(domain);
  for (std::size_t row = 0; row < balls.size(); ++row) {
    // It must find the balls of a clump side by side.
    const Vec3 given = BallView(balls).center(row);
    const Vec3 center = balls.clump.empty() ? cell.inside_cell(given) : given;
    const int type = !balls.frozen.empty() && balls.frozen[row] != 0 ? 2 : 1;
    data.print("{} {} {} 1 {} {} {}\n", row + 1, type, 2 * balls.radius[row], center.x, center.y, center.z);
  }
  if (balls.vx.empty()) return;
  data.print("\nVelocities\n\n");
  for (std::size_t row = 0; row < balls.size(); ++row) {
    data.print("{} {} {} {} {} {} {}\n", row + 1, balls.vx[row], balls.vy[row], balls.vz[row], balls.wx[row],
               balls.wy[row], balls.wz[row]);
  }
  // It reads a section of a fix only as the last.
  if (!balls.clump.empty()) data.print("\nMolecules\n\n");
  for (std::size_t row = 0; row < balls.clump.size(); ++row) data.print("{} {}\n", row + 1, balls.clump[row]);
}

std::optional<std::string> Lammps::run(const std::string& commands, int seconds) const {
  std::ofstream(folder_.path("in")) << "units lj\natom_style sphere\nboundary" << boundary_ << '\n'
                                    << commands;
  if (!folder_.run(fmt::format("timeout {} {} lmp -in in -log log >/dev/null 2>&1", seconds,
                               mpirun(parallel::Team().size()))))
    return std::nullopt;
  return (std::ostringstream() << std::ifstream(folder_.path("log")).rdbuf()).str();
}

namespace {

/// For radii of many sizes, `multi` with a class for each octave; `bin` would size every search for the
/// largest.
std::string list_style(const Balls& balls, double skin) {
  const auto [least, most] = std::ranges::minmax(balls.radius);
  if (most <= 2 * least) return fmt::format("neighbor {} bin\n", skin);
  std::vector<double> diameters;
  for (int octave = 1; std::ldexp(least, octave) < most; ++octave)
    diameters.push_back(2 * std::ldexp(least, octave));
  diameters.push_back(2.0001 * most);
  return fmt::format(
      "neighbor {} multi\ncomm_modify mode multi reduce/multi\nneigh_modify collection/interval {} {}\n",
      skin, diameters.size(), fmt::join(diameters, " "));
}

/// Its rolling and twisting springs do not grow with the contact, so they get the size of a usual one.
std::string powder_style(const Material& material) {
  constexpr double kContactRadius = 0.04;
  constexpr double kReducedRadius = 0.25;
  const double nu = material.poissons_ratio;
  const double rolling = 2 * material.youngs_modulus / ((2 - nu) * (1 + nu)) * kContactRadius;
  const double dashpot = 0.3 * std::sqrt(0.25 * rolling);
  const double lever = kReducedRadius * kReducedRadius;
  return fmt::format(
      "pair_style granular\npair_coeff * * jkr {} {} {} {} tangential mindlin NULL 1 {} damping tsuji "
      "rolling sds {} {} {} twisting sds {} {} {}\n",
      material.youngs_modulus, material.restitution, nu, material.surface_energy, material.friction, rolling,
      dashpot, material.rolling_friction, lever * rolling, lever * dashpot,
      kReducedRadius * material.twisting_friction);
}

std::string pair_style(const WorldOptions& options) {
  if (!options.materials.empty()) return powder_style(options.materials[0]);
  const Law& law = options.law;
  const auto style = [](const char* name, const auto& constants) {
    return fmt::format("pair_style gran/{}/history {} {} {} {} {} {}\npair_coeff * *\n", name, constants.kn,
                       constants.kt, constants.gamma_n, constants.gamma_t, constants.friction,
                       constants.gamma_t > 0 ? 1 : 0);
  };
  return std::holds_alternative<Hooke>(law) ? style("hooke", std::get<Hooke>(law))
                                            : style("hertz", std::get<Hertz>(law));
}

/// As LAMMPS's own chute benchmark has them. A flow without a floor is spared them.
std::string fixes(const Flow& flow) {
  const Vec3 gravity = flow.options.gravity;
  if (!flow.balls.clump.empty())
    return "neigh_modify exclude molecule/intra all\nfix 1 all rigid/small molecule\n";
  if (flow.balls.frozen.empty()) return "fix 1 all nve/sphere\n";
  return fmt::format(
      "group floor type 2\ngroup free subtract all floor\nneigh_modify exclude group floor floor\n"
      "fix 1 all gravity {} vector {} {} {}\nfix 2 floor freeze\nfix 3 free nve/sphere\n",
      length(gravity), gravity.x, gravity.y, gravity.z);
}

}  // namespace

// `reduce/multi` halves the ghosts of unequal grains, and needs Newton's third law across ranks.
std::string flow_commands(const Flow& flow, std::int64_t steps, double skin) {
  const std::string list = list_style(flow.balls, skin);
  const char* reading = flow.balls.clump.empty() ? "read_data balls.data"
                                                 : "atom_modify map array\nfix mol all property/atom mol "
                                                   "ghost yes\nread_data balls.data fix mol NULL Molecules";
  const char* energy = flow.balls.clump.empty() ? "ke" : "ke/rigid 1";
  return fmt::format(
      "newton {}\ncomm_modify vel yes\nprocessors * * 1\n{}\n{}{}neigh_modify every 1 delay 0\n"
      "timestep {}\n{}compute energy all {}\nthermo_style custom step c_energy\nthermo_modify norm no\n"
      "run {}\nprint \"energy: $(c_energy:%.17g)\"\n",
      list.find("multi") == std::string::npos ? "off" : "on", reading, pair_style(flow.options), list,
      flow.options.dt, fixes(flow), energy, steps);
}

double number_after(const std::string& log, const std::string& label) {
  const std::size_t at = log.rfind(label);
  if (at == std::string::npos) throw std::runtime_error("LAMMPS did not print \"" + label + '"');
  return std::stod(log.substr(at + label.size(), 40));
}

}  // namespace carom::benchmarks
