#pragma once

#include <cstdio>
#include <memory>

namespace carom::io {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using CFile = std::unique_ptr<std::FILE, CloseFile>;

}  // namespace carom::io
