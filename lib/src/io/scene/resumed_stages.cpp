#include "io/scene/resumed_stages.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dynamics/staging/stage_changes.hpp"
#include "options/declared.hpp"

namespace carom::io {
namespace {

void drop_stages(Checkpoint& saved, SceneRecord& record) {
  const std::vector<StageStart> starts = std::exchange(saved.state.stages, {}).starts;
  saved.options = dynamics::options_after(starts, saved.options);
  saved.options.stages.clear();
  std::tie(record.walls, record.pours) = std::tie(saved.options.walls, saved.options.pours);
  saved.notes.emplace_back(
      "the scene does not have the run's stages, so only what it states itself holds from now on");
}

}  // namespace

void match_stages(const WorldOptions& scene, Checkpoint& saved, SceneRecord& record) {
  StageProgress& progress = saved.state.stages;
  if (progress.starts.empty()) return;
  const WorldOptions& before = saved.options;
  if (scene.stages.empty() || scene.stages.front().name != before.stages.front().name)
    return drop_stages(saved, record);
  constexpr const char* kAdvice =
      "make the change in a new stage at the end, or give the first stage another name to begin all stages "
      "anew from here";
  if (!options::same(scene.walls, record.walls) || !options::same(scene.pours, record.pours) ||
      !options::same(scene.outlets, before.outlets) || scene.bonds.size() != before.bonds.size())
    throw Error(fmt::format(
        "the run's stages have begun, and the scene has other walls, pours, outlets or bonds before them; {}",
        kAdvice));
  for (std::size_t number = 0; number < progress.starts.size(); ++number) {
    const std::string name = dynamics::name_of_stage(before, number);
    if (number >= scene.stages.size())
      throw Error(fmt::format("{} has begun, and the scene lacks it; {}", name, kAdvice));
    std::vector<std::string> changes = options::differences(scene.stages[number], before.stages[number]);
    const auto is_of_end = [](const std::string& field) {
      return field == "duration" || field == "steps" || field == "until";
    };
    if (number + 1 == progress.starts.size() && std::erase_if(changes, is_of_end) > 0)
      progress.is_over = progress.is_met = false;
    if (number + 1 == progress.starts.size() && progress.next_fill) {
      const auto made = [&](std::vector<Fill> fills) {
        fills.resize(std::min<std::uint64_t>(*progress.next_fill, fills.size()));
        return fills;
      };
      if (options::same(made(scene.stages[number].fills), made(before.stages[number].fills)))
        std::erase(changes, "fills");
    }
    if (!changes.empty())
      throw Error(fmt::format("{} has begun, so a resume cannot change its {}; {}", name,
                              fmt::join(changes, ", "), kAdvice));
  }
}

}  // namespace carom::io
