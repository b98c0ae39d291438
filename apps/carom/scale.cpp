#include <algorithm>
#include <set>

#include "carom/simd.hpp"
#include "file_plan.hpp"
#include "io/stream/output_file.hpp"
#include "parallel/projection.hpp"
#include "progress_bar.hpp"
#include "report.hpp"
#include "speedup_plot.hpp"
#include "subcommands.hpp"
#include "threads.hpp"
#include "workload.hpp"

namespace carom::command {
namespace {

/// One kind of scaling: rows for the report, and points for the plot.
struct Series {
  std::vector<Report> rows;
  std::vector<parallel::ProjectedSpeedup> speedups;
  std::set<std::uint64_t> digests;
};

std::vector<int> thread_counts(int most) {
  std::vector<int> counts;
  for (int threads = 1; threads < most; threads *= 2) counts.push_back(threads);
  counts.push_back(most);
  return counts;
}

/// In weak scaling there is a copy of the input for each thread, and the speed-up is that of the throughput.
Series measure_series(const Workload& workload, const Measurement& alone, int most_threads, bool weak) {
  Series series;
  for (const int threads : thread_counts(most_threads)) {
    const int copies = weak ? threads : 1;
    const Measurement measured = threads == 1 ? alone : workload.measure(threads, copies);
    const auto add_row = [&](const std::string& stage, double seconds, double seconds_alone) {
      const double speedup = seconds > 0 ? copies * seconds_alone / seconds : 0;
      Report& row = series.rows.emplace_back();
      row.add_text("scaling", weak ? "weak" : "strong");
      row.add_count("threads", threads);
      row.add_count("balls", measured.balls);
      row.add_text("stage", stage);
      row.add_measurement("milliseconds", 1e3 * seconds);
      row.add_measurement("speedup", speedup);
      row.add_measurement("efficiency", speedup / threads);
      return speedup;
    };
    for (std::size_t k = 0; k < measured.stages.size(); ++k)
      add_row(measured.stages[k].first, measured.stages[k].second, alone.stages[k].second);
    series.speedups.push_back({threads, add_row("total", measured.seconds, alone.seconds)});
    series.rows.back().add_digest(measured.digest);
    series.digests.insert(measured.digest);
  }
  return series;
}

std::vector<Report> projection_rows(const std::vector<parallel::ProjectedSpeedup>& projection) {
  std::vector<Report> rows;
  for (const auto [cores, speedup] : projection) {
    rows.emplace_back().add_count("cores", cores);
    rows.back().add_measurement("projected_speedup", speedup);
    rows.back().add_measurement("projected_efficiency", speedup / cores);
  }
  return rows;
}

}  // namespace

void scale(const ScaleArguments& arguments) {
  const ThreadAllowance threads(arguments.search.threads);
  const std::string simd(simd_target());
  if (arguments.output && !arguments.output->ends_with(".svg"))
    throw Error(*arguments.output + ": the plot's name must end in .svg");
  FilePlan plan;
  plan.reads(arguments.file);
  plan.writes(arguments.output);
  plan.check();
  const std::unique_ptr<Workload> workload = load_workload(arguments);

  Series strong;
  Series weak;
  std::vector<parallel::ProjectedSpeedup> projection;
  naming_file(arguments.file, [&] {
    ProgressBar progress(3, "series");
    const Measurement alone = workload->measure(1, 1);
    strong = measure_series(*workload, alone, threads.count(), false);
    progress.show(1);
    if (workload->can_grow()) weak = measure_series(*workload, alone, threads.count(), true);
    progress.show(2);
    projection = parallel::project_speedup(workload->repeatable());
  });

  Report report;
  report.add_rows("strong", strong.rows);
  if (workload->can_grow()) report.add_rows("weak", weak.rows);
  report.add_rows("projection", projection_rows(projection));
  std::string note = "the projection is from tasks timed on one thread, and ignores memory bandwidth";
  if (!workload->can_grow())
    note += "; there is no weak scaling, since copies of this input cannot stand side by side";
  report.add_text("note", note);
  report.add_flag("agree", strong.digests.size() == 1);
  report.add_text("simd", simd);
  report.print(arguments.json);

  if (!arguments.output) return;
  io::OutputFile plot(*arguments.output);
  plot.write(speedup_plot({{"strong scaling, measured", "#0072b2", false, strong.speedups},
                           {"weak scaling, measured", "#009e73", false, weak.speedups},
                           {"projection, ignoring memory bandwidth", "#d55e00", true, projection}}));
  plot.commit();
}

}  // namespace carom::command
