#include "view/viewer.hpp"

#include "carom/error.hpp"
#include "io/stream/fields.hpp"
#include "io/stream/output_file.hpp"
#include "report.hpp"
#include "view/page.hpp"
#include "view/picture.hpp"

namespace carom::command {

void Viewer::check(const std::string& path) {
  const std::string name = io::lowered(path);
  if (!is_picture(path) && !name.ends_with(".html") && !name.ends_with(".htm"))
    throw Error(path + ": a view's name must end in .html or .png");
  io::OutputFile::check(path);
}

bool Viewer::is_picture(const std::string& path) { return io::lowered(path).ends_with(".png"); }

void Viewer::add(io::BallFile frame, const SearchOptions& search) {
  if (held_) reel_.pass_over();
  held_.reset();
  if (is_picture(path_) || !reel_.wants_next()) {
    held_.emplace(std::move(frame), search);
  } else {
    reel_.add(Shot(std::move(frame), search));
  }
}

void Viewer::finish() {
  if (held_) {
    const Shot last(std::move(held_->first), held_->second);
    if (is_picture(path_)) return write_picture(path_, stage_, last);
    reel_.add(last);
  }
  write_page(path_, stage_, reel_);
  print_notes(reel_.notes());
}

}  // namespace carom::command
