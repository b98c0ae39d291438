#include "run/cut_rule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/checkpoint/scene_record.hpp"
#include "numeric/mix.hpp"

namespace carom::command {
namespace {

/// Without its folder, since runs are moved. A hash, since JSON cannot hold every name.
std::uint64_t name_hash(const std::filesystem::path& path) {
  std::uint64_t hash = 0;
  for (const char letter : path.filename().string()) hash = mix(hash + static_cast<unsigned char>(letter));
  return hash;
}

}  // namespace

bool resumes_its_checkpoint(const RunArguments& arguments) {
  std::error_code missing;
  return arguments.resume && arguments.checkpoint &&
         std::filesystem::equivalent(*arguments.resume, *arguments.checkpoint, missing);
}

void check_cut(const std::string& path, const io::CutSteps& cut, const RunArguments& arguments,
               const Job& job) {
  if (cut.last == 0 || arguments.overwrite) return;
  const std::vector<std::uint64_t>& own = io::record_of(job.world).file_names;
  const bool is_own = std::ranges::count(own, name_hash(path)) > 0;
  // After a kill, a run's files are ahead of its own checkpoint.
  if ((is_own || !io::record_of(job.world).fills) && resumes_its_checkpoint(arguments)) return;
  if ((is_own || own.empty()) && !job.has_changed && cut.last <= job.last_step &&
      cut.divisor % arguments.every == 0)
    return;
  throw Error(fmt::format(
      "{}: it goes on to step {}, and this run would cut it back to step {} and not write the same again; "
      "choose another name, or give --overwrite",
      path, cut.last, job.world.steps()));
}

void claim_files(const RunArguments& arguments, const World& world, std::span<const io::LoadSeries> series) {
  std::vector<std::uint64_t>& own = io::record_of(world).file_names;
  const auto claim = [&](const std::filesystem::path& path) {
    if (std::ranges::count(own, name_hash(path)) == 0) own.push_back(name_hash(path));
  };
  for (const auto& path : {arguments.log, arguments.trajectory, arguments.view}) {
    if (path) claim(*path);
  }
  for (const io::LoadSeries& one : series) claim(one.path);
}

}  // namespace carom::command
