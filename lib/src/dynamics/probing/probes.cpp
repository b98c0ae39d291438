#include "dynamics/probing/probes.hpp"

#include <algorithm>

#include "dynamics/observe/observation.hpp"
#include "dynamics/probing/grain_statistics.hpp"
#include "dynamics/probing/names.hpp"
#include "dynamics/step/meters/flow_meter.hpp"
#include "options/declared.hpp"
#include "options/naming_errors.hpp"

namespace carom::dynamics {
namespace {

std::vector<Observable> observables_of(const Probe& probe) {
  if (!probe.measure.empty()) return probe.measure;
  if (probe.plane) return {Observable::flow};
  std::vector<Observable> all(static_cast<std::size_t>(Observable::deepest_overlap) + 1);
  for (std::size_t k = 0; k < all.size(); ++k) all[k] = static_cast<Observable>(k);
  return all;
}

void check_probe(const Probe& probe, const Setup& setup) {
  options::check_numbers(probe, "");
  const std::vector<Observable> wanted = observables_of(probe);
  const auto times = [&](Observable observable) { return std::ranges::count(wanted, observable); };
  for (const Observable observable : wanted) {
    if (observable >= Observable::rest)
      throw Error(std::string(options::name_of(observable)) + " is only for the end of a stage");
    if (times(observable) > 1) throw Error(std::string(options::name_of(observable)) + " is listed twice");
  }
  if ((times(Observable::flow) > 0) != probe.plane.has_value())
    throw Error(probe.plane ? "a plane is only for measuring the flow" : "the flow needs a plane");
  if (probe.bin_size && times(Observable::mixing_index) + times(Observable::heap_angle) == 0)
    throw Error("bin_size is only for mixing_index and heap_angle");
  if (times(Observable::mixing_index) > 0 && probe.types.size() == 1)
    throw Error("mixing_index needs two types or more; list all that are mixed, or leave types out");
  if (wanted != std::vector{Observable::flow}) Selection(setup, probe.region, probe.types).check_span();
}

/// Appends one probe's values. Each pass over the balls is made at most once, and only if it is needed.
class ProbeReader {
 public:
  ProbeReader(const Probe& probe, const Snapshot& world, const ContactSet& contacts,
              std::vector<ProbeValue>& values)
      : probe_(probe), world_(world), contacts_(contacts), values_(values) {}

  void read(const std::string& prefix, const FlowTally& flow) {
    for (const Observable observable : observables_of(probe_)) {
      name_ = prefix + std::string(options::name_of(observable));
      observable == Observable::flow ? add(world_.setup.ranks->merged(flow)) : read(observable);
    }
  }

 private:
  void read(Observable observable) {
    using enum Observable;
    switch (observable) {
      case balls:
        return add(static_cast<double>(measures().balls));
      case kinetic_energy:
        return add(measures().kinetic_energy);
      case rotational_energy:
        return add(measures().rotational_energy);
      case gravitational_energy:
        return add(measures().gravitational_energy);
      case elastic_energy:
        return add(measures().elastic_energy);
      case momentum:
        return add(std::optional(measures().momentum));
      case coordination_number:
        return add(measures().coordination_number);
      case volume:
        return add(if_volume(measures().volume));
      case packing_fraction:
        return add(if_volume(measures().packing_fraction));
      case stress:
        return add(if_volume(measures().stress));
      case deepest_overlap:
        return add(measures().deepest_overlap);
      case pressure:
        return add(pressure_of(measures(), world_.setup.flatness));
      case mass:
        return add(bulk().mass);
      case center_of_mass:
        return add(bulk().center_of_mass);
      case fabric:
        return add(fabric_of(selected()));
      case mixing_index:
        return add(dynamics::mixing_index(selected(), probe_.bin_size));
      case heap_angle:
        return add(dynamics::heap_angle(selected(), probe_.bin_size));
      default:
        return;
    }
  }

  SelectedBalls selected() {
    if (!selection_) selection_.emplace(world_.setup, probe_.region, probe_.types);
    return {world_.setup, contacts_, *selection_};
  }
  const Measures& measures() {
    if (!measures_) measures_ = measure(world_, contacts_, selected().selection).measures;
    return *measures_;
  }
  const Bulk& bulk() {
    if (!bulk_) bulk_ = bulk_of(selected());
    return *bulk_;
  }
  template <class Value>
  std::optional<Value> if_volume(const Value& value) {
    return measures().volume > 0 ? std::optional(value) : std::nullopt;
  }

  void add(std::optional<double> value) { values_.push_back({name_, value}); }
  void add(const std::optional<Vec3>& vector, const std::string& row = "") {
    for (std::size_t axis = 0; axis < 3; ++axis)
      values_.push_back(
          {name_ + '_' + row + "xyz"[axis], vector ? std::optional((*vector)[axis]) : std::nullopt});
  }
  void add(const std::optional<std::array<Vec3, 3>>& tensor) {
    for (std::size_t row = 0; row < 3; ++row)
      add(tensor ? std::optional((*tensor)[row]) : std::nullopt, std::string(1, "xyz"[row]));
  }
  void add(const FlowTally& flow) {
    values_.push_back({name_ + "_balls", static_cast<double>(flow.balls)});
    values_.push_back({name_ + "_mass", flow.mass.value()});
  }

  const Probe& probe_;
  const Snapshot& world_;
  const ContactSet& contacts_;
  std::vector<ProbeValue>& values_;
  std::string name_;
  std::optional<Selection> selection_;
  std::optional<Measures> measures_;
  std::optional<Bulk> bulk_;
};

}  // namespace

void check_probes(const Setup& setup) {
  const std::vector<Probe>& probes = setup.options.probes;
  check_names(probes, "probe");
  for (std::size_t number = 0; number < probes.size(); ++number) {
    const std::string flow = name_or_number(probes[number].name, "probe", number) + "_flow";
    if (probes[number].plane && std::ranges::count(probes, flow, &Probe::name) > 0)
      throw Error("the values of the probe " + flow +
                  " would have the names of another's; give it another name");
  }
  for (std::size_t number = 0; number < setup.options.probes.size(); ++number)
    naming_errors(name_of_probe(setup.options, number),
                  [&] { check_probe(setup.options.probes[number], setup); });
}

std::vector<ProbeValue> read_probes(const Snapshot& world, const ContactSet& contacts) {
  std::vector<ProbeValue> values;
  for (std::size_t number = 0; number < world.setup.options.probes.size(); ++number) {
    const Probe& probe = world.setup.options.probes[number];
    ProbeReader(probe, world, contacts, values)
        .read(name_or_number(probe.name, "probe", number) + '_', world.state.flows[number]);
  }
  return values;
}

std::vector<ProbeValue> read_probe(const Probe& probe, const Snapshot& world, const ContactSet& contacts) {
  check_probe(probe, world.setup);
  if (probe.plane)
    throw Error("a flow is counted as the world steps, so its probe must be among the options");
  std::vector<ProbeValue> values;
  ProbeReader(probe, world, contacts, values).read(probe.name.empty() ? "" : probe.name + '_', {});
  return values;
}

}  // namespace carom::dynamics
