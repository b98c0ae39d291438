#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include "command_line.hpp"
#include "program.hpp"
#include "rank_processes.hpp"
#include "stop_request.hpp"

namespace {

/// The first rank speaks for all, and is told of any other's failure.
void keep_quiet() {
  const int nowhere = open("/dev/null", O_WRONLY);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
}

bool dispatch_on_all_ranks(int argc, char** argv) {
  using namespace carom;
  mpi::Ranks ranks(MPI_COMM_WORLD);
  if (ranks.rank() > 0) keep_quiet();
  command::RankProcesses processes(ranks);
  bool made_sense = false;
  std::exception_ptr stop;
  ranks.together([&] {
    try {
      made_sense = command::dispatch(argc, argv, processes);
    } catch (const command::Stopped&) {
      stop = std::current_exception();
    }
  });
  if (stop) std::rethrow_exception(stop);
  return made_sense;
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = carom::command::run_program([&] { return dispatch_on_all_ranks(argc, argv); });
  // No rank leaves before the first has spoken, since mpirun then ends the others.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return status;
}
