#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace carom::command {

/// All that a command will read and write. It is checked as a whole before any file changes.
class FilePlan {
 public:
  using Name = std::optional<std::filesystem::path>;

  // A name that is not given is passed over.
  void reads(const Name& path);
  void writes(const Name& path);
  /// With the other files of a VTK series.
  void writes_trajectory(const Name& path);
  /// One that is made if it is not there.
  void writes_folder(const Name& path);
  /// `may_replace` is for one that the user has asked to resume or to overwrite.
  void writes_checkpoint(const Name& path, bool may_replace);

  /// Throws Error if an output cannot be written, or would replace an input, another output or a checkpoint.
  /// Then removes the drafts that a killed command has left of the outputs.
  void check() const;

 private:
  enum class Use : unsigned char { input, output, series, folder, new_checkpoint, replaced_checkpoint };

  struct File {
    std::filesystem::path path;
    Use use;

    bool overwrites(const std::filesystem::path& other) const;
  };

  void check_output(const File& output) const;

  std::vector<File> files_;
};

}  // namespace carom::command
