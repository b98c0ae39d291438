#include "trace_file.hpp"

#include <sstream>

#include "carom/error.hpp"
#include "io/stream/output_file.hpp"
#include "io/stream/text.hpp"
#include "parallel/tracer.hpp"
#include "report.hpp"

namespace carom::command {
namespace {

void write_trace(const std::string& path, const std::string& own_events, parallel::Peers& peers) {
  const parallel::Share share = peers.share();
  std::optional<io::OutputFile> file;
  if (share.number == 0) file.emplace(path).write(parallel::Tracer::kOpening);
  for (std::uint64_t sender = 0; sender < share.of; ++sender) {
    std::vector<std::vector<char>> lists(share.of);
    if (sender == share.number) lists[0].assign(own_events.begin(), own_events.end());
    const std::vector<char> events = peers.delivered(std::move(lists));
    if (file) file->write({events.data(), events.size()});
  }
  if (!file) return;
  file->write(parallel::Tracer::kClosing);
  file->commit();
}

}  // namespace

void plan_trace(const std::optional<std::string>& path, FilePlan& plan) {
  if (path && !io::lowered(*path).ends_with(".json"))
    throw Error(*path + ": the trace's name must end in .json");
  plan.writes(path);
}

TraceFile::TraceFile(std::optional<std::string> path, parallel::Peers& peers)
    : path_(std::move(path)), peers_(peers) {
  if (!path_) return;
  // Each process counts time from its own start, so they start together.
  peers.any(false);
  trace_.emplace();
}

void TraceFile::write() {
  if (!trace_) return;
  std::ostringstream events;
  parallel::Tracer::of(*trace_).write_events(events, peers_.share().number);
  const bool is_full = trace_->is_full();
  trace_.reset();
  if (peers_.any(is_full))
    print_notes(
        {*path_ + " has only the first million events; to trace later steps, resume from a checkpoint"});
  write_trace(*path_, events.str(), peers_);
}

}  // namespace carom::command
