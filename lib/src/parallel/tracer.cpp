#include "parallel/tracer.hpp"

#include <algorithm>
#include <new>
#include <ostream>
#include <string>

#include "carom/error.hpp"

namespace carom {
namespace parallel {
namespace {

/// So that a loop which is not traced pays for one load, and no lock.
std::atomic<bool> is_tracing = false;
std::mutex tracer_mutex;
std::shared_ptr<Tracer> active_tracer;

/// From whole numbers, since the host's locale and rounding are its own.
std::string microseconds(WallClock::duration time) {
  const auto nanoseconds = std::max<std::int64_t>(std::chrono::nanoseconds(time).count(), 0);
  return std::to_string(nanoseconds / 1000) + '.' + std::to_string(1000 + nanoseconds % 1000).substr(1);
}

}  // namespace

void Tracer::Log::add(const char* stage, WallClock::time_point start,
                      std::optional<std::size_t> task) noexcept try {
  // Room is granted in lots, so that threads seldom meet at the count.
  constexpr std::size_t kLot = 256;
  const WallClock::time_point end = WallClock::now();
  const std::scoped_lock lock(mutex_);
  if (events_.size() % kLot == 0 && tracer_.granted_events_.fetch_add(kLot) + kLot > kMostEvents)
    tracer_.is_full_ = true;
  if (!tracer_.is_full_) events_.push_back({stage, start, end, task});
} catch (const std::bad_alloc&) {
  tracer_.is_full_ = true;
}

std::shared_ptr<Tracer> Tracer::active() {
  if (!is_tracing.load(std::memory_order_relaxed)) return nullptr;
  const std::scoped_lock lock(tracer_mutex);
  return active_tracer && !active_tracer->is_full() ? active_tracer : nullptr;
}

Tracer::Log& Tracer::own_log() noexcept {
  const std::scoped_lock lock(mutex_);
  const auto own = std::ranges::find(logs_, std::this_thread::get_id(), &Log::thread_);
  try {
    return own != logs_.end() ? *own : logs_.emplace_back(*this, std::this_thread::get_id());
  } catch (const std::bad_alloc&) {
    is_full_ = true;
    return logs_.front();
  }
}

void Tracer::write_events(std::ostream& out, std::size_t process) {
  const std::string pid = R"("pid":)" + std::to_string(process + 1);
  out << (process > 0 ? ",\n" : "") << R"({"ph":"M","name":"process_name",)" << pid
      << R"(,"args":{"name":"carom, rank )" << std::to_string(process) << R"("}})";
  const std::scoped_lock lock(mutex_);
  // Perfetto takes a thread's number to be unique among all processes.
  constexpr std::size_t kThreadsInProcess = 10'000;
  for (std::size_t thread = 0; thread < logs_.size(); ++thread) {
    const std::string place = pid + R"(,"tid":)" + std::to_string((process + 1) * kThreadsInProcess + thread);
    out << ",\n"
        << R"({"ph":"M","name":"thread_name",)" << place << R"(,"args":{"name":"thread )"
        << std::to_string(thread) << R"("}})";
    const std::scoped_lock log_lock(logs_[thread].mutex_);
    for (const auto& [stage, start, end, task] : logs_[thread].events_) {
      out << ",\n"
          << R"({"ph":"X","name":")" << stage << R"(","cat":")" << (task ? "task" : "stage") << R"(",)"
          << place << R"(,"ts":)" << microseconds(start - start_) << R"(,"dur":)"
          << microseconds(end - start);
      out << (task ? R"(,"args":{"task":)" + std::to_string(*task) + "}}" : "}");
    }
  }
}

}  // namespace parallel

Trace::Trace() : tracer_(std::make_shared<parallel::Tracer>()) {
  const std::scoped_lock lock(parallel::tracer_mutex);
  if (parallel::active_tracer) throw Error("another Trace is recording; a process has one at a time");
  parallel::active_tracer = tracer_;
  parallel::is_tracing = true;
}

Trace::~Trace() {
  const std::scoped_lock lock(parallel::tracer_mutex);
  parallel::is_tracing = false;
  parallel::active_tracer = nullptr;
}

void Trace::write(std::ostream& out) const {
  out << parallel::Tracer::kOpening;
  tracer_->write_events(out, 0);
  out << parallel::Tracer::kClosing;
}

bool Trace::is_full() const { return tracer_->is_full(); }

}  // namespace carom
