#include "carom/generate.hpp"

#include <array>
#include <string>

#include "carom/error.hpp"
#include "generate/permutation.hpp"
#include "generate/recipes.hpp"
#include "generate/sets.hpp"
#include "geometry/limits.hpp"
#include "parallel/float_mode.hpp"
#include "parallel/team.hpp"

namespace carom {
namespace {

/// About a tenth of a millisecond of work.
constexpr std::size_t kGeneratedRowsPerBlock = 4096;

std::vector<recipes::Recipe> all_recipes() {
  std::vector all(recipes::standard_recipes().begin(), recipes::standard_recipes().end());
  for (recipes::Recipe& recipe : all) recipe.set.standard = true;
  all.insert(all.end(), recipes::hard_recipes().begin(), recipes::hard_recipes().end());
  return all;
}

recipes::Recipe find_recipe(std::string_view name) {
  std::string known;
  for (const recipes::Recipe& recipe : all_recipes()) {
    if (recipe.set.name == name) return recipe;
    known.append(known.empty() ? "" : ", ").append(recipe.set.name);
  }
  throw Error("there is no set of balls named \"" + std::string(name) + "\"; choose from " + known);
}

/// ContactSet new memory costs as much as placing the balls, so each column is a task.
Balls allocate_balls(std::size_t count, const parallel::Team& team) {
  Balls balls;
  const std::array columns{&balls.x, &balls.y, &balls.z, &balls.radius};
  team.for_each(columns.size(), [&](std::size_t column, std::size_t) { columns[column]->resize(count); });
  return balls;
}

}  // namespace

std::vector<GeneratedSet> generated_sets() {
  std::vector<GeneratedSet> sets;
  for (const recipes::Recipe& recipe : all_recipes()) sets.push_back(recipe.set);
  return sets;
}

Balls generate(std::string_view name, std::size_t count, std::uint64_t seed) {
  return generate_share(name, count, seed, {});
}

Balls generate_share(std::string_view name, std::size_t count, std::uint64_t seed, parallel::Share share) {
  const parallel::StandardFloatMode mode;
  const recipes::Recipe recipe = find_recipe(name);
  if (count > kMostRows) {
    throw Error("cannot generate " + std::to_string(count) + " balls; the most is " +
                std::to_string(kMostRows));
  }
  if (count == 0) return {};

  const parallel::Team team;
  Balls balls = allocate_balls(share.size(count), team);
  const std::size_t first = share.first(count);
  const recipes::Placer place = recipe.plan(count, seed);
  const Permutation shuffled(count, Random(seed, recipes::kShuffleStream));
  team.for_each_block(balls.size(), kGeneratedRowsPerBlock,
                      [&](std::size_t begin, std::size_t end, std::size_t) {
                        for (std::size_t row = begin; row < end; ++row) {
                          const std::size_t index = recipe.shuffled ? shuffled[first + row] : first + row;
                          const recipes::Ball ball = place(index, Random(seed, index));
                          balls.x[row] = ball.center.x;
                          balls.y[row] = ball.center.y;
                          balls.z[row] = ball.center.z;
                          balls.radius[row] = ball.radius;
                        }
                      });
  return balls;
}

}  // namespace carom
