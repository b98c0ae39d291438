#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

#include "io/scratch_folder.hpp"

namespace carom::test {

/// Runs the real command in a folder of its own.
class CommandTest : public testing::Test {
 protected:
  struct Outcome {
    int status;
    std::string output;
    std::string errors;
  };

  Outcome carom(const std::string& arguments) const {
    const std::string line =
        "cd '" + folder_.path().string() + "' && '" CAROM_COMMAND "' >.out 2>.err " + arguments;
    // NOLINTNEXTLINE(cert-env33-c, concurrency-mt-unsafe): a user's shell is what is being tested.
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, folder_.read(".out"), folder_.read(".err")};
  }

  /// Nothing but `note` may go to standard error.
  nlohmann::json json_of(const std::string& arguments, std::string_view note = "") const {
    const Outcome outcome = carom(arguments + " --json");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.errors.empty(), note.empty()) << outcome.errors;
    EXPECT_TRUE(contains(outcome.errors, note));
    return nlohmann::json::parse(outcome.output);
  }

  void expect_refusal(const std::string& arguments, std::string_view message, int status = 1) const {
    const Outcome outcome = carom(arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_EQ(outcome.output, "") << arguments;
    EXPECT_TRUE(contains(outcome.errors, message));
  }

  const ScratchFolder& folder() const { return folder_; }

 private:
  ScratchFolder folder_;
};

}  // namespace carom::test
