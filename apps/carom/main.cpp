#include <cstdlib>

#include "command_line.hpp"
#include "program.hpp"
#include "report.hpp"

int main(int argc, char** argv) {
  // Open MPI sets the first, and MPICH and Slurm the second.
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMI_RANK"}) {
    if (const char* rank = std::getenv(name); rank != nullptr && std::string_view(rank) == "1")
      carom::command::print_notes(
          {"each of these processes does the whole job; to share one among them, run carom-mpi"});
  }
  carom::command::Processes alone;
  return carom::command::run_program([&] { return carom::command::dispatch(argc, argv, alone); });
}
