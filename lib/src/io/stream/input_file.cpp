#include "io/stream/input_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "carom/error.hpp"
#include "io/stream/text.hpp"

namespace carom::io {

InputFile::InputFile(const std::filesystem::path& path, Gzip gzip)
    : name_(path.string()),
      file_(gzip == Gzip::possible ? gzopen(name_.c_str(), "rb") : nullptr, gzclose),
      raw_(gzip == Gzip::never ? std::fopen(name_.c_str(), "rbe") : nullptr) {
  if (!file_ && !raw_) fail("cannot open: " + std::generic_category().message(errno));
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
  const auto distance = static_cast<off_t>(beyond);
  if (beyond > 0 &&
      (raw_ ? fseeko(raw_.get(), distance, SEEK_CUR) : gzseek(file_.get(), distance, SEEK_CUR)) < 0)
    fail("cannot seek in the file");
}

std::optional<std::string_view> InputFile::next_line() {
  // The end of the buffer may cut a line, or its ending of up to three bytes.
  constexpr std::size_t kLongestEnding = 3;
  if (line_ == 0) skip_byte_order_mark();
  std::string_view rest = buffered();
  std::string_view text = take_line(rest);
  if (rest.size() < kLongestEnding && !has_ended_) {
    refill();
    rest = buffered();
    text = take_line(rest);
    if (rest.size() < kLongestEnding && !has_ended_)
      fail_at(line_ + 1, "the line is longer than the limit of 1 MiB");
  }
  if (buffered().empty()) return std::nullopt;
  line_has_end_ = text.size() < buffered().size();
  begin_ = end_ - rest.size();
  ++line_;
  return text;
}

std::string InputFile::take_rest(std::size_t limit) {
  skip_byte_order_mark();
  std::string text;
  for (std::string_view part = take(kWindow); !part.empty(); part = take(kWindow)) {
    if (!is_text(part)) fail("this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    text += part;
    if (std::max(text.size(), stored_bytes_) > limit << 20)
      fail(fmt::format("the file is longer than the limit of {} MiB", limit));
  }
  return text;
}

void InputFile::fail(std::string_view problem) const { throw Error(fmt::format("{}: {}", name_, problem)); }

void InputFile::fail_at(std::size_t line, std::string_view problem) const {
  if (line == 0) fail(problem);
  throw Error(fmt::format("{}:{}: {}", name_, line, problem));
}

void InputFile::refill() {
  std::memmove(buffer_.get(), buffer_.get() + begin_, end_ - begin_);
  end_ -= begin_;
  dropped_ += begin_;
  begin_ = 0;
  end_ += read_more();
  has_ended_ = end_ < kWindow;
}

std::size_t InputFile::read_more() {
  if (raw_) {
    const std::size_t count = std::fread(buffer_.get() + end_, 1, kWindow - end_, raw_.get());
    if (std::ferror(raw_.get()) != 0) fail("cannot read: " + std::generic_category().message(errno));
    return count;
  }
  const int count = gzread(file_.get(), buffer_.get() + end_, static_cast<unsigned>(kWindow - end_));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) fail("cannot read: " + std::generic_category().message(errno));
  if (status == Z_BUF_ERROR) fail("the file is cut short: its gzip stream does not end");
  if (status != Z_OK) fail("the gzip stream is damaged");
  return static_cast<std::size_t>(count);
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

}  // namespace carom::io
