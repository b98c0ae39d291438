#include "file_plan.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "io/checkpoint/checkpoint_reader.hpp"
#include "io/checkpoint/checkpoint_writer.hpp"
#include "io/formats/vtk_series.hpp"

namespace carom::command {
namespace {

namespace fs = std::filesystem;

/// One spelling for each place, be there a file or not.
fs::path place_of(const fs::path& path) {
  std::error_code missing;
  const fs::path whole = fs::absolute(io::end_of_links(path), missing);
  const fs::path place = fs::weakly_canonical(whole, missing);
  return missing ? whole : place;
}

}  // namespace

void FilePlan::reads(const Name& path) {
  if (path) files_.push_back({*path, Use::input});
}

void FilePlan::writes(const Name& path) {
  if (path) files_.push_back({*path, Use::output});
}

void FilePlan::writes_trajectory(const Name& path) {
  if (!path) return;
  io::FrameSink::check_name(*path);
  if (io::frame_writer_for(*path) != io::write_vtk) return writes(path);
  writes(io::VtkSeries::index_of(*path));
  files_.push_back({*path, Use::series});
}

void FilePlan::writes_folder(const Name& path) {
  if (path) files_.push_back({path->has_filename() ? *path : path->parent_path(), Use::folder});
}

void FilePlan::writes_checkpoint(const Name& path, bool may_replace) {
  if (path)
    files_.push_back(
        {io::CheckpointWriter::check(*path), may_replace ? Use::replaced_checkpoint : Use::new_checkpoint});
}

bool FilePlan::File::overwrites(const fs::path& other) const {
  std::error_code missing;
  if (use == Use::input) return false;
  if (use == Use::series) {
    const fs::path folder = place_of(fs::absolute(path).parent_path());
    const auto is_frame = [&](const fs::path& file) {
      return fs::equivalent(file.parent_path(), folder, missing) &&
             io::VtkSeries::is_frame_name(file.filename(), path);
    };
    return is_frame(fs::absolute(other, missing)) || is_frame(place_of(other));
  }
  // A terminal or /dev/null takes any number of outputs.
  return !fs::is_character_file(path, missing) &&
         (place_of(path) == place_of(other) || fs::equivalent(path, other, missing));
}

void FilePlan::check_output(const File& output) const {
  for (const File& other : files_) {
    const bool are_folders = output.use == Use::folder && other.use == Use::folder;
    if (&other == &output || are_folders || other.use == Use::series || !output.overwrites(other.path))
      continue;
    throw Error(output.path.string() + ": this would overwrite " +
                (other.use == Use::input ? "the input " : "another output, ") + other.path.string() +
                "; choose another name");
  }
  if (output.use == Use::series) return;
  const std::string name = output.path;
  if (std::error_code missing; output.use == Use::folder && fs::exists(output.path, missing)) {
    if (fs::is_directory(output.path, missing)) return;
    throw Error(name + ": this is a file, and a folder is needed here; choose another name");
  }
  if (std::error_code missing; output.use == Use::new_checkpoint &&
                               fs::is_regular_file(output.path, missing) &&
                               fs::file_size(output.path, missing) > 0) {
    throw Error(name +
                (io::is_checkpoint(name)
                     ? ": this is the checkpoint of an earlier run; to go on with that, give --resume " +
                           name + ", and to"
                     : ": there is a file of this name, and it is no checkpoint; to") +
                " replace it, give --overwrite");
  }
  if (output.use == Use::output && io::is_checkpoint(name))
    throw Error(name + ": this would overwrite a checkpoint; choose another name");
  if (output.use == Use::output) io::OutputFile::check_unused(output.path);
  io::OutputFile::check(output.path);
}

void FilePlan::check() const {
  for (const File& file : files_) {
    if (file.use != Use::input) check_output(file);
  }
  // Someone may be saving what a draft holds.
  if (std::ranges::any_of(files_, [](const File& file) { return file.path.extension() == ".partial"; }))
    return;
  for (const File& file : files_) {
    if (file.use != Use::input && io::is_replaceable(file.path)) io::Draft::remove_abandoned(file.path);
  }
}

}  // namespace carom::command
