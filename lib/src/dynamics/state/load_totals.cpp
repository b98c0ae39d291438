#include "dynamics/state/load_totals.hpp"

#include <algorithm>

#include "carom/error.hpp"

namespace carom::dynamics {
namespace {

constexpr std::size_t kVirialSums = 9;
constexpr std::size_t kSumsOfAWall = 6;

}  // namespace

// A resumed run may have more walls than the saved one, or fewer.
LoadTotals::LoadTotals(const LoadSums& saved, std::size_t walls, const Decomposition& ranks)
    : parts_(1), steps_(saved.steps) {
  if (saved.terms.size() < kVirialSums || (saved.terms.size() - kVirialSums) % kSumsOfAWall != 0)
    throw Error("the state has " + std::to_string(saved.terms.size()) +
                " sums of loads; it needs nine, and six for each wall");
  if (ranks.share().number != 0) return;
  for (std::size_t k = 0; k < std::min(saved.terms.size(), kVirialSums + kSumsOfAWall * walls); ++k) {
    for (const double term : saved.terms[k]) {
      const std::size_t of_walls = k - kVirialSums;
      (k < kVirialSums ? parts_[0].virial.sums[k]
                       : parts_[0].walls[of_walls / kSumsOfAWall][of_walls % kSumsOfAWall])
          .add(term);
    }
  }
}

LoadSums LoadTotals::for_walls(const LoadSums& saved,
                               std::span<const std::optional<std::size_t>> saved_places) {
  LoadSums sums = saved;
  sums.terms.resize(kVirialSums);
  for (const std::optional<std::size_t> wall : saved_places) {
    for (std::size_t k = 0; k < kSumsOfAWall; ++k) {
      const std::size_t place = wall ? kVirialSums + kSumsOfAWall * *wall + k : saved.terms.size();
      sums.terms.push_back(place < saved.terms.size() ? saved.terms[place] : std::vector<double>());
    }
  }
  return sums;
}

std::span<LoadTotals::Part> LoadTotals::parts(std::size_t workers) {
  parts_.resize(std::max(parts_.size(), workers));
  return parts_;
}

void LoadTotals::Part::add_reaction(std::uint32_t wall, Vec3 lever, const Load& on_ball,
                                    double share_of_step) {
  const Vec3 torque = cross(lever, on_ball.force) + on_ball.torque;
  WallSums& sums = walls[wall];
  for (std::size_t axis = 0; axis < 3; ++axis) {
    sums[axis].add(-share_of_step * on_ball.force[axis]);
    sums[3 + axis].add(-share_of_step * torque[axis]);
  }
}

std::vector<WallLoad> LoadTotals::mean_wall_loads(std::size_t walls, Decomposition& ranks) const {
  const auto steps = static_cast<double>(steps_);
  std::vector<WallLoad> loads(walls);
  for (const auto& [wall, sums] : of_walls(ranks)) {
    loads[wall] = {Vec3{sums[0].value(), sums[1].value(), sums[2].value()} / steps,
                   Vec3{sums[3].value(), sums[4].value(), sums[5].value()} / steps};
  }
  return loads;
}

std::array<double, 9> LoadTotals::mean_virial(Decomposition& ranks) const {
  std::array<double, 9> means = virial(ranks).values();
  for (double& mean : means) mean /= static_cast<double>(steps_);
  return means;
}

LoadSums LoadTotals::save(std::size_t walls, Decomposition& ranks) const {
  LoadSums saved{steps_, std::vector<std::vector<double>>(kVirialSums + kSumsOfAWall * walls)};
  std::ranges::transform(virial(ranks).sums, saved.terms.begin(), &ExactSum::terms);
  for (const auto& [wall, sums] : of_walls(ranks))
    std::ranges::transform(sums, &saved.terms[kVirialSums + kSumsOfAWall * wall], &ExactSum::terms);
  return saved;
}

std::map<std::uint32_t, LoadTotals::WallSums> LoadTotals::of_walls(Decomposition& ranks) const {
  struct Entry {
    std::uint32_t wall;
    WallSums sums;
  };
  std::vector<Entry> own;
  for (const Part& part : parts_) {
    for (const auto& [wall, sums] : part.walls) own.push_back({wall, sums});
  }
  std::map<std::uint32_t, WallSums> whole;
  for (const auto& [wall, sums] : ranks.gathered(std::move(own))) {
    for (std::size_t k = 0; k < sums.size(); ++k) whole[wall][k].add(sums[k]);
  }
  return whole;
}

Virial LoadTotals::virial(Decomposition& ranks) const {
  Virial own;
  for (const Part& part : parts_) own.add(part.virial);
  return ranks.merged(own);
}

}  // namespace carom::dynamics
