#pragma once

#include <atomic>
#include <deque>
#include <iosfwd>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "carom/trace.hpp"
#include "parallel/prefetch.hpp"
#include "parallel/stopwatch.hpp"

namespace carom::parallel {

/// A Trace's workings. Whoever records holds a share of it, so a Trace may end at any time.
class Tracer {
 public:
  /// About 100 MB of text, which a browser still opens.
  static constexpr std::size_t kMostEvents = 1 << 20;

  /// One thread's events. Recording cannot fail: the trace just ends when memory does.
  class alignas(kCacheLine) Log {
   public:
    Log(Tracer& tracer, std::thread::id thread) : tracer_(tracer), thread_(thread) {}

    /// A stage, or one of its tasks, that has just ended.
    void add(const char* stage, WallClock::time_point start, std::optional<std::size_t> task = {}) noexcept;

   private:
    friend class Tracer;

    struct Event {
      const char* stage;
      WallClock::time_point start, end;
      std::optional<std::size_t> task;
    };

    Tracer& tracer_;
    std::thread::id thread_;
    std::mutex mutex_;
    std::deque<Event> events_;
  };

  /// Null unless a Trace is recording.
  static std::shared_ptr<Tracer> active();
  static Tracer& of(const Trace& trace) { return *trace.tracer_; }

  /// The calling thread comes first.
  Tracer() { logs_.emplace_back(*this, std::this_thread::get_id()); }

  Log& own_log() noexcept;
  bool is_full() const { return is_full_; }

  /// A file has the opening, the events of each process in the order of their numbers, and the closing.
  static constexpr const char* kOpening = "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n";
  static constexpr const char* kClosing = "\n]}\n";
  void write_events(std::ostream& out, std::size_t process);

 private:
  WallClock::time_point start_ = WallClock::now();
  std::mutex mutex_;
  std::deque<Log> logs_;
  std::atomic<std::size_t> granted_events_ = 0;
  std::atomic<bool> is_full_ = false;
};

}  // namespace carom::parallel
