#include "file_names.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "io/stream/fields.hpp"

namespace carom::command {

bool is_scene(const std::string& file) { return io::lowered(file).ends_with(".toml"); }

void check_distinct(std::vector<std::filesystem::path> inputs,
                    const std::vector<std::filesystem::path>& outputs) {
  namespace fs = std::filesystem;
  for (const fs::path& output : outputs) {
    std::error_code missing;
    if (output.empty() || fs::is_character_file(output, missing)) continue;
    const auto is_same = [&](const fs::path& other) {
      return !other.empty() &&
             (fs::absolute(other).lexically_normal() == fs::absolute(output).lexically_normal() ||
              fs::equivalent(output, other, missing));
    };
    if (std::ranges::any_of(inputs, is_same))
      throw Error(output.string() +
                  ": this would overwrite the input or another output; choose another name");
    inputs.push_back(output);
  }
}

}  // namespace carom::command
