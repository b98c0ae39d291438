#include "study/scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace carom::command {
namespace {

constexpr auto kProjectedCores = parallel::Duration::kCores | std::views::drop(1);

Report row_for(const Series& series, const Measurement& measured, std::size_t balls) {
  Report row;
  row.add_text("scaling", series.name);
  row.add_count("threads", measured.threads);
  row.add_count("balls", balls);
  return row;
}

std::vector<Report> stage_rows(const Series& series) {
  std::vector<Report> rows;
  for (const Measurement& measured : series.measurements) {
    for (std::size_t stage = 0; stage < measured.stage_count(); ++stage) {
      const Summary time = measured.milliseconds(stage);
      const double speedup = series.speedup(measured, stage).median;
      Report& row = rows.emplace_back(row_for(series, measured, measured.samples.back().balls));
      row.add_text("stage", measured.name_of(stage));
      row.add_measurement("milliseconds", time.median);
      row.add_measurement("least_milliseconds", time.least);
      row.add_measurement("most_milliseconds", time.most);
      row.add_measurement("spread", time.spread());
      row.add_measurement("speedup", speedup);
      row.add_measurement("efficiency", speedup / measured.threads);
    }
    rows.back().add_digest(measured.digest);
  }
  return rows;
}

Report sample_row(const Series& series, const Measurement& measured, std::size_t number) {
  const Sample& sample = measured.samples[number];
  Report row = row_for(series, measured, sample.balls);
  row.add_count("sample", number);
  row.add_measurement("milliseconds", 1e3 * sample.stages.back().second);
  for (const auto& [stage, seconds] : std::span(sample.stages).first(measured.total()))
    row.add_measurement(stage + "_milliseconds", 1e3 * seconds);
  add_thread_use(row, sample.threads);
  const Summary time = measured.milliseconds(measured.total());
  row.add_measurement("median_milliseconds", time.median);
  row.add_measurement("spread", time.spread());
  row.add_measurement("speedup", series.speedup(measured, measured.total()).median);
  return row;
}

Curve::Point point_at(int threads, const Summary& summary, double divisor = 1) {
  return {static_cast<double>(threads), summary.median / divisor, summary.least / divisor,
          summary.most / divisor};
}

Panel stages_panel(const Series& strong) {
  Panel panel{"Stages, in strong scaling", "threads", Axis::Kind::counts, "milliseconds",
              Axis::Kind::decades};
  const Measurement& first = strong.measurements.front();
  for (std::size_t stage = 0; stage < first.stage_count(); ++stage) {
    Curve curve{first.name_of(stage), stage == first.total() ? Vec3{} : kCurveColors[stage]};
    bool matters = false;
    for (const Measurement& measured : strong.measurements) {
      curve.points.push_back(point_at(measured.threads, measured.milliseconds(stage)));
      matters = matters || curve.points.back().y > 0.005 * measured.milliseconds(first.total()).median;
    }
    if (matters) panel.curves.push_back(std::move(curve));
  }
  return panel;
}

/// The time of one thread, if that has been measured.
std::optional<double> seconds_alone(const Series& strong) {
  const Measurement& first = strong.measurements.front();
  return first.threads == 1 ? std::optional(1e-3 * first.milliseconds(first.total()).median) : std::nullopt;
}

Panel projection_panel(const parallel::Projection& projection, double bandwidth,
                       std::optional<double> alone) {
  Curve ideal{"ideal", kGuideColor, {}, Curve::Style::guide};
  Curve by_tasks{"by tasks alone", kCurveColors[1], {}, Curve::Style::projected};
  Curve bounded{fmt::format("with {:g} GB/s", bandwidth), kCurveColors[3], {}, Curve::Style::projected};
  Curve cautious{"over one measured thread", kCurveColors[2], {}, Curve::Style::projected};
  for (const std::size_t cores : kProjectedCores) {
    const auto x = static_cast<double>(cores);
    ideal.points.push_back({x, x});
    by_tasks.points.push_back({x, projection.speedup(cores)});
    bounded.points.push_back({x, projection.bounded_speedup(cores, 1e9 * bandwidth)});
    if (alone) cautious.points.push_back({x, projection.speedup_over(*alone, cores)});
  }
  std::vector curves{ideal, by_tasks};
  // Where memory makes no difference, one curve would hide the other.
  if (bounded.points.back().y < 0.97 * by_tasks.points.back().y) curves.push_back(bounded);
  if (alone) curves.push_back(cautious);
  return {"Projection: not measured", "cores", Axis::Kind::counts, "projected speed-up",
          Axis::Kind::doublings,      curves};
}

}  // namespace

Summary Summary::of(std::vector<double> values) {
  std::ranges::sort(values);
  return {0.5 * (values[(values.size() - 1) / 2] + values[values.size() / 2]), values.front(), values.back()};
}

Summary Measurement::milliseconds(std::size_t stage) const {
  std::vector<double> times(samples.size());
  std::ranges::transform(samples, times.begin(),
                         [=](const Sample& sample) { return 1e3 * sample.stages[stage].second; });
  return Summary::of(std::move(times));
}

Summary Series::speedup(const Measurement& measured, std::size_t stage) const {
  const Measurement& base = measurements.front();
  const double alone = base.milliseconds(stage).median * base.threads * measured.copies / base.copies;
  const auto for_time = [=](double time) { return time > 0 ? alone / time : 0; };
  const Summary time = measured.milliseconds(stage);
  return {for_time(time.median), for_time(time.most), for_time(time.least)};
}

void Scaling::add_projection(Report& report) const {
  if (!projection) return;
  std::vector<Report> by_cores;
  for (const std::size_t cores : kProjectedCores) {
    Report& row = by_cores.emplace_back();
    row.add_count("cores", cores);
    row.add_measurement("projected_speedup", projection->speedup(cores));
    row.add_measurement("projected_efficiency", projection->speedup(cores) / static_cast<double>(cores));
    row.add_measurement("bounded_speedup", projection->bounded_speedup(cores, 1e9 * bandwidth));
    if (const std::optional<double> alone = seconds_alone(series.front()))
      row.add_measurement("cautious_speedup", projection->speedup_over(*alone, cores));
  }
  report.add_rows("projection", by_cores);
  std::vector<parallel::StageCost> stages = projection->stages;
  stages.push_back(projection->total());
  std::vector<Report> by_stage;
  for (const parallel::StageCost& stage : stages) {
    Report& row = by_stage.emplace_back();
    row.add_text("stage", std::string(stage.name));
    row.add_measurement("milliseconds", 1e3 * stage.duration.on(1));
    row.add_measurement("serial_milliseconds", 1e3 * stage.serial_seconds);
    row.add_measurement("milliseconds_on_64", 1e3 * stage.duration.on(64));
    row.add_measurement("megabytes", 1e-6 * static_cast<double>(stage.bytes));
  }
  report.add_rows("projected_stages", by_stage);
  report.add_measurement("serial_percent", 100 * projection->serial_share());
  report.add_number("bandwidth", bandwidth);
}

void Scaling::add_tables(Report& report, const Report& setting) const {
  std::vector<Report> samples;
  for (const Series& one : series) {
    report.add_rows(one.name, stage_rows(one));
    for (const Measurement& measured : one.measurements) {
      for (std::size_t number = 0; number < measured.samples.size(); ++number)
        samples.emplace_back(sample_row(one, measured, number)).add_entries_of(setting);
    }
  }
  report.add_rows("samples", samples);
  add_projection(report);
}

std::vector<Panel> Scaling::panels() const {
  Panel speedups{"Speed-up",
                 "threads",
                 Axis::Kind::counts,
                 "speed-up",
                 Axis::Kind::doublings,
                 {{"ideal", kGuideColor, {}, Curve::Style::guide}}};
  Panel efficiency{"Efficiency",         "threads",          Axis::Kind::counts,
                   "speed-up / threads", Axis::Kind::linear, speedups.curves};
  for (const Measurement& measured : series.front().measurements) {
    const auto threads = static_cast<double>(measured.threads);
    speedups.curves[0].points.push_back({threads, threads});
    efficiency.curves[0].points.push_back({threads, 1});
  }
  for (std::size_t k = 0; k < series.size(); ++k) {
    for (Panel* panel : {&speedups, &efficiency})
      panel->curves.push_back({series[k].name + " scaling", kCurveColors[2 * k]});
    for (const Measurement& measured : series[k].measurements) {
      const Summary speedup = series[k].speedup(measured, measured.total());
      speedups.curves.back().points.push_back(point_at(measured.threads, speedup));
      efficiency.curves.back().points.push_back(point_at(measured.threads, speedup, measured.threads));
    }
  }
  std::vector panels{speedups, efficiency, stages_panel(series.front())};
  if (projection) panels.push_back(projection_panel(*projection, bandwidth, seconds_alone(series.front())));
  return panels;
}

}  // namespace carom::command
