#pragma once

#include "carom/world.hpp"
#include "file_plan.hpp"

// The files of --fields. Of several fields, each puts its name into that of the file: out_NAME.csv.
namespace carom::command {

/// Throws Error if there is no field to write.
void plan_fields(const std::vector<std::string>& paths, const WorldOptions& options, FilePlan& plan);
void write_fields(const std::string& path, const std::vector<FieldValues>& fields);

}  // namespace carom::command
