#include "options.hpp"

#include <pybind11/stl.h>

#include "arrays.hpp"
#include "carom/error.hpp"
#include "io/table/reading.hpp"
#include "options/declared.hpp"
#include "search/method_names.hpp"

namespace carom::python {
namespace {

using options::Declared;
using options::kDeclared;
using options::kIs;

/// "from" is a keyword.
std::string attribute_for(const char* name) { return name == std::string_view("from") ? "from_" : name; }

/// Whether Python writes this default as None.
template <class T>
bool is_unstated(const T& value) {
  if constexpr (std::is_same_v<T, double>) {
    return value == kUnstated;
  } else if constexpr (std::is_same_v<T, Vec3>) {
    return value.x == kUnstated;
  } else if constexpr (std::is_same_v<T, std::uint64_t>) {
    return value == kOwnSeed;
  } else if constexpr (kIs<T, std::optional>) {
    return !value;
  } else {
    return false;
  }
}

[[noreturn]] void refuse_kind(py::handle given, const std::string& name) {
  throw py::type_error(name + " cannot take " +
                       py::module_::import("reprlib").attr("repr")(given).cast<std::string>());
}

template <class Kind>
bool is_kind(py::handle given) {
  if constexpr (Declared<Kind>) {
    return py::isinstance(given, py::module_::import("carom").attr(kDeclared<Kind>.type));
  } else {
    return PyNumber_Check(given.ptr()) != 0;
  }
}

template <class T>
void read(py::handle given, const std::string& name, T& value);

template <Declared Struct>
void read_fields(py::handle given, Struct& value) {
  options::for_each_field<Struct>([&](const auto& field) {
    const py::object member = given.attr(attribute_for(field.name).c_str());
    if (!member.is_none() || !is_unstated(value.*field.member)) read(member, field.name, value.*field.member);
  });
}

/// A vector of a flat scene may leave out its last number.
std::vector<double> read_numbers(py::handle given, const std::string& name, std::size_t least,
                                 std::size_t most) {
  std::vector<double> numbers;
  read(given, name, numbers);
  if (numbers.size() < least || numbers.size() > most)
    throw Error(name + " must have " + (least < most ? std::to_string(least) + " or " : "") +
                std::to_string(most) + " numbers, not " + std::to_string(numbers.size()));
  numbers.resize(most);
  return numbers;
}

Method method_named(const std::string& name) {
  const auto* const found =
      std::ranges::find(kMethodNames, name, &std::pair<std::string_view, Method>::first);
  if (found == kMethodNames.end())
    throw Error("method is \"" + name + "\"; it must be hash, octree or brute");
  return found->second;
}

/// One name stands for a list of it.
template <class T>
void read_list(py::handle given, const std::string& name, std::vector<T>& list) {
  const bool is_text = py::isinstance<py::str>(given);
  if (options::Named<T> && is_text) return read(given, name, list.emplace_back());
  if (!py::isinstance<py::sequence>(given) || is_text || py::isinstance<py::bytes>(given))
    refuse_kind(given, name);
  for (const py::handle element : given) read(element, name, list.emplace_back());
}

template <class T>
void read(py::handle given, const std::string& name, T& value) try {
  if constexpr (std::is_same_v<T, Vec3>) {
    const std::vector<double> numbers = read_numbers(given, name, 2, 3);
    value = {numbers[0], numbers[1], numbers[2]};
  } else if constexpr (std::is_same_v<T, Quaternion>) {
    const std::vector<double> numbers = read_numbers(given, name, 4, 4);
    value = {numbers[0], numbers[1], numbers[2], numbers[3]};
  } else if constexpr (std::is_same_v<T, std::vector<Triangle>>) {
    value = Borrowed<Triangle>(py::module_::import("carom._arrays").attr("triangles_of")(given)).copy();
  } else if constexpr (Declared<T>) {
    is_kind<T>(given) ? read_fields(given, value) : refuse_kind(given, name);
  } else if constexpr (kIs<T, std::variant>) {
    bool is_known = false;
    options::for_each_kind<T>([&]<class Kind>(const Kind&) {
      if (!is_kind<Kind>(given)) return;
      read(given, name, value.template emplace<Kind>());
      is_known = true;
    });
    if (!is_known) refuse_kind(given, name);
  } else if constexpr (kIs<T, std::optional>) {
    read(given, name, value.emplace());
  } else if constexpr (kIs<T, std::vector>) {
    read_list(given, name, value);
  } else if constexpr (options::Named<T>) {
    value = options::value_named<T>(name, py::str(given));
  } else if constexpr (std::is_same_v<T, Method>) {
    value = method_named(py::str(given));
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    value = py::module_::import("carom._arrays")
                .attr("whole")(given, name, std::numeric_limits<T>::digits)
                .template cast<T>();
  } else {
    value = given.cast<T>();
  }
} catch (const py::cast_error&) {
  refuse_kind(given, name);
}

/// A struct becomes a dict.
template <class T>
py::object to_python(const T& value) {
  if (is_unstated(value)) return py::none();
  if constexpr (std::is_same_v<T, Vec3>) {
    return py::make_tuple(value.x, value.y, value.z);
  } else if constexpr (std::is_same_v<T, decltype(Field::bins)>) {
    return py::make_tuple(value[0], value[1], value[2]);
  } else if constexpr (std::is_same_v<T, Quaternion>) {
    return py::make_tuple(value.w, value.x, value.y, value.z);
  } else if constexpr (Declared<T>) {
    py::dict fields;
    options::for_each_field<T>([&](const auto& field) {
      fields[attribute_for(field.name).c_str()] = to_python(value.*field.member);
    });
    return fields;
  } else if constexpr (kIs<T, std::variant>) {
    return std::visit([](const auto& held) { return to_python(held); }, value);
  } else if constexpr (kIs<T, std::optional>) {
    return value ? to_python(*value) : py::none();
  } else if constexpr (kIs<T, std::vector>) {
    return py::tuple();  // Only defaults have lists, and those are empty.
  } else if constexpr (options::Named<T>) {
    return py::cast(options::name_of(value));
  } else if constexpr (std::is_same_v<T, Method>) {
    return py::cast(
        std::ranges::find(kMethodNames, value, &std::pair<std::string_view, Method>::second)->first);
  } else {
    return py::cast(value);
  }
}

template <class T>
void list_defaults(const py::dict& structs) {
  if constexpr (Declared<T> && !std::is_same_v<T, Quaternion>) {
    structs[kDeclared<T>.type] = to_python(T{});
    options::for_each_field<T>(
        [&]<class Member>(const options::Key<T, Member>&) { list_defaults<Member>(structs); });
  } else if constexpr (kIs<T, std::variant>) {
    options::for_each_kind<T>([&]<class Kind>(const Kind&) { list_defaults<Kind>(structs); });
  } else if constexpr (kIs<T, std::vector> || kIs<T, std::optional>) {
    list_defaults<typename T::value_type>(structs);
  }
}

template <class T>
T value_from(py::handle given, const std::string& name) {
  T value{};
  read(given, name, value);
  return value;
}

/// From any object with these attributes.
template <class Struct>
Struct struct_from(py::handle given) {
  Struct value{};
  read_fields(given, value);
  return value;
}

}  // namespace

SearchOptions search_options_from(py::handle given) { return struct_from<SearchOptions>(given); }
WorldOptions world_options_from(py::handle given) { return struct_from<WorldOptions>(given); }
io::ReadOptions read_options_from(py::handle given) { return struct_from<io::ReadOptions>(given); }
Domain domain_from(py::handle given) { return struct_from<Domain>(given); }

void change_options(const py::dict& changes, WorldOptions& options) {
  options::for_each_field<WorldOptions>([&]<class Member>(const options::Key<WorldOptions, Member>& field) {
    if (changes.contains(field.name)) read(changes[field.name], field.name, options.*field.member = Member());
  });
}

Wall wall_from(py::handle given) { return value_from<Wall>(given, "wall"); }
Probe probe_from(py::handle given) { return value_from<Probe>(given, "probe"); }
Pose wall_pose_from(py::handle given) { return value_from<Pose>(given, "pose"); }
Fill fill_from(py::handle given) { return value_from<Fill>(given, "fill"); }
py::object fields_of(const Domain& domain) { return to_python(domain); }

// For the test that holds Python's signatures to the declared fields.
void bind_options(py::module_& module) {
  module.def("declared_defaults", [] {
    const py::dict structs;
    list_defaults<std::variant<SearchOptions, WorldOptions, Fill, io::ReadOptions>>(structs);
    return structs;
  });
}

}  // namespace carom::python
