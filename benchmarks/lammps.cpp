#include "lammps.hpp"

#include <fmt/os.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "geometry/lattice.hpp"
#include "parallel/team.hpp"

namespace carom::benchmarks {

bool Lammps::is_installed() {
  return std::system("command -v lmp >/dev/null && command -v mpirun >/dev/null") == 0;
}

Lammps::Lammps(const Balls& balls, const Domain& domain) {
  std::string name = std::filesystem::temp_directory_path() / "carom-lammps-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
  auto data = fmt::output_file((folder_ / "balls.data").string());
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
  const Lattice lattice(domain);
  for (std::size_t row = 0; row < balls.size(); ++row) {
    const Vec3 center = lattice.inside_cell({balls.x[row], balls.y[row], balls.z[row]});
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

Lammps::~Lammps() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::optional<std::string> Lammps::run(const std::string& commands, int seconds) const {
  std::ofstream(folder_ / "in") << "units lj\natom_style sphere\nboundary" << boundary_ << '\n' << commands;
  // The folder's name goes through the environment, so that the shell never reads it as a command.
  setenv("CAROM_LAMMPS_FOLDER", folder_.c_str(), 1);
  const std::string line = fmt::format(
      "cd \"$CAROM_LAMMPS_FOLDER\" && timeout {} mpirun {} --bind-to none -np {} lmp -in in -log log "
      "</dev/null >/dev/null 2>&1",
      seconds, geteuid() == 0 ? "--allow-run-as-root" : "", parallel::Team().size());
  if (std::system(line.c_str()) != 0) return std::nullopt;
  return (std::ostringstream() << std::ifstream(folder_ / "log").rdbuf()).str();
}

double number_after(const std::string& log, const std::string& label) {
  const std::size_t at = log.rfind(label);
  if (at == std::string::npos) throw std::runtime_error("LAMMPS did not print \"" + label + '"');
  return std::stod(log.substr(at + label.size(), 40));
}

}  // namespace carom::benchmarks
