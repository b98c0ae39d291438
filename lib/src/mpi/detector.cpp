#include "carom/mpi/detector.hpp"

#include <optional>

#include "generate/sets.hpp"
#include "geometry/columns.hpp"
#include "mpi/shared_search.hpp"
#include "parallel/float_mode.hpp"

namespace carom::mpi {

class Detector::Impl {
 public:
  explicit Impl(MPI_Comm communicator) : ranks(communicator) {}

  Ranks ranks;
  std::optional<SharedSearch> search;
};

Detector::Detector(MPI_Comm communicator, const SearchOptions& options)
    : impl_(std::make_unique<Impl>(communicator)) {
  const parallel::StandardFloatMode mode;
  impl_->ranks.together([&] { impl_->search.emplace(impl_->ranks, options); });
}
Detector::Detector(Detector&&) noexcept = default;
Detector& Detector::operator=(Detector&&) noexcept = default;
Detector::~Detector() = default;

std::span<const IdPair> Detector::pairs(const BallView& balls, std::span<const Id> ids) & {
  std::span<const IdPair> found;
  impl_->ranks.together([&] { found = impl_->search->pairs(balls, ids); });
  return found;
}

std::uint64_t Detector::count(const BallView& balls) {
  std::uint64_t found = 0;
  impl_->ranks.together([&] { found = impl_->search->count(balls); });
  return found;
}

const SearchStats& Detector::stats() const { return impl_->search->stats(); }
RankStats Detector::rank_stats() const { return impl_->search->rank_stats(); }

Balls generate(MPI_Comm communicator, std::string_view name, std::size_t count, std::uint64_t seed) {
  const parallel::Share share = Ranks::share_in(communicator);
  Balls balls = generate_share(name, count, seed, share);
  number_from(share.first(count), balls);
  return balls;
}

}  // namespace carom::mpi
