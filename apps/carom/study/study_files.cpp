#include "study/study_files.hpp"

#include <exception>

#include "carom/error.hpp"
#include "file_plan.hpp"
#include "io/stream/output_file.hpp"
#include "io/stream/text.hpp"

namespace carom::command {

void check_study_files(const std::string& input, const std::vector<std::string>& outputs) {
  FilePlan plan;
  plan.reads(input);
  for (const std::string& output : outputs) {
    const std::string name = io::lowered(output);
    if (!Chart::can_write(name) && !name.ends_with(".json") && !name.ends_with(".csv"))
      throw Error(output + ": the name must end in .svg, .pdf or .png for a plot, or in .csv or .json");
    plan.writes(output);
  }
  plan.check();
}

void write_study_files(const std::vector<std::string>& outputs, const Report& report,
                       const std::string& table, const Chart& chart) {
  std::exception_ptr failure;
  for (const std::string& output : outputs) {
    try {
      if (Chart::can_write(output)) {
        chart.write(output);
        continue;
      }
      io::OutputFile file(output);
      file.write(io::lowered(output).ends_with(".csv") ? report.as_csv(table) : report.as_json());
      file.commit();
    } catch (const Error&) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace carom::command
