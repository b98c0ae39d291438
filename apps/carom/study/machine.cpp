#include "study/machine.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <tuple>

#include "carom/simd.hpp"

namespace carom::command {
namespace {

/// Only some architectures give a model's name.
std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name") && line.find(": ") != std::string::npos)
      return line.substr(line.find(": ") + 2);
  }
  utsname system{};
  uname(&system);
  return system.machine;
}

/// -1 for a CPU that is offline.
int topology(int cpu, const char* name) {
  int value = -1;
  std::ifstream(fmt::format("/sys/devices/system/cpu/cpu{}/topology/{}", cpu, name)) >> value;
  return value;
}

/// As taskset writes them: 0-3,8.
std::string as_ranges(std::vector<int> cpus) {
  std::ranges::sort(cpus);
  std::string text;
  for (std::size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
    while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1) ++last;
    text += fmt::format("{}{}", first > 0 ? "," : "", cpus[first]);
    if (last > first) text += fmt::format("-{}", cpus[last]);
  }
  return text;
}

}  // namespace

Machine Machine::here() {
  Machine machine{.processor = processor_name(),
                  .cpus = static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN)),
                  .allowed = {}};
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  // By its first CPU, each core and how many of its CPUs are allowed.
  std::map<int, int> cores;
  std::vector<std::tuple<int, int, int>> ranked;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    const int first = cpu < sysconf(_SC_NPROCESSORS_CONF) ? topology(cpu, "thread_siblings_list") : -1;
    if (first < 0 && !CPU_ISSET(cpu, &mask)) continue;
    int& siblings = cores[first < 0 ? cpu : first];
    if (CPU_ISSET(cpu, &mask)) ranked.emplace_back(siblings++, topology(cpu, "physical_package_id"), cpu);
  }
  machine.cores = cores.size();
  std::ranges::sort(ranked);
  for (const auto& [sibling, socket, cpu] : ranked) machine.allowed.push_back(cpu);
  return machine;
}

void Machine::describe(Report& report) const {
  report.add_text("version", CAROM_VERSION);
  report.add_text("processor", processor);
  report.add_count("cores", cores);
  report.add_count("cpus", cpus);
  report.add_text("affinity", as_ranges(allowed));
  report.add_text("simd", std::string(simd_target()));
}

std::string Machine::sentence() const {
  return fmt::format("carom {} with {} on {}: {} cores with {} CPUs, of which it may use {}.", CAROM_VERSION,
                     simd_target(), processor, cores, cpus, as_ranges(allowed));
}

}  // namespace carom::command
