#pragma once

#include "io/formats/frame_sink.hpp"
#include "io/results/load_writers.hpp"
#include "run/job.hpp"

// When a resumed run may cut its log, trajectory or page back to the checkpoint.
namespace carom::command {

bool resumes_its_checkpoint(const RunArguments& arguments);

/// Throws Error if the cut would lose what this run does not write again.
void check_cut(const std::string& path, const io::CutSteps& cut, const RunArguments& arguments,
               const Job& job);

/// Has the world's checkpoints say that these files are its run's. Call it after all checks.
void claim_files(const RunArguments& arguments, const World& world, std::span<const io::LoadSeries> series);

}  // namespace carom::command
