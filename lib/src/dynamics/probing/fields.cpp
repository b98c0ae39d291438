#include "dynamics/probing/fields.hpp"

#include <algorithm>

#include "dynamics/probing/bin_means.hpp"
#include "dynamics/probing/field_sample.hpp"
#include "dynamics/probing/names.hpp"
#include "options/declared.hpp"
#include "options/naming_errors.hpp"
#include "parallel/stage.hpp"

namespace carom::dynamics {
namespace {

double bin_count(const Field& field) {
  return static_cast<double>(field.bins[0]) * field.bins[1] * field.bins[2];
}

void check_field(const Field& field, const Setup& setup) {
  constexpr double kMostBins = 1 << 20;
  constexpr double kWidestSmoothing = 16;
  options::check_numbers(field, "");
  if (field.stop < field.start) throw Error("stop is before start");
  if (field.every == 0) throw Error("every is 0; it must be a number of steps from 1 up");
  if (bin_count(field) == 0) throw Error("bins has a 0; give 1 for an axis that is averaged over");
  if (bin_count(field) > kMostBins) throw Error("it has more bins than the limit of 2^20");
  FieldGrid(field, setup).extent().check_span();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string name(1, "xyz"[axis]);
    const double width = (field.box.max[axis] - field.box.min[axis]) / field.bins[axis];
    if (axis == setup.flatness.axis()) {
      if (field.bins[axis] > 1) throw Error("a flat scene has only one bin along " + name);
    } else if (!std::isnormal(width)) {
      throw Error("its box has no width along " + name +
                  "; a line or a plane is a box with one bin across it");
    } else if (field.smoothing > kWidestSmoothing * width ||
               (setup.cell.repeats(axis) && field.smoothing > setup.cell.period(axis))) {
      throw Error("smoothing is more than the limit of 16 bins, or of one period, along " + name);
    }
  }
  if (!field.stage.empty() && std::ranges::count(setup.options.stages, field.stage, &Stage::name) == 0)
    throw Error("no stage is named \"" + field.stage + "\"");
}

/// Just after a step.
bool is_due(const Field& field, const Snapshot& world) {
  if (world.state.steps % field.every != 0) return false;
  const StageProgress& progress = world.state.stages;
  double time = world.state.time();
  if (!field.stage.empty()) {
    if (progress.starts.empty() || progress.is_over ||
        world.setup.options.stages[progress.starts.size() - 1].name != field.stage)
      return false;
    time -= progress.starts.back().time;
  }
  const double rounding = 1e-6 * world.setup.options.dt;
  return field.start - rounding <= time && time <= field.stop + rounding;
}

void sample(const Field& field, const Setup& setup, const ContactSet& contacts, FieldSums& sums) {
  const parallel::Stage stage("field");
  const FieldGrid grid(field, setup);
  sums.numbers.resize(grid.size() * BinLayout::kSize);
  add_sample(field, grid, setup, contacts, sums.numbers);
  ++sums.samples;
}

}  // namespace

void check_fields(const Setup& setup) {
  check_names(setup.options.fields, "field");
  for (const Field& field : setup.options.fields)
    naming_errors("field " + std::to_string(&field - setup.options.fields.data()),
                  [&] { check_field(field, setup); });
}

void check_field_sums(std::span<const FieldSums> sums, std::span<const Field> fields) {
  for (std::size_t k = 0; k < sums.size(); ++k) {
    if (static_cast<double>(sums[k].numbers.size()) !=
        (sums[k].samples > 0 ? bin_count(fields[k]) * BinLayout::kSize : 0))
      throw Error("the state's sums of field " + std::to_string(k) + " do not fit its bins");
  }
}

void step_and_sample(Engine& engine, std::uint64_t count) {
  const std::vector<Field>& fields = engine.setup().options.fields;
  if (fields.empty() || count == 0) return engine.step(count);
  while (count > 0) {
    std::uint64_t batch = count;
    for (const Field& field : fields)
      batch = std::min(batch, field.every - engine.state().steps % field.every);
    engine.step(batch);
    count -= batch;
    for (std::size_t k = 0; k < fields.size(); ++k) {
      if (is_due(fields[k], engine.snapshot()))
        sample(fields[k], engine.setup(), engine.contacts(), engine.field_sums(k));
    }
  }
}

std::vector<FieldValues> field_values(const Snapshot& world, const ContactSet& contacts) {
  std::vector<FieldValues> all;
  for (const Field& field : world.setup.options.fields) {
    const FieldSums& kept = world.state.fields[all.size()];
    FieldSums present;
    if (kept.samples == 0) sample(field, world.setup, contacts, present);
    const FieldSums& sums = kept.samples > 0 ? kept : present;
    const FieldGrid grid(field, world.setup);
    FieldValues means{name_or_number(field.name, "field", all.size()), grid.extent().box(), field.bins,
                      kept.samples, std::vector<FieldBin>(grid.size())};
    for (std::size_t bin = 0; bin < grid.size(); ++bin) {
      means.values[bin] =
          mean_of(std::span(sums.numbers).subspan(bin * BinLayout::kSize, BinLayout::kSize),
                  static_cast<double>(sums.samples), grid.bin_volume(), world.setup.flatness.dimensions());
      means.values[bin].center = grid.center_of(bin);
    }
    all.push_back(std::move(means));
  }
  return all;
}

}  // namespace carom::dynamics
