#include "dynamics/step/flow/slab_plan.hpp"

#include <algorithm>
#include <utility>

#include "geometry/shape_math.hpp"
#include "parallel/collect.hpp"

namespace carom::dynamics {
namespace {

using insertion::Grain;

std::uint64_t slab_count(const Inlet& inlet, std::uint64_t grains, std::uint64_t usual_in_slab) {
  // Thinner slabs would reach past their neighbors, so they are made only to keep one's memory small.
  constexpr double kLeastRadiiAcross = 16;
  constexpr std::uint64_t kMostOfUsual = 8;
  constexpr std::uint64_t kMostSlabs = 4096;
  const double across = length(middle(inlet.region.slab(kMostSlabs - 1, kMostSlabs).bounds()) -
                               middle(inlet.region.slab(0, kMostSlabs).bounds()));
  const auto thick = static_cast<std::uint64_t>(std::min<double>(
      kMostSlabs,
      across / (kLeastRadiiAcross * inlet.supply.reach() * inlet.supply.sizes().greatest_radius())));
  const std::uint64_t usual = (grains + usual_in_slab - 1) / usual_in_slab;
  return std::min(std::clamp(thick, (usual + kMostOfUsual - 1) / kMostOfUsual, usual), kMostSlabs);
}

}  // namespace

SlabPlan::SlabPlan(const Inlet& inlet, std::uint64_t count, std::uint64_t usual_in_slab,
                   const Snapshot& world)
    : inlet_(inlet), world_(world) {
  const std::uint64_t slabs =
      count > usual_in_slab && !world.setup.flatness.is_flat() ? slab_count(inlet, count, usual_in_slab) : 1;
  double passed = 0;
  for (std::uint64_t k = 0, next = 0; k < slabs; ++k) {
    const insertion::RegionShape shape = inlet.region.slab(k, slabs);
    passed += shape.volume() / inlet.region.volume();
    const std::uint64_t end =
        k + 1 == slabs ? count
                       : std::min(static_cast<std::uint64_t>(passed * static_cast<double>(count)), count);
    slabs_.push_back({shape, inlet.reach_of(shape), std::exchange(next, end), end});
  }
  form_waves();
}

/// Each slab joins the first wave that has none of its neighbors.
void SlabPlan::form_waves() {
  std::vector<std::size_t> wave_of;
  for (std::size_t k = 0; k < slabs_.size(); ++k) {
    std::vector<bool> is_taken(waves_.size() + 1);
    for (std::size_t other = 0; other < k; ++other) {
      if (!world_.setup.cell.could_meet(slabs_[k].reach, slabs_[other].reach)) continue;
      slabs_[k].neighbors.push_back(other);
      slabs_[other].neighbors.push_back(k);
      is_taken[wave_of[other]] = true;
    }
    slabs_[k].neighbors.push_back(k);
    const std::size_t wave =
        wave_of.emplace_back(std::find(is_taken.begin(), is_taken.end(), false) - is_taken.begin());
    waves_.resize(std::max(waves_.size(), wave + 1));
    waves_[wave].push_back(k);
  }
  std::uint64_t dealt = 0;
  for (const std::vector<std::size_t>& wave : waves_) {
    for (const std::size_t k : wave) slabs_[k].process = dealt++ % world_.setup.ranks->share().of;
  }
}

std::vector<Grain> SlabPlan::place() {
  for (std::uint64_t pass = 0; pass == 0 || pass_on_leftovers(); ++pass) {
    for (const std::vector<std::size_t>& wave : waves_) place_wave(wave, pass);
  }
  std::vector<Grain> own;
  for (Slab& slab : slabs_) {
    const std::vector<Grain> placed = std::move(slab.placed);
    own.insert(own.end(), placed.begin(), placed.end());
  }
  if (!std::ranges::is_sorted(own, {}, &Grain::number)) std::ranges::sort(own, {}, &Grain::number);
  return own;
}

/// Those of all processes, for this one's slabs of the wave, and by slab.
std::vector<std::vector<Sphere>> SlabPlan::obstacles_to(std::span<const std::size_t> wave) const {
  const Setup& setup = world_.setup;
  const std::size_t size = inlet_.supply.balls_in_grain();
  std::vector<std::vector<Obstacle>> by_process(setup.ranks->share().of);
  for (const std::size_t k : wave) {
    const Slab& slab = slabs_[k];
    if (slab.is_full) continue;
    const auto add_near = [&](std::size_t count, const auto& ball_at) {
      const auto near =
          parallel::collect<Obstacle>(count, kBallGrain, setup.team, [&](std::size_t row, auto& found) {
            if (Inlet::is_in_reach(slab.reach, ball_at(row), setup.cell)) found.push_back({k, ball_at(row)});
          });
      by_process[slab.process].insert(by_process[slab.process].end(), near.begin(), near.end());
    };
    add_near(world_.state.balls.size(), [&](std::size_t slot) { return world_.state.balls.sphere[slot]; });
    for (const std::size_t other : slab.neighbors)
      add_near(slabs_[other].placed.size() * size, [&](std::size_t row) {
        return inlet_.supply.ball_of(slabs_[other].placed[row / size], row % size);
      });
  }
  std::vector<std::vector<Sphere>> by_slab(slabs_.size());
  for (const Obstacle& obstacle : setup.ranks->delivered(std::move(by_process)))
    by_slab[obstacle.slab].push_back(obstacle.ball);
  return by_slab;
}

void SlabPlan::place_wave(std::span<const std::size_t> wave, std::uint64_t pass) {
  std::vector<std::vector<Sphere>> obstacles = obstacles_to(wave);
  for (const std::size_t k : wave) {
    Slab& slab = slabs_[k];
    if (!is_own(slab)) continue;
    for (; slab.first_grain < slab.end_grain; ++slab.first_grain)
      slab.waiting.push_back(inlet_.supply[slab.first_grain]);
    if (slab.waiting.empty()) continue;
    const std::vector<Grain> placed =
        inlet_.place(slab.waiting, slab.shape, pass * slabs_.size() + k, std::move(obstacles[k]), world_);
    slab.placed.insert(slab.placed.end(), placed.begin(), placed.end());
  }
}

/// Deals the grains that found no room to the slabs that had room for all. False if there is no such work.
bool SlabPlan::pass_on_leftovers() {
  Decomposition& ranks = *world_.setup.ranks;
  std::vector<std::size_t> newly_full;
  std::vector<std::uint64_t> numbers;
  for (std::size_t k = 0; k < slabs_.size(); ++k) {
    if (!slabs_[k].waiting.empty()) newly_full.push_back(k);
    for (const Grain& grain : std::exchange(slabs_[k].waiting, {})) numbers.push_back(grain.number);
  }
  for (const std::size_t k : ranks.gathered(std::move(newly_full))) slabs_[k].is_full = true;
  std::vector<Slab*> open;
  for (Slab& slab : slabs_) {
    if (!slab.is_full) open.push_back(&slab);
  }
  if (open.empty() || ranks.total(numbers.size()) == 0) return false;
  std::vector<std::vector<std::uint64_t>> by_process(ranks.share().of);
  for (const std::uint64_t number : numbers)
    by_process[open[number % open.size()]->process].push_back(number);
  for (const std::uint64_t number : ranks.delivered(std::move(by_process)))
    open[number % open.size()]->waiting.push_back(inlet_.supply[number]);
  return true;
}

}  // namespace carom::dynamics
