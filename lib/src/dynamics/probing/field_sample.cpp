#include "dynamics/probing/field_sample.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "dynamics/observe/observation.hpp"
#include "dynamics/state/type_filter.hpp"
#include "dynamics/step/clumps/clump_loads.hpp"
#include "dynamics/step/contacts/contact_forces.hpp"
#include "numeric/binned_sum.hpp"
#include "parallel/per_worker.hpp"

namespace carom::dynamics {
namespace {

struct BinSample {
  std::size_t bin;
  std::array<BinnedSum, BinLayout::kSize> sums;
};

/// The bins that something has reached.
class ReachedBins {
 public:
  BinSample& at(std::size_t bin, const FieldGrid& grid) {
    if (places_.empty()) places_.resize(grid.size());
    if (places_[bin] == 0) {
      samples_.push_back({bin, {}});
      places_[bin] = static_cast<std::uint32_t>(samples_.size());
    }
    return samples_[places_[bin] - 1];
  }

  void add(std::span<const BinSample> others, const FieldGrid& grid) {
    for (const auto& [bin, sums] : others) {
      BinSample& own = at(bin, grid);
      for (std::size_t k = 0; k < sums.size(); ++k) own.sums[k].add(sums[k]);
    }
  }

  std::vector<BinSample> take() {
    places_.clear();
    return std::exchange(samples_, {});
  }

 private:
  /// One more than the place in `samples_`, or 0.
  std::vector<std::uint32_t> places_;
  std::vector<BinSample> samples_;
};

struct BinValues {
  std::size_t bin;
  std::array<double, BinLayout::kSize> values;

  static BinValues of(const BinSample& sample) {
    BinValues rounded{sample.bin, {}};
    std::ranges::transform(sample.sums, rounded.values.begin(), &BinnedSum::value);
    return rounded;
  }
};

/// One rank joins the parts of each bin, so that what a rank holds does not grow with their number.
std::vector<BinValues> values_of_all_ranks(ReachedBins bins, const FieldGrid& grid, parallel::Peers& ranks) {
  std::vector<std::vector<BinSample>> outgoing(ranks.share().of);
  for (const BinSample& sample : bins.take()) outgoing[sample.bin % outgoing.size()].push_back(sample);
  bins.add(ranks.delivered(std::move(outgoing)), grid);
  std::vector<BinValues> own;
  std::ranges::transform(bins.take(), std::back_inserter(own), BinValues::of);
  return ranks.gathered(std::move(own));
}

class PatchSampler {
 public:
  PatchSampler(const Field& field, const FieldGrid& grid, const Setup& setup, const ContactSet& contacts,
               ReachedBins& bins)
      : field_(field), grid_(grid), setup_(setup), contacts_(contacts), balls_(contacts.balls), bins_(bins) {}

  void add(const Patch& patch) {
    for (Slot lead = patch.begin; lead < patch.end; ++lead) {
      if (!balls_.is_vacant(lead) && balls_.lead_of(lead) == lead) add_grain(lead);
    }
    for_each_inner_lever(patch, setup_, balls_,
                         [&](Slot slot, Vec3 lever, Vec3 force) { add_line(slot, lever, lever, force); });
    const std::vector<ContactPlace> owned = owned_contacts(patch);
    const std::vector<ContactForces> forces = forces_of(owned, setup_, balls_);
    for (std::size_t k = 0; k < owned.size(); ++k) {
      const auto [normal, depth] = contacts_.overlap_of(patch, owned[k].contact);
      const auto [a, b] = patch.slots(owned[k].contact);
      const auto lever_of = [&, each = a == b ? depth : 0.5 * depth, along = normal](Slot slot) {
        return (each - balls_.sphere[slot].radius) * along;
      };
      add_line(a, -lever_of(a), lever_of(a), forces[k].force);
      if (a != b) add_line(b, lever_of(b), lever_of(b), forces[k].force);
    }
  }

 private:
  /// The part of one image of a grain that lies in a bin.
  struct Piece {
    std::size_t bin;
    std::array<double, 3> image;
    Slot slot;
    double share, room;
    std::array<double, BinLayout::kVariables> variables;

    auto place() const { return std::tie(bin, image); }
  };

  /// The balls of a clump share its mass as they do its volume, and have the velocity of its center.
  void add_grain(Slot lead) {
    const bool is_clump = balls_.is_lead(lead);
    const double net_share = is_clump ? net_share_of_room(lead, balls_, setup_.flatness) : 1;
    const auto room_of = [&](Slot slot) { return setup_.flatness.room_of(balls_.sphere[slot].radius); };
    double room = 0;
    for (const Slot slot : balls_.slots_with(lead)) room += room_of(slot);
    pieces_.clear();
    for (const Slot slot : balls_.slots_with(lead))
      cut_ball(slot, is_clump ? room_of(slot) / room : 1, net_share * room_of(slot));
    // A clump is one sample of the motion, however many of its balls a bin holds.
    if (is_clump)
      std::ranges::sort(pieces_, {},
                        [](const Piece& piece) { return std::tie(piece.bin, piece.image, piece.slot); });
    for (std::size_t k = 0; k < pieces_.size();) {
      Piece whole = pieces_[k++];
      for (; is_clump && k < pieces_.size() && pieces_[k].place() == whole.place(); ++k) {
        whole.share += pieces_[k].share;
        whole.room += pieces_[k].room;
      }
      add_piece(whole, balls_.motion[lead].frozen != 0 ? 0 : balls_.motion[lead].mass);
    }
  }

  void cut_ball(Slot slot, double share_of_grain, double room) {
    if (!admits(field_.types, balls_.type[slot])) return;
    const Vec3 center = balls_.sphere[slot].center;
    const double reach = field_.smoothing.value_or(balls_.sphere[slot].radius);
    grid_.extent().for_each_image({center, reach}, [&](Vec3 image) {
      const Vec3 velocity = balls_.grain_velocity(slot) + setup_.cell.gradient()(image - center);
      const Vec3 place = image + (balls_.grain_center(slot) - center);
      const Vec3 edges = balls_.clump_of(slot) != 0 ? setup_.cell.in_edges(image - center) : Vec3{};
      const std::array number{PeriodicCell::nearest_whole(edges.x), PeriodicCell::nearest_whole(edges.y),
                              PeriodicCell::nearest_whole(edges.z)};
      grid_.spread_point(image, reach, [&](std::size_t bin, double share, Vec3 middle) {
        const Vec3 offset = place - middle;
        pieces_.push_back({bin,
                           number,
                           slot,
                           share * share_of_grain,
                           share * room,
                           {1, offset.x, offset.y, offset.z, velocity.x, velocity.y, velocity.z}});
      });
    });
  }

  void add_piece(const Piece& piece, double mass) {
    auto& sums = bins_.at(piece.bin, grid_).sums;
    sums[BinLayout::kRoom].add(piece.room);
    if (mass == 0) return;
    const auto add_products = [&](double weight, std::size_t count, BinnedSum* next) {
      for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t j = i; j < count; ++j)
          next++->add((weight * piece.variables[i]) * piece.variables[j]);
      }
    };
    add_products(piece.share * mass, BinLayout::kVariables, sums.data());
    sums[BinLayout::kGrains].add(piece.share);
    add_products(piece.share * piece.share * mass, BinLayout::kFirstVelocity,
                 &sums[BinLayout::kSquaredShares]);
  }

  /// A force passes along `way` from the center of a ball.
  void add_line(Slot slot, Vec3 way, Vec3 lever, Vec3 force) {
    if (force == Vec3{} || !admits(field_.types, balls_.type[slot])) return;
    const double reach = field_.smoothing.value_or(0);
    grid_.extent().for_each_image({balls_.sphere[slot].center, length(way) + reach}, [&](Vec3 image) {
      grid_.spread_line(image, way, reach, [&](std::size_t bin, double share, Vec3) {
        BinnedSum* const sums = &bins_.at(bin, grid_).sums[BinLayout::kContacts];
        for (std::size_t k = 0; k < 9; ++k) sums[k].add((share * lever[k / 3]) * force[k % 3]);
      });
    });
  }

  const Field& field_;
  const FieldGrid& grid_;
  const Setup& setup_;
  const ContactSet& contacts_;
  const BallStore& balls_;
  ReachedBins& bins_;
  std::vector<Piece> pieces_;
};

}  // namespace

void add_sample(const Field& field, const FieldGrid& grid, const Setup& setup, const ContactSet& contacts,
                std::span<double> sums) {
  parallel::PerWorker<ReachedBins> of_workers(setup.team);
  setup.team.for_each_block(
      contacts.patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t worker) {
        PatchSampler(field, grid, setup, contacts, of_workers[worker]).add(contacts.patches[index]);
      });
  ReachedBins all = std::move(of_workers[0]);
  for (ReachedBins& other : of_workers.all() | std::views::drop(1)) all.add(other.take(), grid);
  const double volume = grid.bin_volume();
  const auto add = [&](const BinValues& sample) {
    for (std::size_t k = 0; k < BinLayout::kSize; ++k)
      sums[sample.bin * BinLayout::kSize + k] += sample.values[k] / volume;
  };
  if (setup.ranks->is_alone()) {
    for (const BinSample& sample : all.take()) add(BinValues::of(sample));
  } else {
    std::ranges::for_each(values_of_all_ranks(std::move(all), grid, *setup.ranks), add);
  }
}

}  // namespace carom::dynamics
