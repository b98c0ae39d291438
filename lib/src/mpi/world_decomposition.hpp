#pragma once

#include <vector>

#include "carom/mpi/rank_stats.hpp"
#include "carom/world_options.hpp"
#include "dynamics/state/decomposition.hpp"
#include "mpi/partition.hpp"
#include "parallel/arrays.hpp"

namespace carom::mpi {

/// Moves a world's balls and ghosts between ranks.
class WorldDecomposition final : public dynamics::Decomposition {
 public:
  WorldDecomposition(Ranks& ranks, const WorldOptions& options)
      : ranks_(ranks), domain_(options.domain), cell_(domain_), team_(options.threads), partition_(cell_) {}

  parallel::Share share() const override { return ranks_.share(); }
  void reduce_bytes(std::span<std::byte> value, Merge merge) override { ranks_.reduce_bytes(value, merge); }
  std::vector<std::byte> gather_bytes(std::span<const std::byte> bytes) override {
    return ranks_.gather_bytes(bytes);
  }
  std::vector<std::byte> deliver_bytes(std::span<const std::span<const std::byte>> messages) override {
    return ranks_.deliver_bytes(messages);
  }

  void set_domain(const Domain& domain) override { cell_ = PeriodicCell(domain_ = domain); }
  void unite_clumps(dynamics::BallStore& balls) override;
  bool migrate(dynamics::BallStore& balls, dynamics::ContactArchive& archive,
               std::span<const double> work) override;
  void add_ghosts(dynamics::BallStore& balls, dynamics::ContactArchive& archive, double skin) override;
  void refresh_ghosts(dynamics::BallStore& balls) override;
  void refresh_ghosts_unasked(dynamics::BallStore& balls) override;
  void refresh_ghost_numbers(std::span<std::uint64_t> by_slot) override;

  std::size_t neighbor_count() const { return neighbors_.size(); }

 private:
  /// By rank.
  using Slots = std::vector<std::vector<dynamics::Slot>>;

  struct Neighbor {
    int rank;
    /// The balls that it has ghosts of, and their latest states.
    std::vector<dynamics::Slot> shown;
    std::vector<Sphere> spheres;
    std::vector<dynamics::Motion> motions;
    std::vector<std::uint64_t> numbers;
    /// The slots of the ghosts of its own.
    std::size_t first_ghost, ghosts;

    /// Sends the shown balls' part of `column`, by way of `outgoing`, and receives the ghosts' part.
    template <class T>
    Ranks::Parcel parcel(T* column, std::vector<T>& outgoing, const parallel::Team& team) const {
      outgoing.resize(shown.size());
      parallel::for_each_row(shown.size(), team, [&](std::size_t k) { outgoing[k] = column[shown[k]]; });
      return {rank, std::as_bytes(std::span(outgoing)),
              std::as_writable_bytes(std::span(column + first_ghost, ghosts))};
    }
  };

  std::span<const Ranks::Parcel> pack_ghosts(dynamics::BallStore& balls);
  bool balance(const dynamics::BallStore& balls, std::span<const double> work);
  std::vector<std::size_t> send(const Slots& slots, dynamics::BallStore& balls,
                                dynamics::ContactArchive& archive, bool keep);

  Ranks& ranks_;
  Domain domain_;
  PeriodicCell cell_;
  parallel::Team team_;
  Partition partition_;
  std::vector<Neighbor> neighbors_;
  std::vector<Ranks::Parcel> parcels_;
};

}  // namespace carom::mpi
