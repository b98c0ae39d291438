#include "reduce/pair_collector.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "parallel/stage.hpp"

namespace carom::reduce {
namespace {

/// A part of this many rows is sorted within the L1 and L2 caches.
constexpr unsigned kUsualPartBits = 12;
/// Small inputs still get enough parts to share out, and large ones no more than can be filled at once.
constexpr unsigned kLog2FewestParts = 4;
constexpr unsigned kLog2MostParts = 11;
constexpr unsigned kFewestPartBits = 8;

unsigned part_bits_for(std::size_t rows) {
  const auto bits = std::max(static_cast<unsigned>(std::bit_width(rows)), kFewestPartBits + kLog2FewestParts);
  return std::clamp(kUsualPartBits, bits - kLog2MostParts, bits - kLog2FewestParts);
}

}  // namespace

void PairCollector::start(const Plan& plan, const parallel::Team& team) {
  shares_.make_room(team);
  plan_ = plan;
  part_bits_ = part_bits_for(plan.first_rows.size());
  parts_ = plan.keep ? (plan.first_rows.size() >> part_bits_) + 1 : 0;
  ++search_;
  slabs_.take_back_all();
  limit_ = plan.most_pairs;
  count_ = 0;
  tests_ = 0;
}

void PairCollector::count_new_pairs(Share& share) {
  const std::uint64_t count = count_ += std::exchange(share.new_pairs, 0);
  if (count <= limit_.load(std::memory_order_relaxed)) return;
  const std::scoped_lock lock(raising_);
  if (plan_.raised_limit) limit_ = std::exchange(plan_.raised_limit, nullptr)();
  if (count > limit_) throw TooManyPairs();
}

PairWriter PairCollector::writer() { return PairWriter(*this); }

void PairCollector::finish() {
  used_shares_.clear();
  shares_.for_each([&](Share& share) {
    if (share.search != search_) return;
    used_shares_.push_back(&share);
    tests_ += share.tests;
    count_new_pairs(share);
  });
  parallel::note_traffic([&] { return plan_.keep ? count_ * sizeof(Pair) : 0; });
}

void PairCollector::sort_into(std::span<Pair> sorted, const parallel::Team& team) {
  parallel::note_traffic([&] { return 2 * sorted.size_bytes(); });
  part_starts_.assign(parts_ + 1, 0);
  team.for_each_block(parts_, 1 + 1024 / (1 + used_shares_.size()),
                      [&](std::size_t begin, std::size_t end, std::size_t) {
                        for (const Share* share : used_shares_) {
                          for (std::size_t part = begin; part < end; ++part)
                            part_starts_[part + 1] += share->parts.size(part);
                        }
                      });
  std::partial_sum(part_starts_.begin(), part_starts_.end(), part_starts_.begin());

  constexpr std::size_t kPairsWorthAThread = 2048;
  sorters_.make_room(team);
  const auto reduce = [&](std::size_t part, std::size_t, std::size_t worker) {
    reduce_part(part, sorters_[worker], sorted);
  };
  team.for_each_block(parts_, 1, reduce, 1 + sorted.size() / kPairsWorthAThread);
}

void PairCollector::reduce_part(std::size_t part, PartSorter& sorter, std::span<Pair> sorted) const {
  const std::span<Pair> out = sorted.subspan(part_starts_[part], part_starts_[part + 1] - part_starts_[part]);
  Pair* next = sorter.input(out.size());
  for (const Share* share : used_shares_) next = share->parts.copy_to(part, next);
  sorter.sort_into(out, static_cast<Row>(plan_.first_rows.begin + (part << part_bits_)), part_bits_,
                   plan_.second_end);
}

PairWriter::PairWriter(PairCollector& collector)
    : collector_(&collector), share_(collector.shares_.borrow()) {
  if (share_->search == collector.search_) return;
  share_->parts.reset(collector.parts_, collector.slabs_);
  share_->search = collector.search_;
  share_->new_pairs = share_->tests = 0;
}

void PairWriter::add(std::span<Pair> pairs, std::uint64_t tests) {
  const PairCollector::Plan& plan = collector_->plan_;
  if (!plan.filter.allows_all()) {
    pairs = pairs.first(pairs.size() -
                        std::ranges::remove_if(pairs, [&](Pair p) { return !plan.filter.allows(p); }).size());
  }
  // The count is the one line that all threads write, so they do it seldom.
  constexpr std::uint64_t kPairsBetweenCounts = 1 << 15;
  share_->tests += tests;
  share_->new_pairs += pairs.size();
  if (share_->new_pairs >= kPairsBetweenCounts) collector_->count_new_pairs(*share_);
  if (!plan.keep) return;
  const Row first_row = plan.first_rows.begin;
  const unsigned part_bits = collector_->part_bits_;
  parallel::Buckets<Pair>& parts = share_->parts;
  for (const Pair pair : pairs) parts.append((pair.i - first_row) >> part_bits) = pair;
}

}  // namespace carom::reduce
