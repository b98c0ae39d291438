#pragma once

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "parallel/team.hpp"

namespace carom::benchmarks {

/// Google Benchmark reports the threads that it has started itself, which is always one. This gives carom's.
class ThreadReporter final : public benchmark::BenchmarkReporter {
 public:
  explicit ThreadReporter(benchmark::BenchmarkReporter& inner) : inner_(inner) {}

  bool ReportContext(const Context& context) override {
    inner_.SetOutputStream(&GetOutputStream());
    inner_.SetErrorStream(&GetErrorStream());
    return inner_.ReportContext(context);
  }

  void ReportRuns(const std::vector<Run>& reported) override {
    std::vector<Run> runs = reported;
    for (Run& run : runs) run.threads = threads_of(run.run_name.str());
    inner_.ReportRuns(runs);
  }

  void Finalize() override { inner_.Finalize(); }

 private:
  static int threads_of(const std::string& name) {
    constexpr std::string_view kArgument = "/threads:";
    if (const std::size_t at = name.find(kArgument); at != std::string::npos)
      return std::stoi(name.substr(at + kArgument.size()));
    const bool is_serial = name.starts_with("projection/") || name.find("octree") != std::string::npos;
    return is_serial ? 1 : static_cast<int>(parallel::Team().size());
  }

  benchmark::BenchmarkReporter& inner_;
};

}  // namespace carom::benchmarks
