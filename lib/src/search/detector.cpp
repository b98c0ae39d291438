#include "carom/detector.hpp"

#include "search/pair_search.hpp"

namespace carom {

using BallProblem = Problem<BallView>;
using BoxProblem = Problem<BoxView>;

Detector::Detector(const SearchOptions& options) : search_(std::make_unique<PairSearch>(options)) {}
Detector::Detector(Detector&&) noexcept = default;
Detector& Detector::operator=(Detector&&) noexcept = default;
Detector::~Detector() = default;

std::span<const Pair> Detector::pairs(const BallView& balls) & {
  return search_->pairs(BallProblem::within(balls));
}
std::span<const Pair> Detector::pairs(const BoxView& boxes) & {
  return search_->pairs(BoxProblem::within(boxes));
}
std::span<const Pair> Detector::pairs(const BallView& first, const BallView& second) & {
  return search_->pairs(BallProblem::between(first, second));
}
std::span<const Pair> Detector::pairs(const BoxView& first, const BoxView& second) & {
  return search_->pairs(BoxProblem::between(first, second));
}

std::uint64_t Detector::count(const BallView& balls) { return search_->count(BallProblem::within(balls)); }
std::uint64_t Detector::count(const BoxView& boxes) { return search_->count(BoxProblem::within(boxes)); }
std::uint64_t Detector::count(const BallView& first, const BallView& second) {
  return search_->count(BallProblem::between(first, second));
}
std::uint64_t Detector::count(const BoxView& first, const BoxView& second) {
  return search_->count(BoxProblem::between(first, second));
}

void Detector::stream(const BallView& balls, const Receiver& receive) {
  search_->stream(BallProblem::within(balls), receive);
}
void Detector::stream(const BoxView& boxes, const Receiver& receive) {
  search_->stream(BoxProblem::within(boxes), receive);
}
void Detector::stream(const BallView& first, const BallView& second, const Receiver& receive) {
  search_->stream(BallProblem::between(first, second), receive);
}
void Detector::stream(const BoxView& first, const BoxView& second, const Receiver& receive) {
  search_->stream(BoxProblem::between(first, second), receive);
}

const SearchOptions& Detector::options() const { return search_->options(); }
const SearchStats& Detector::stats() const { return search_->stats(); }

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
