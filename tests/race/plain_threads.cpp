// Threads for the race check. ThreadSanitizer cannot see how a prebuilt oneTBB orders its threads' work, and
// would report races that are not there. Here each worker is a new thread, so all of them run at once and
// nothing orders them but the start and the end of their loop.
#include <thread>
#include <vector>

#include "parallel/threads.hpp"

namespace carom::parallel {

struct Threads::Arena {};

Threads::Threads(int most) : most_(most) {}

std::size_t Threads::count() const { return most_ > 0 ? static_cast<std::size_t>(most_) : 4; }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
void Threads::run(std::size_t workers, bool /*nested*/, FunctionRef<void(std::size_t)> work) const {
  std::vector<std::jthread> threads;
  threads.reserve(workers);
  for (std::size_t worker = 0; worker < workers; ++worker) threads.emplace_back(work, worker);
}

}  // namespace carom::parallel
