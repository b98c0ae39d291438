#include "lammps.hpp"

#include <fmt/os.h>

#include <algorithm>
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
    const Vec3 center = cell.inside_cell({balls.x[row], balls.y[row], balls.z[row]});
    const int type = !balls.frozen.empty() && balls.frozen[row] != 0 ? 2 : 1;
    data.print("{} {} {} 1 {} {} {}\n", row + 1, type, 2 * balls.radius[row], center.x, center.y, center.z);
  }
  if (balls.vx.empty()) return;
  data.print("\nVelocities\n\n");
  for (std::size_t row = 0; row < balls.size(); ++row) {
    data.print("{} {} {} {} {} {} {}\n", row + 1, balls.vx[row], balls.vy[row], balls.vz[row], balls.wx[row],
               balls.wy[row], balls.wz[row]);
  }
}

std::optional<std::string> Lammps::run(const std::string& commands, int seconds) const {
  std::ofstream(folder_.path("in")) << "units lj\natom_style sphere\nboundary" << boundary_ << '\n'
                                    << commands;
  if (!folder_.run(fmt::format("timeout {} {} lmp -in in -log log >/dev/null 2>&1", seconds,
                               mpirun(parallel::Team().size()))))
    return std::nullopt;
  return (std::ostringstream() << std::ifstream(folder_.path("log")).rdbuf()).str();
}

std::string flow_commands(const WorldOptions& options, std::int64_t steps) {
  const auto& law = std::get<Hooke>(options.law);
  return fmt::format(
      "newton off\ncomm_modify vel yes\nprocessors * * 1\nread_data balls.data\npair_style "
      "gran/hooke/history {} {} {} 0 {} 0\npair_coeff * *\n"
      "neighbor 0.1 bin\nneigh_modify every 1 delay 0\ntimestep {}\ngroup floor type 2\ngroup free subtract "
      "all floor\n"
      "neigh_modify exclude group floor floor\nfix 1 all gravity 1 vector {} {} {}\nfix 2 floor freeze\nfix "
      "3 free nve/sphere\n"
      "compute energy all ke\nthermo_style custom step c_energy\nthermo_modify norm no\nrun {}\nprint "
      "\"energy: $(c_energy:%.17g)\"\n",
      law.kn, law.kt, law.gamma_n, law.friction, options.dt, options.gravity.x, options.gravity.y,
      options.gravity.z, steps);
}

double number_after(const std::string& log, const std::string& label) {
  const std::size_t at = log.rfind(label);
  if (at == std::string::npos) throw std::runtime_error("LAMMPS did not print \"" + label + '"');
  return std::stod(log.substr(at + label.size(), 40));
}

}  // namespace carom::benchmarks
