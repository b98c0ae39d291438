#include "run/field_files.hpp"

#include <fmt/format.h>

#include "carom/io/write.hpp"
#include "dynamics/probing/names.hpp"
#include "io/formats/writable.hpp"

namespace carom::command {
namespace {

std::filesystem::path path_of_field(std::filesystem::path path, const std::string& name, std::size_t fields) {
  if (fields > 1)
    path.replace_filename(fmt::format("{}_{}{}", path.stem().string(), name, path.extension().string()));
  return path;
}

}  // namespace

void plan_fields(const std::vector<std::string>& paths, const WorldOptions& options, FilePlan& plan) {
  for (const std::string& path : paths) {
    io::check_extension(path, io::Content::field);
    if (options.fields.empty())
      throw Error(path + ": there is no field to write; add a [[field]] to the scene");
    dynamics::check_names(options.fields, "field");
    for (std::size_t k = 0; k < options.fields.size(); ++k)
      plan.writes(path_of_field(path, dynamics::name_or_number(options.fields[k].name, "field", k),
                                options.fields.size()));
  }
}

void write_fields(const std::string& path, const std::vector<FieldValues>& fields) {
  for (const FieldValues& field : fields)
    io::write_field(path_of_field(path, field.name, fields.size()), field);
}

}  // namespace carom::command
