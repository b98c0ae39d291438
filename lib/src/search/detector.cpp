#include "carom/detector.hpp"

#include "geometry/contact_rule.hpp"
#include "geometry/limits.hpp"
#include "parallel/float_mode.hpp"

namespace carom {

class Detector::Impl {
 public:
  SearchOptions options;
  SearchStats stats;
  std::vector<Pair> found;
};

Detector::Detector(const SearchOptions& options) : impl_(std::make_unique<Impl>()) {
  check_length("margin", options.margin);
  impl_->options = options;
}
Detector::Detector(Detector&&) noexcept = default;
Detector& Detector::operator=(Detector&&) noexcept = default;
Detector::~Detector() = default;

std::span<const Pair> Detector::pairs(const BallView& balls) & {
  const parallel::StandardFloatMode mode;
  check_balls(balls);
  const ContactRule rule(impl_->options);
  impl_->found.clear();
  for (Row i = 0; i < balls.size(); ++i) {
    for (Row j = i + 1; j < balls.size(); ++j) {
      if (rule.touch(balls.center(i), balls.radius()[i], balls.center(j), balls.radius()[j])) {
        impl_->found.push_back({i, j});
      }
    }
  }
  return impl_->found;
}

std::uint64_t Detector::count(const BallView& balls) { return pairs(balls).size(); }

void Detector::stream(const BallView& balls, const std::function<void(std::span<const Pair>)>& receive) {
  receive(pairs(balls));
}

const SearchOptions& Detector::options() const { return impl_->options; }
const SearchStats& Detector::stats() const { return impl_->stats; }

std::vector<Pair> find_pairs(const BallView& balls, const SearchOptions& options) {
  Detector detector(options);
  const std::span<const Pair> pairs = detector.pairs(balls);
  return {pairs.begin(), pairs.end()};
}

}  // namespace carom
