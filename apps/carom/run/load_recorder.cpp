#include "run/load_recorder.hpp"

#include "dynamics/staging/stage_changes.hpp"
#include "dynamics/step/engine.hpp"
#include "io/formats/vtk_series.hpp"
#include "io/results/load_frame.hpp"
#include "parallel/float_mode.hpp"
#include "run/cut_rule.hpp"

namespace carom::command {

std::vector<io::LoadSeries> LoadRecorder::series_of(const RunArguments& arguments,
                                                    const WorldOptions& options) {
  if (!arguments.paraview && !arguments.ovito) return {};
  const WorldOptions last = dynamics::last_options(options);
  const io::LoadKinds kinds{!last.bonds.empty(), !last.walls.empty()};
  std::vector<io::LoadSeries> series;
  if (arguments.paraview) series = io::series_for_paraview(*arguments.paraview, kinds);
  if (arguments.ovito)
    std::ranges::copy(io::series_for_ovito(*arguments.ovito, kinds), std::back_inserter(series));
  return series;
}

void LoadRecorder::plan(const RunArguments& arguments, const WorldOptions& options, FilePlan& plan) {
  plan.writes_folder(arguments.paraview);
  plan.writes_folder(arguments.ovito);
  for (const io::LoadSeries& series : series_of(arguments, options)) {
    if (std::error_code missing; std::filesystem::is_directory(series.path.parent_path(), missing))
      plan.writes_trajectory(series.path);
  }
}

LoadRecorder::LoadRecorder(const RunArguments& arguments, const Job& job)
    : world_(job.world), series_(series_of(arguments, world_.options())) {
  for (const auto& [path, write] : series_) {
    sinks_.push_back(
        io::FrameSink::at(path, arguments.resume ? std::optional(world_.steps()) : std::nullopt, write));
    check_cut(path, sinks_.back()->cut(), arguments, job);
  }
}

void LoadRecorder::begin() {
  for (std::size_t k = 0; k < sinks_.size(); ++k) {
    const std::filesystem::path& path = series_[k].path;
    std::filesystem::create_directory(path.parent_path());
    // A viewer that goes by the names would mix those of an earlier, longer run into this one.
    if (path.extension() == ".vtk") io::VtkSeries::remove_frames_from(world_.steps(), path);
    sinks_[k]->begin();
  }
}

void LoadRecorder::add(const Balls& balls, std::span<const LiveContact> contacts,
                       std::span<const Bond> bonds) {
  const parallel::StandardFloatMode float_mode;
  const io::FrameLoads loads = io::loads_of(dynamics::Engine::of(world_).snapshot(), balls, contacts, bonds);
  for (const auto& sink : sinks_)
    sink->add({balls, world_.options().domain, world_.steps(), world_.time(), {}, &loads});
}

void LoadRecorder::sync() {
  for (const auto& sink : sinks_) sink->sync();
}

}  // namespace carom::command
