#include "carom/generate.hpp"

#include "carom/io/write.hpp"
#include "file_plan.hpp"
#include "io/formats/writable.hpp"
#include "subcommands.hpp"

namespace carom::command {

void generate(const GenerateArguments& arguments) {
  io::check_extension(arguments.output, io::Content::balls);
  FilePlan plan;
  plan.writes(arguments.output);
  plan.check();
  io::write_balls(arguments.output, carom::generate(arguments.name, arguments.count, arguments.seed));
}

}  // namespace carom::command
