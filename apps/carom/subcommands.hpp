#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "carom/error.hpp"
#include "carom/search_options.hpp"

// Each subcommand is a function of its arguments. It prints its result, or throws.
namespace carom::command {

struct ContactsArguments {
  std::string file;
  SearchOptions search;
  std::optional<double> radius;
  bool count = false;
  int repeat = 1;
  std::optional<std::string> output;
  bool json = false;
};
void contacts(const ContactsArguments& arguments);

struct CompareArguments {
  std::string file;
  SearchOptions search;
  std::optional<double> radius;
  bool json = false;
};
void compare(const CompareArguments& arguments);

struct RunArguments {
  std::optional<std::string> scene;
  std::optional<std::uint64_t> steps;
  Method method = Method::hash;
  int threads = 0;
  std::optional<std::string> output;
  bool json = false;
};
void run(const RunArguments& arguments);

struct GenerateArguments {
  std::string name;
  std::uint64_t count = 1'000'000;
  std::uint64_t seed = 1;
  std::string output;
};
void generate(const GenerateArguments& arguments);

/// Does `work`, and puts `file` before the message of an Error from the engine, which knows no files.
template <class Work>
auto naming_file(const std::string& file, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(file + ": " + error.what());
  }
}

}  // namespace carom::command
