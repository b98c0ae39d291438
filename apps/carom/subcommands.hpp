#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "carom/error.hpp"
#include "carom/io/scene.hpp"
#include "carom/search_options.hpp"
#include "io/formats/read_shapes.hpp"
#include "io/stream/naming_file.hpp"
#include "io/stream/text.hpp"
#include "parallel/projection.hpp"
#include "view/shot.hpp"

// Each subcommand is a function of its arguments. It prints its result, or throws.
namespace carom::command {

using io::naming_file;

inline bool is_scene(const std::string& file) { return io::lowered(file).ends_with(".toml"); }

inline void refuse_overrides(const io::Overrides& overrides) {
  if (!overrides.empty()) throw Error("--set changes the keys of a .toml scene, and none is given");
}

/// A file to search, and what counts as touching in it.
struct SearchArguments {
  std::string file;
  SearchOptions search;
  io::Reading read;
  /// In place of what the file says: three periods, or axes such as "xy" of the file's own box.
  std::optional<Vec3> periods;
  std::optional<std::string> periodic_axes;
  bool json = false;
};

struct CompareArguments : SearchArguments {
  std::vector<std::uint64_t> sizes;
  std::vector<std::string> skipped;
  std::vector<std::string> outputs;
};
void compare(const CompareArguments& arguments);

struct ContactsArguments : SearchArguments {
  bool count = false;
  bool all_images = false;
  int repeat = 1;
  std::optional<std::string> contacts;
  std::optional<std::string> output;
  std::optional<std::string> trace;
};
void contacts(const ContactsArguments& arguments);

struct ScaleArguments : SearchArguments {
  io::Overrides overrides;
  std::vector<std::uint64_t> threads;
  int repeat = 5;
  std::optional<std::uint64_t> warmup;
  std::optional<std::uint64_t> steps;
  bool weak = false;
  bool pin = false;
  bool no_projection = false;
  /// In gigabytes a second.
  double bandwidth = parallel::kUsualBandwidth / 1e9;
  std::vector<std::string> outputs;
};
void scale(const ScaleArguments& arguments);

struct RunArguments {
  std::optional<std::string> scene;
  io::Overrides overrides;
  std::optional<std::uint64_t> steps;
  Method method = Method::hash;
  int threads = 0;
  std::optional<std::string> output;
  std::optional<std::string> contacts;
  std::optional<std::string> bonds;
  std::optional<std::string> log;
  std::optional<std::string> trajectory;
  std::vector<std::string> fields;
  std::optional<std::string> paraview;
  std::optional<std::string> ovito;
  std::optional<std::string> view;
  Look look;
  std::uint64_t every = 100;
  std::optional<std::string> checkpoint;
  std::optional<std::uint64_t> checkpoint_every;
  std::optional<std::string> resume;
  std::optional<std::string> trace;
  bool overwrite = false;
  bool json = false;
};
class Processes;
void run(const RunArguments& arguments, Processes& processes);

struct ViewArguments : SearchArguments {
  std::string output;
  std::optional<std::string> scene;
  io::Overrides overrides;
  Look look;
};
void view(const ViewArguments& arguments);

struct GenerateArguments {
  std::string name;
  std::uint64_t count = 1'000'000;
  std::uint64_t seed = 1;
  std::string output;
};
void generate(const GenerateArguments& arguments);

}  // namespace carom::command
