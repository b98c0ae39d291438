#include "io/stream/input_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "carom/error.hpp"

namespace carom::io {

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path.string()), file_(gzopen(name_.c_str(), "rb"), gzclose) {
  if (!file_) fail("cannot open: " + std::generic_category().message(errno));
  std::error_code no_size;
  const auto size = std::filesystem::file_size(path, no_size);
  stored_bytes_ = no_size ? 0 : size;
}

std::string_view InputFile::peek(std::size_t count) {
  if (buffered().size() < count && !has_ended_) refill();
  return buffered().substr(0, count);
}

std::string_view InputFile::take(std::size_t count) {
  const std::string_view bytes = peek(count);
  begin_ += bytes.size();
  return bytes;
}

void InputFile::skip(std::uint64_t count) {
  const std::uint64_t beyond = count - std::min<std::uint64_t>(count, buffered().size());
  begin_ += count - beyond;
  dropped_ += beyond;
  if (beyond > 0 && gzseek(file_.get(), static_cast<z_off_t>(beyond), SEEK_CUR) < 0)
    fail("cannot seek in the file");
}

std::optional<std::string_view> InputFile::next_line() {
  if (line_ == 0) start_text();
  std::size_t length = buffered().find(line_end_);
  if (length == std::string_view::npos) {
    refill();
    if (buffered().empty()) return std::nullopt;
    length = buffered().find(line_end_);
    if (length == std::string_view::npos && buffered().size() == kWindow)
      fail_at(line_ + 1, "the line is longer than the limit of 1 MiB");
  }
  std::string_view text = buffered().substr(0, length);
  line_has_end_ = length != std::string_view::npos;
  begin_ += text.size() + (line_has_end_ ? 1 : 0);
  ++line_;
  while (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

void InputFile::require_line_end() const {
  if (!line_has_end_)
    fail_here("the last line has no line end, so the file may be cut short; if it is whole, add one");
}

void InputFile::fail(std::string_view problem) const { throw Error(fmt::format("{}: {}", name_, problem)); }

void InputFile::fail_at(std::size_t line, std::string_view problem) const {
  throw Error(fmt::format("{}:{}: {}", name_, line, problem));
}

void InputFile::refill() {
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  dropped_ += begin_;
  begin_ = 0;
  const int count = gzread(file_.get(), buffer_.data() + end_, static_cast<unsigned>(kWindow - end_));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) fail("cannot read: " + std::generic_category().message(errno));
  if (status == Z_BUF_ERROR) fail("the file is cut short: its gzip stream does not end");
  if (status != Z_OK) fail("the gzip stream is damaged");
  end_ += static_cast<std::size_t>(count);
  has_ended_ = end_ < kWindow;
}

bool InputFile::skip_blank_lines() {
  if (line_ == 0) skip_byte_order_mark();
  while (true) {
    const std::string_view rest = peek(kWindow / 2);
    const std::size_t text = rest.find_first_not_of(" \t");
    if (rest.empty()) return true;
    if (text != std::string_view::npos && rest[text] != '\r' && rest[text] != '\n') return false;
    next_line();
  }
}

void InputFile::skip_byte_order_mark() {
  if (peek(kByteOrderMark.size()) == kByteOrderMark) begin_ += kByteOrderMark.size();
}

void InputFile::start_text() {
  skip_byte_order_mark();
  // Excel's "CSV (Macintosh)" ends its lines with a bare carriage return.
  if (buffered().find('\n') == std::string_view::npos) line_end_ = '\r';
}

}  // namespace carom::io
