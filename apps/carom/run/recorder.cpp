#include "run/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "carom/io/write.hpp"
#include "dynamics/step/engine.hpp"
#include "file_plan.hpp"
#include "io/checkpoint/scene_record.hpp"
#include "io/formats/writable.hpp"
#include "io/results/load_frame.hpp"
#include "run/cut_rule.hpp"
#include "run/field_files.hpp"

namespace carom::command {
namespace {

/// For run.h5: run.failed.h5, or run.failed2.h5 if that is taken, and so on.
std::string name_for_failed(const std::filesystem::path& checkpoint) {
  for (int number = 1;; ++number) {
    std::filesystem::path name = checkpoint;
    name.replace_extension(fmt::format(".failed{}{}", number > 1 ? std::to_string(number) : "",
                                       checkpoint.extension().string()));
    if (std::error_code missing; !std::filesystem::exists(name, missing)) return name;
  }
}

}  // namespace

void Recorder::check(const RunArguments& arguments, const std::vector<std::filesystem::path>& inputs,
                     const WorldOptions& options) {
  if (arguments.output) io::check_extension(*arguments.output, io::Content::balls);
  if (arguments.contacts) io::check_extension(*arguments.contacts, io::Content::contacts);
  if (arguments.bonds) io::check_extension(*arguments.bonds, io::Content::contacts);
  if (arguments.view) Viewer::check_extension(*arguments.view);
  if (arguments.log) RunLog::check_extension(*arguments.log);
  FilePlan plan;
  for (const std::filesystem::path& input : inputs) plan.reads(input);
  if (!resumes_its_checkpoint(arguments)) plan.reads(arguments.resume);
  plan.writes_checkpoint(arguments.checkpoint, arguments.overwrite || resumes_its_checkpoint(arguments));
  plan.writes_trajectory(arguments.trajectory);
  for (const auto& path :
       {arguments.output, arguments.contacts, arguments.bonds, arguments.log, arguments.view})
    plan.writes(path);
  plan_fields(arguments.fields, options, plan);
  LoadRecorder::plan(arguments, options, plan);
  plan_trace(arguments.trace, plan);
  plan.check();
}

Recorder::Recorder(const RunArguments& arguments, const Job& job, Processes& processes)
    : arguments_(arguments),
      job_(job),
      world_(job.world),
      processes_(processes),
      has_log_(arguments.log),
      has_trajectory_(arguments.trajectory),
      has_loads_(arguments.paraview || arguments.ovito),
      has_view_(arguments.view),
      is_picture_(has_view_ && Viewer::is_picture(*arguments.view)),
      saved_step_(resumes_its_checkpoint(arguments) ? std::optional(world_.steps()) : std::nullopt) {
  const std::optional<LogRow> row = arguments.log ? std::optional(LogRow(world_)) : std::nullopt;
  if (!processes.is_first()) return;
  const std::optional<std::uint64_t> first_step =
      arguments.resume ? std::optional(world_.steps()) : std::nullopt;
  if (arguments.trajectory) {
    trajectory_ = io::FrameSink::at(*arguments.trajectory, first_step);
    if (!trajectory_->has_every_column()) io::refuse_foreign_trajectory(*arguments.trajectory);
  }
  if (arguments.log && row) {
    log_.emplace(*arguments.log, *row, first_step, job);
    check_cut(*arguments.log, log_->cut(), arguments, job);
  }
  if (arguments.trajectory) check_cut(*arguments.trajectory, trajectory_->cut(), arguments, job);
  if (has_loads_) loads_.emplace(arguments, job);
  if (arguments.view) {
    const std::string title =
        std::filesystem::path(arguments.scene.value_or(arguments.resume.value_or("The demo"))).filename();
    viewer_.emplace(*arguments.view, Backdrop{title, world_.options().gravity, arguments.look});
    if (first_step) check_cut(*arguments.view, viewer_->keep_frames_before(*first_step), arguments, job);
  }
}

bool Recorder::has_files() const {
  return has_log_ || has_trajectory_ || has_loads_ || has_view_ || !arguments_.fields.empty() ||
         arguments_.output || arguments_.contacts || arguments_.bonds || arguments_.checkpoint;
}

bool Recorder::attempt(const std::function<void()>& work) {
  std::string problem;
  try {
    processes_.together(work);
    return true;
  } catch (const std::bad_alloc&) {
    problem = "out of memory for a file";
  } catch (const std::exception& error) {
    problem = error.what();
  }
  // The run may go on for days.
  if (std::exchange(latest_failure_, problem) != problem)
    fmt::print(stderr, "carom: at step {}, {}\n", world_.steps(), problem);
  if (!failure_) failure_ = problem;
  return false;
}

void Recorder::attempt_growing(bool& is_open, const std::function<void()>& work) {
  if (!is_open || attempt(work)) return;
  is_open = false;
  has_lost_file_ = true;
}

void Recorder::begin() {
  claim_files(arguments_, world_, LoadRecorder::series_of(arguments_, world_.options()));
  trace_.emplace(arguments_.trace, processes_.peers());
  attempt_growing(has_trajectory_, [&] {
    if (trajectory_) trajectory_->begin();
  });
  attempt_growing(has_log_, [&] {
    if (log_) log_->begin();
  });
  attempt_growing(has_loads_, [&] {
    if (loads_) loads_->begin();
  });
  if (is_frame_due()) write_frame(false);
  settle_failures();
}

// The summary gives a probe of hard balls as a log's last row would.
bool Recorder::needs_averages() const {
  return arguments_.log ||
         (!world_.options().probes.empty() && dynamics::Engine::of(world_).setup().collision_law != nullptr);
}

bool Recorder::is_frame_due() const {
  return world_.steps() % arguments_.every == 0 ||
         (job_.follows_stages && dynamics::Engine::of(world_).state().stages.is_over);
}

std::uint64_t Recorder::steps_until_due() const {
  const auto until = [&](std::uint64_t every) { return every - world_.steps() % every; };
  const std::uint64_t until_frame = needs_averages() || has_trajectory_ || has_loads_ || has_view_
                                        ? until(arguments_.every)
                                        : job_.last_step;
  return std::min(until_frame,
                  arguments_.checkpoint_every ? until(*arguments_.checkpoint_every) : job_.last_step);
}

void Recorder::record() {
  if (is_frame_due()) write_frame(false);
  if (arguments_.checkpoint_every && world_.steps() % *arguments_.checkpoint_every == 0) write_checkpoint();
  settle_failures();
}

/// A run that can be resumed from here stops, so that its file can go on without a gap. Any other goes on for
/// the sake of its other files.
void Recorder::settle_failures() {
  if (!std::exchange(has_lost_file_, false)) return;
  write_checkpoint();
  should_stop_ = saved_step_ == world_.steps() || !has_files();
}

void Recorder::finish(bool has_failed) {
  io::record_of(world_).has_failed = has_failed;
  if (attempt([&] { dynamics::Engine::of(world_).check_in_step(); })) write_last_state(has_failed);
  if (arguments_.view)
    attempt([&] {
      if (viewer_) viewer_->finish();
    });
  if (arguments_.trace) attempt([&] { trace_->write(); });
}

void Recorder::write_last_state(bool has_failed) {
  write_frame(true);
  if (has_failed && arguments_.checkpoint) {
    const std::string name = saved_step_ ? name_for_failed(*arguments_.checkpoint) : *arguments_.checkpoint;
    if (attempt([&] { processes_.write_checkpoint(name, world_, job_.saved_last_step()); }))
      failed_checkpoint_ = name;
  } else {
    write_checkpoint();
  }
  if (arguments_.output) {
    attempt([&, path = *arguments_.output] {
      const Balls balls = processes_.balls_of(world_);
      if (processes_.is_first())
        io::write_balls(path, balls, world_.options().domain, world_.steps(), world_.time());
    });
  }
  if (arguments_.contacts) {
    attempt([&, path = *arguments_.contacts] {
      const std::vector<LiveContact> contacts = processes_.contacts_of(world_);
      if (processes_.is_first()) io::write_contacts(path, contacts);
    });
  }
  if (arguments_.bonds) {
    attempt([&, path = *arguments_.bonds] {
      const std::vector<Bond> bonds = processes_.bonds_of(world_);
      if (processes_.is_first()) io::write_bonds(path, bonds);
    });
  }
  write_last_fields();
}

void Recorder::write_last_fields() {
  std::vector<FieldValues> fields;
  if (arguments_.fields.empty() || !attempt([&] { fields = world_.fields(); })) return;
  for (const std::string& path : arguments_.fields)
    attempt([&] {
      if (processes_.is_first()) write_fields(path, fields);
    });
}

std::string Recorder::how_to_go_on() const {
  const std::string name = arguments_.checkpoint.value_or("");
  if (!io::record_of(world_).has_failed)
    return saved_step_ ? fmt::format("step {} is saved; to go on, repeat the command with --resume {}",
                                     *saved_step_, name)
                       : "without a checkpoint, it cannot be resumed";
  const std::string failed =
      failed_checkpoint_.empty() ? "" : "; the failed step is in " + failed_checkpoint_ + ", to look at";
  return (saved_step_ ? fmt::format("step {} is saved; to go on from there, mend the scene and repeat the "
                                    "command with --resume {}",
                                    *saved_step_, name)
                      : "no earlier step is saved") +
         failed;
}

// Frames first: a run that resumes from the checkpoint relies on their being there.
void Recorder::write_checkpoint() {
  // A resumed run saves even its first step, since it may have another scene or last step.
  if (!arguments_.checkpoint || (has_saved_ && saved_step_ == world_.steps())) return;
  attempt_growing(has_trajectory_, [&] {
    if (trajectory_) trajectory_->sync();
  });
  attempt_growing(has_log_, [&] {
    if (log_) log_->sync();
  });
  attempt_growing(has_loads_, [&] {
    if (loads_) loads_->sync();
  });
  if (has_view_ && !job_.is_finished())
    attempt([&] {
      if (viewer_) viewer_->save_progress();
    });
  if (!attempt([&, path = *arguments_.checkpoint] {
        processes_.write_checkpoint(path, world_, job_.saved_last_step());
      }))
    return;
  saved_step_ = world_.steps();
  has_saved_ = true;
}

void Recorder::write_frame(bool is_last) {
  const bool is_new = std::exchange(framed_step_, world_.steps()) != world_.steps();
  std::optional<Balls> balls;
  if (is_new) {
    attempt_growing(has_log_, [&] {
      const LogRow row(world_);
      if (log_) log_->add(row);
    });
    attempt_growing(has_trajectory_, [&] {
      balls = processes_.balls_of(world_);
      if (trajectory_) trajectory_->add({*balls, world_.options().domain, world_.steps(), world_.time()});
    });
  }
  write_drawn_frame(has_trajectory_ ? std::move(balls) : std::nullopt, is_new,
                    has_view_ && (is_picture_ ? is_last : is_new));
}

void Recorder::write_drawn_frame(std::optional<Balls> balls, bool for_loads, bool for_view) {
  const dynamics::Snapshot world = dynamics::Engine::of(world_).snapshot();
  std::vector<LiveContact> contacts;
  std::vector<Bond> bonds;
  const auto fetch = [&] {
    if (!balls) balls = processes_.balls_of(world_);
    io::wrap_into_cell(*balls, world.setup.cell);
    contacts = processes_.contacts_of(world_);
    bonds = processes_.bonds_of(world_);
  };
  if (for_loads)
    attempt_growing(has_loads_, [&] {
      fetch();
      if (loads_) loads_->add(*balls, contacts, bonds);
    });
  if (for_view)
    attempt_growing(has_view_, [&] {
      if (!for_loads || !has_loads_) fetch();
      if (viewer_)
        viewer_->add({{.balls = std::move(*balls), .step = world_.steps(), .time = world_.time()},
                      {.strict = true, .domain = world_.options().domain},
                      placed_walls(world.walls.all()),
                      links_of(contacts, bonds)});
    });
}

}  // namespace carom::command
