#pragma once

#include <string>
#include <vector>

#include "report.hpp"
#include "study/chart.hpp"

namespace carom::command {

/// Throws Error unless each output is a plot, .json or .csv, and can be written without harm.
void check_study_files(const std::string& input, const std::vector<std::string>& outputs);

/// JSON has the whole report, and CSV the table of that key. If one file fails, the others are still written.
void write_study_files(const std::vector<std::string>& outputs, const Report& report,
                       const std::string& table, const Chart& chart);

}  // namespace carom::command
