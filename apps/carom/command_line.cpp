// Every option of every subcommand. CLI11 is slow to compile, so no other unit includes it.
#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <iostream>
#include <limits>
#include <map>
#include <memory>

#include "carom/generate.hpp"
#include "generate/sets.hpp"
#include "io/stream/text.hpp"
#include "option_kinds.hpp"
#include "search/method_names.hpp"
#include "subcommands.hpp"

namespace carom::command {
namespace {

constexpr std::uint64_t kMostThreads = 1024;

void add_threads(CLI::App& command, int& threads) {
  add_count(command, "--threads", threads, "Threads to use (default: one for each core)", 1, kMostThreads);
}

/// The options that change the speed and never the result.
void add_engine_options(CLI::App& command, Method& method, int& threads) {
  const std::map<std::string, Method> methods(kMethodNames.begin(), kMethodNames.end());
  const auto store = [methods, &method](const std::string& name) { method = methods.at(name); };
  command.add_option_function<std::string>("--method", store, "How to search (default: hash)")
      ->check(CLI::IsMember(methods))
      ->type_name("NAME");
  add_threads(command, threads);
}

/// Has `command` call `function`, and returns the arguments for its options to fill.
template <class Arguments, class Function>
Arguments& connect(CLI::App& command, Function function) {
  const auto arguments = std::make_shared<Arguments>();
  command.callback([=] { function(*arguments); });
  return *arguments;
}

/// The same for a subcommand that only the first process runs.
template <class Arguments>
Arguments& connect(CLI::App& command, void (*function)(const Arguments&), const Processes& processes) {
  return connect<Arguments>(command, [function, is_first = processes.is_first()](const Arguments& arguments) {
    if (is_first) function(arguments);
  });
}

/// "40,20,0", or letters for axes.
void store_periodic(const std::string& text, SearchArguments& arguments) {
  arguments.read.gives_domain = true;
  if (!text.empty() && text.find_first_not_of("xyzXYZ") == std::string::npos) {
    arguments.periodic_axes = text;
    return;
  }
  arguments.periods.emplace();
  const io::Fields parts = io::split(text, ',');
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto period = parts.size() == 3 ? io::parse_number(parts[axis]) : std::nullopt;
    if (!period)
      throw CLI::ValidationError(
          "--periodic", '"' + text + "\" is neither three periods, as in 40,20,0, nor axes, as in xy");
    (*arguments.periods)[axis] = *period;
  }
}

void add_search_input(CLI::App& command, SearchArguments& arguments) {
  command
      .add_option("FILE", arguments.file, "Table, .npy, LAMMPS data or dump, XYZ, VTK, .xyzd or checkpoint")
      ->required()
      ->type_name("");
  command.add_flag("--strict", arguments.search.strict, "Leave out balls that touch without overlapping");
  add_length(command, "--margin", arguments.search.margin, "Count balls as touching across this gap");
  add_length(command, "--radius", arguments.read.radius, "One radius for all, in place of the file's");
  command
      .add_option("--columns", arguments.read.columns,
                  "What the columns hold, as in x,y,z,radius,- or c_z=z,density=-")
      ->type_name("NAMES");
  command.add_option("--format", arguments.read.format, "The file's format (default: told by its content)")
      ->check(CLI::IsMember(io::format_names(), CLI::ignore_case))
      ->type_name("NAME");
  const auto store_frame = [&arguments](const std::string& text) {
    arguments.read.frame = io::equals_lower(text, "last") ? io::kLastFrame : io::parse_whole(text);
    if (!arguments.read.frame)
      throw CLI::ValidationError("--frame", '"' + text + "\" is neither a whole number from 0 up nor last");
  };
  command
      .add_option_function<std::string>("--frame", store_frame, "The frame of a trajectory, from 0, or last")
      ->type_name("N");
  command
      .add_option("--decimal", arguments.read.decimal,
                  "A table's decimal mark (default: told by its numbers)")
      ->check(CLI::IsMember({"point", "comma"}, CLI::ignore_case))
      ->type_name("MARK");
  const auto store = [&arguments](const std::string& text) { store_periodic(text, arguments); };
  command
      .add_option_function<std::string>("--periodic", store,
                                        "Three periods (0 is open), or axes of the file's box, as in xy")
      ->type_name("LX,LY,LZ");
}

void add_trace(CLI::App& command, std::optional<std::string>& path) {
  add_path(command, "--trace", path, "Write a timeline of every thread's tasks as .json, for Perfetto");
}

void add_overrides(CLI::App& command, io::Overrides& overrides) {
  add_texts(command, "--set", overrides, "Override a key of the scene, as in material.friction=0.1")
      ->type_name("KEY=VALUE");
}

void add_study_files(CLI::App& command, std::vector<std::string>& paths) {
  add_texts(command, "-o,--output", paths, "A plot as .svg, .pdf or .png, or all figures as .csv or .json")
      ->type_name("FILE");
}

void add_contacts(CLI::App& app, Processes& processes) {
  CLI::App& command = *app.add_subcommand("contacts", "Find the balls or boxes that touch");
  auto& arguments =
      connect<ContactsArguments>(command, [&](const auto& given) { processes.contacts(given); });
  add_search_input(command, arguments);
  add_engine_options(command, arguments.search.method, arguments.search.threads);
  auto* count = command.add_flag("--count", arguments.count, "Only count, which needs no memory for pairs");
  command.add_flag("--all-images", arguments.all_images,
                   "Count a pair once for each periodic image in reach, in a cell of any size");
  add_count(command, "--repeat", arguments.repeat, "Search N times and report the fastest", 1,
            std::numeric_limits<int>::max());
  add_path(command, "-o,--output", arguments.output, "Write the pairs of rows, from 0, as .npy or .csv")
      ->excludes(count);
  add_path(command, "--contacts", arguments.contacts, "Write ids, normal, depth and point as .npy or .csv")
      ->each([&arguments](const std::string&) { arguments.read.needs_ids = true; })
      ->excludes(count);
  add_trace(command, arguments.trace);
  command.add_flag("--json", arguments.json, "Print one JSON object");
}

void add_compare(CLI::App& app, Processes& processes) {
  CLI::App& command = *app.add_subcommand("compare", "Run brute force, the octree and the hash side by side");
  CompareArguments& arguments = connect(command, compare, processes);
  add_search_input(command, arguments);
  add_threads(command, arguments.search.threads);
  add_counts(command, "--sizes", arguments.sizes,
             "Sweep over so many balls from the middle (default: all; for a plot, from 10 up)");
  command.add_option("--skip", arguments.skipped, "Leave out these methods")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::IsMember({"brute", "octree", "hash"}, CLI::ignore_case))
      ->type_name("NAMES");
  add_study_files(command, arguments.outputs);
  command.add_flag("--json", arguments.json, "Print one JSON object");
}

void add_scale(CLI::App& app, Processes& processes) {
  constexpr std::uint64_t kMostSamples = 10'000;
  CLI::App& command = *app.add_subcommand(
      "scale",
      "Measure speed against threads: a search of a file, or steps of a .toml scene or a checkpoint");
  ScaleArguments& arguments = connect(command, scale, processes);
  add_search_input(command, arguments);
  add_overrides(command, arguments.overrides);
  add_counts(command, "--threads", arguments.threads,
             "The threads to try; a single N is 1, 2, 4 ... N (default: up to one for each CPU)",
             kMostThreads);
  add_count(command, "--repeat", arguments.repeat, "Samples for each number of threads (default: 5)", 1,
            kMostSamples);
  add_count(command, "--warmup", arguments.warmup,
            "Steps before the study (default: up to half a scene; 0 for a checkpoint)")
      ->type_name("STEPS");
  add_count(command, "--steps", arguments.steps, "Steps in each sample (default: up to 200)", 1);
  command.add_flag("--weak", arguments.weak, "Also measure with one copy of the input for each thread");
  command.add_flag("--pin", arguments.pin, "Pin each thread to a CPU, one core after another");
  add_length(command, "--bandwidth", arguments.bandwidth,
             "Of the memory that the projection assumes (default: 400)")
      ->type_name("GB/S");
  command.add_flag("--no-projection", arguments.no_projection, "Only measure");
  add_study_files(command, arguments.outputs);
  command.add_flag("--json", arguments.json, "Print one JSON object");
}

void add_look(CLI::App& command, Look& look) {
  add_choice(command, "--color", look.coloring, {kColoringNames.begin(), kColoringNames.end()},
             "What a view's colors show");
  add_choice(command, "--show", look.network, {kNetworkNames.begin(), kNetworkNames.end()},
             "Shrink the balls, and draw these between them");
  add_choice(command, "--up", look.up, {"x", "y", "z"},
             "The axis that points up (default: against gravity, or z)");
  add_choice(command, "--cut", look.cut, {"x", "y", "z"}, "Leave out the near half along this axis");
}

void add_view(CLI::App& app, Processes& processes) {
  CLI::App& command = *app.add_subcommand("view", "Draw a file, a trajectory or the start of a .toml scene");
  ViewArguments& arguments = connect(command, view, processes);
  add_search_input(command, arguments);
  command.add_option("-o,--output", arguments.output, "A page as .html, or a picture as .png")
      ->required()
      ->type_name("FILE");
  add_path(command, "--scene", arguments.scene, "Also show the walls of this scene");
  add_overrides(command, arguments.overrides);
  add_look(command, arguments.look);
  add_threads(command, arguments.search.threads);
}

void add_run(CLI::App& app, Processes& processes) {
  CLI::App& command = *app.add_subcommand("run", "Move the balls of a scene, or of the built-in demo");
  auto& arguments = connect<RunArguments>(command, [&](const auto& given) { run(given, processes); });
  add_path(command, "SCENE", arguments.scene, "TOML scene (default: 100,000 balls bouncing in a box)")
      ->type_name("");
  add_overrides(command, arguments.overrides);
  add_count(command, "--steps", arguments.steps, "The step to stop at, in place of the scene's");
  add_engine_options(command, arguments.method, arguments.threads);
  add_path(command, "-o,--output", arguments.output,
           "Write the final state as .csv, .xyz, .dump, .data or .vtk");
  add_path(command, "--contacts", arguments.contacts, "Write the final contacts and forces as .npy or .csv");
  add_path(command, "--bonds", arguments.bonds,
           "Write the bonds that still hold at the end, as .csv or .npy");
  add_path(command, "--log", arguments.log,
           "Write energies, stress, wall loads, flows and probes as CSV, as the run goes");
  add_path(command, "--trajectory", arguments.trajectory, "Write frames as .xyz, .dump or .vtk");
  add_texts(command, "--fields", arguments.fields, "Write the scene's averaged fields as .csv or .vtk")
      ->type_name("FILE");
  add_path(command, "--paraview", arguments.paraview,
           "Write frames of balls, force chains, bonds and walls for ParaView")
      ->type_name("FOLDER");
  add_path(command, "--ovito", arguments.ovito, "The same for OVITO")->type_name("FOLDER");
  add_path(command, "--view", arguments.view, "Write the frames as an .html page, or the last as .png");
  add_look(command, arguments.look);
  add_count(command, "--every", arguments.every, "Steps between rows of the log, and frames (default: 100)",
            1);
  auto* checkpoint = add_path(command, "--checkpoint", arguments.checkpoint,
                              "Save the run as HDF5 at its end, also if it is stopped or fails");
  add_count(command, "--checkpoint-every", arguments.checkpoint_every, "Also save it every N steps", 1)
      ->needs(checkpoint);
  add_path(command, "--resume", arguments.resume, "Go on from a checkpoint, which needs no scene");
  add_trace(command, arguments.trace);
  command.add_flag("--overwrite", arguments.overwrite,
                   "Replace an earlier run's checkpoint, or its later frames");
  command.add_flag("--json", arguments.json, "Print one JSON object");
}

void add_generate(CLI::App& app, Processes& processes) {
  CLI::App& command = *app.add_subcommand("generate", "Write one of the standard sets of balls");
  GenerateArguments& arguments = connect(command, generate, processes);
  command.add_option("NAME", arguments.name, "One of the names below")->required()->type_name("");
  add_count(command, "-n", arguments.count, "How many balls (default: 1000000)");
  add_count(command, "--seed", arguments.seed, "The same seed gives the same balls (default: 1)");
  command
      .add_option("-o,--output", arguments.output,
                  "Where to write, as .npy, .csv, .xyz, .dump, .data or .vtk")
      ->required()
      ->type_name("FILE");
  std::string names = "Names:";
  for (const GeneratedSet& kind : generated_sets()) {
    std::string name(kind.name);
    name.resize(command.get_formatter()->get_column_width() - 2, ' ');
    names.append("\n  ").append(name).append(kind.description);
  }
  command.footer(names);
}

}  // namespace

bool dispatch(int argc, const char* const* argv, Processes& processes) {
  CLI::App app("Finds which of millions of balls touch, and moves them.", "carom");
  app.set_version_flag("--version", "carom " CAROM_VERSION);
  app.require_subcommand(0, 1);
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return "carom: " + std::string(error.what()) + "\nRun with --help for the usage.\n";
  });
  add_contacts(app, processes);
  add_compare(app, processes);
  add_run(app, processes);
  add_scale(app, processes);
  add_view(app, processes);
  add_generate(app, processes);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0;
  }
  if (!app.get_subcommands().empty()) return true;
  std::cerr << app.help();
  return false;
}

}  // namespace carom::command
