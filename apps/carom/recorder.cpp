#include "recorder.hpp"

#include <algorithm>

#include "carom/io/write.hpp"
#include "file_names.hpp"
#include "io/formats/writable.hpp"

namespace carom::command {

void Recorder::check(const RunArguments& arguments, const std::vector<std::filesystem::path>& inputs) {
  std::vector<std::filesystem::path> outputs{arguments.log.value_or(""), arguments.trajectory.value_or(""),
                                             arguments.contacts.value_or(""), arguments.view.value_or("")};
  check_distinct({arguments.resume.value_or("")}, outputs);
  outputs.emplace_back(arguments.checkpoint.value_or(""));
  check_distinct(inputs, outputs);
  // The last state may replace the first, to go on from there.
  check_distinct(outputs, {arguments.output.value_or("")});
  if (arguments.output) io::check_writable(*arguments.output, io::Content::balls);
  if (arguments.contacts) io::check_writable(*arguments.contacts, io::Content::contacts);
  if (arguments.view) Viewer::check(*arguments.view);
  for (const auto& path : {arguments.checkpoint, arguments.log}) {
    if (path) io::OutputFile::check(*path);
  }
}

Recorder::Recorder(const RunArguments& arguments, const World& world, std::uint64_t last_step,
                   Processes& processes)
    : arguments_(arguments),
      world_(world),
      last_step_(last_step),
      processes_(processes),
      saved_step_(world.steps()) {
  const std::string header = arguments.log ? LogRow(world).header : "";
  if (processes.is_first()) {
    const std::string title =
        std::filesystem::path(arguments.scene.value_or(arguments.resume.value_or("The demo"))).filename();
    if (arguments.trajectory) trajectory_.emplace(*arguments.trajectory, world.steps());
    if (arguments.log) log_.emplace(*arguments.log, header, world.steps());
    if (arguments.view)
      viewer_.emplace(*arguments.view,
                      Stage{title, world.options().walls, world.options().gravity, arguments.look});
  }
  record();
  saved_step_.reset();
}

std::uint64_t Recorder::steps_until_due() const {
  const auto until = [&](std::uint64_t every) { return every - world_.steps() % every; };
  const std::uint64_t until_frame =
      arguments_.log || arguments_.trajectory || arguments_.view ? until(arguments_.every) : last_step_;
  return std::min(until_frame,
                  arguments_.checkpoint_every ? until(*arguments_.checkpoint_every) : last_step_);
}

// Frames first: a run that resumes from the checkpoint relies on their being there.
void Recorder::record() {
  if (world_.steps() % arguments_.every == 0) write_frame();
  if (arguments_.checkpoint_every && world_.steps() % *arguments_.checkpoint_every == 0) write_checkpoint();
}

void Recorder::finish() {
  write_frame();
  write_checkpoint();
  const Balls balls = arguments_.output ? processes_.balls_of(world_) : Balls{};
  const std::vector<LiveContact> contacts =
      arguments_.contacts ? processes_.contacts_of(world_) : std::vector<LiveContact>{};
  if (!processes_.is_first()) return;
  if (arguments_.output) io::write_balls(*arguments_.output, balls, world_.options().domain);
  if (arguments_.contacts) io::write_contacts(*arguments_.contacts, contacts);
  if (viewer_) viewer_->finish();
}

void Recorder::write_checkpoint() {
  if (arguments_.checkpoint && std::exchange(saved_step_, world_.steps()) != world_.steps())
    processes_.write_checkpoint(*arguments_.checkpoint, world_, last_step_);
}

void Recorder::write_frame() {
  if (std::exchange(framed_step_, world_.steps()) == world_.steps()) return;
  if (arguments_.log) {
    const LogRow row(world_);
    if (log_) log_->add(row);
  }
  if (!arguments_.trajectory && !arguments_.view) return;
  const Domain& domain = world_.options().domain;
  Balls balls = processes_.balls_of(world_);
  if (trajectory_) trajectory_->add(balls, domain, world_.steps(), world_.time());
  if (viewer_)
    viewer_->add({.balls = std::move(balls), .step = world_.steps(), .time = world_.time()},
                 {.strict = true, .domain = domain});
}

}  // namespace carom::command
