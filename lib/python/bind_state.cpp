#include "arrays.hpp"
#include "carom/world.hpp"

namespace carom::python {
namespace {

/// The members that cross as one array, or as one plain value.
template <class Arrays, class Numbers>
void for_each_plain_member(State& state, const Arrays& array, const Numbers& number) {
  array("external_forces", state.external_forces);
  array("external_torques", state.external_torques);
  array("contacts", state.contacts);
  array("begun", state.begun);
  array("outlets", state.outlets);
  array("events", state.events);
  array("half_steps", state.half_steps);
  array("breaks", state.breaks);
  array("walls", state.walls);
  array("clumps", state.clumps);
  array("clump_offsets", state.clump_offsets);
  number("started_bonds", state.started_bonds);
  number("steps", state.steps);
  number("next_id", state.next_id);
  number("remainder", state.remainder);
  number("peak_overlap", state.peak_overlap);
  number("halvings", state.halvings);
  number("has_coupling", state.has_coupling);
}

constexpr std::array kLoadSums{std::pair("load_sums", &State::load_sums),
                               std::pair("stage_load_sums", &State::stage_load_sums)};

using PourTuple = std::tuple<std::pair<std::uint64_t, double>, std::pair<std::uint64_t, double>,
                             std::vector<std::uint64_t>>;

using StagesTuple = std::tuple<std::vector<std::pair<std::uint64_t, double>>, bool, bool, std::uint64_t,
                               double, std::tuple<double, double, double>, std::optional<std::uint64_t>>;

StagesTuple tuple_of(const StageProgress& progress) {
  const auto [x, y, z] = progress.wall_origin;
  StagesTuple members{
      {},        progress.is_over,  progress.is_met, progress.calm_looks, progress.peak_energy,
      {x, y, z}, progress.next_fill};
  for (const auto [step, time] : progress.starts) std::get<0>(members).emplace_back(step, time);
  return members;
}

StageProgress progress_from(const StagesTuple& members) {
  const auto& [starts, is_over, is_met, calm_looks, peak_energy, origin, next_fill] = members;
  StageProgress progress{{},          is_over,
                         is_met,      calm_looks,
                         peak_energy, {std::get<0>(origin), std::get<1>(origin), std::get<2>(origin)},
                         next_fill};
  for (const auto& [step, time] : starts) progress.starts.push_back({step, time});
  return progress;
}

py::dict members_of(const World& world) {
  State state = without_gil([&] { return world.state(); });
  py::dict members;
  for_each_plain_member(
      state, [&](const char* name, auto& array) { members[name] = block_of(std::move(array)); },
      [&](const char* name, auto number) { members[name] = number; });
  members["balls"] = columns_of(std::move(state.balls));
  members["clock"] = std::tuple(state.clock.dt, state.clock.since_step, state.clock.since_time);
  for (const auto& [name, member] : kLoadSums) {
    const std::optional<LoadSums>& sums = state.*member;
    members[name] = sums ? py::cast(std::pair(sums->steps, sums->terms)) : py::none();
  }
  std::vector<PourTuple> pours;
  pours.reserve(state.pours.size());
  for (const auto& [poured, drawn, waiting] : state.pours)
    pours.emplace_back(std::pair(poured.balls, poured.mass), std::pair(drawn.balls, drawn.mass), waiting);
  members["pours"] = pours;
  members["stages"] = tuple_of(state.stages);
  members["cell"] = block_of(state.cell ? std::vector{*state.cell} : std::vector<CellState>());
  const py::dict histories;
  for (auto& [name, numbers] : state.histories) histories[name.c_str()] = block_of(std::move(numbers));
  members["histories"] = histories;
  py::list flows;
  for (const auto& [balls, mass] : state.flows) flows.append(py::make_tuple(balls, mass));
  members["flows"] = flows;
  py::list fields;
  for (auto& [samples, numbers] : state.fields)
    fields.append(py::make_tuple(samples, block_of(std::move(numbers))));
  members["fields"] = fields;
  return members;
}

void restore_from(World& world, const py::dict& members) {
  State state{balls_from(members["balls"])};
  for_each_plain_member(
      state,
      [&]<class T>(const char* name, std::vector<T>& array) { array = Borrowed<T>(members[name]).copy(); },
      [&]<class T>(const char* name, T& number) { number = py::cast<T>(members[name]); });
  state.clock = std::apply([](auto... numbers) { return Clock{numbers...}; },
                           py::cast<std::tuple<double, std::uint64_t, double>>(members["clock"]));
  for (const auto& [name, member] : kLoadSums) {
    if (members[name].is_none()) continue;
    auto [steps, terms] = py::cast<std::pair<std::uint64_t, decltype(LoadSums::terms)>>(members[name]);
    state.*member = {steps, std::move(terms)};
  }
  for (const auto& [poured, drawn, waiting] : py::cast<std::vector<PourTuple>>(members["pours"]))
    state.pours.push_back({{poured.first, poured.second}, {drawn.first, drawn.second}, waiting});
  for (const auto& [name, numbers] : py::cast<py::dict>(members["histories"]))
    state.histories.push_back({py::str(name), Borrowed<double>(numbers).copy()});
  for (const CellState& cell : Borrowed<CellState>(members["cell"]).copy()) state.cell = cell;
  for (auto& [balls, mass] :
       py::cast<std::vector<std::pair<std::int64_t, std::vector<double>>>>(members["flows"]))
    state.flows.push_back({balls, std::move(mass)});
  for (const auto& [samples, numbers] :
       py::cast<std::vector<std::pair<std::uint64_t, py::buffer>>>(members["fields"]))
    state.fields.push_back({samples, Borrowed<double>(numbers).copy()});
  state.stages = progress_from(py::cast<StagesTuple>(members["stages"]));
  without_gil([&] { world.restore(state); });
}

}  // namespace

void bind_state(py::module_& module) {
  module.def("state_of", members_of);
  module.def("restore", restore_from);
}

}  // namespace carom::python
