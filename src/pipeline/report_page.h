// The report as one HTML page, with source and translation side by side. It has no scripts and loads nothing.
#pragma once

#include <array>

#include "termwise/choices.h"

namespace termwise {

// Gives the page piece by piece, so that it may be of any length.
class ReportPage {
 public:
  ReportPage(const std::string& from, const std::string& to);

  std::string start() const;
  std::string row(const Translation& translation, const LineOrigin& origin, const std::string& file);
  std::string end() const;

 private:
  std::string from_;
  std::string to_;
  std::string file_;
  size_t segments_ = 0;
  size_t remembered_ = 0;
  size_t forbidden_ = 0;
  std::array<size_t, 3> terms_{};  // by TermUse::How
};

}  // namespace termwise
