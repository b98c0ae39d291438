#include "carom/detector.hpp"

#include "search/pair_search.hpp"

namespace carom {

using BallProblem = Problem<BallView>;
using BoxProblem = Problem<BoxView>;

struct Detector::Impl : PairSearch {
  using PairSearch::PairSearch;
};

Detector::Detector(const SearchOptions& options) : impl_(std::make_unique<Impl>(options)) {}
Detector::Detector(Detector&&) noexcept = default;
Detector& Detector::operator=(Detector&&) noexcept = default;
Detector::~Detector() = default;

std::span<const Pair> Detector::pairs(const BallView& balls) & {
  return impl_->pairs(BallProblem::within(balls));
}
std::span<const Pair> Detector::pairs(const BoxView& boxes) & {
  return impl_->pairs(BoxProblem::within(boxes));
}
std::span<const Pair> Detector::pairs_between(const BallView& first, const BallView& second) & {
  return impl_->pairs(BallProblem::between(first, second));
}
std::span<const Pair> Detector::pairs_between(const BoxView& first, const BoxView& second) & {
  return impl_->pairs(BoxProblem::between(first, second));
}

std::uint64_t Detector::count(const BallView& balls) { return impl_->count(BallProblem::within(balls)); }
std::uint64_t Detector::count(const BoxView& boxes) { return impl_->count(BoxProblem::within(boxes)); }
std::uint64_t Detector::count_between(const BallView& first, const BallView& second) {
  return impl_->count(BallProblem::between(first, second));
}
std::uint64_t Detector::count_between(const BoxView& first, const BoxView& second) {
  return impl_->count(BoxProblem::between(first, second));
}

void Detector::stream(const BallView& balls, const Receiver& receive) {
  impl_->stream(BallProblem::within(balls), receive);
}
void Detector::stream(const BoxView& boxes, const Receiver& receive) {
  impl_->stream(BoxProblem::within(boxes), receive);
}
void Detector::stream_between(const BallView& first, const BallView& second, const Receiver& receive) {
  impl_->stream(BallProblem::between(first, second), receive);
}
void Detector::stream_between(const BoxView& first, const BoxView& second, const Receiver& receive) {
  impl_->stream(BoxProblem::between(first, second), receive);
}

const SearchOptions& Detector::options() const { return impl_->options(); }
const SearchStats& Detector::stats() const { return impl_->stats(); }

std::vector<Pair> find_pairs(const BallView& balls, const SearchOptions& options) {
  return PairSearch(options).owned_pairs(BallProblem::within(balls));
}
std::vector<Pair> find_pairs(const BoxView& boxes, const SearchOptions& options) {
  return PairSearch(options).owned_pairs(BoxProblem::within(boxes));
}
std::vector<Pair> find_pairs_between(const BallView& first, const BallView& second,
                                     const SearchOptions& options) {
  return PairSearch(options).owned_pairs(BallProblem::between(first, second));
}
std::vector<Pair> find_pairs_between(const BoxView& first, const BoxView& second,
                                     const SearchOptions& options) {
  return PairSearch(options).owned_pairs(BoxProblem::between(first, second));
}

}  // namespace carom
