// Alignment error rate (Och and Ney, 2003).
#pragma once

#include <string_view>

namespace termwise {

class AlignmentError {
 public:
  // `gold_base` is the number of the first word in the gold links, 0 or 1. The hypothesis counts from 0.
  explicit AlignmentError(int gold_base) : gold_base_(gold_base) {}

  // Lines of links. In `gold`, "1-2" is sure and "1p2" or "1?2" is possible.
  void add(std::string_view hypothesis, std::string_view gold);

  // In percent.
  double precision() const;
  double recall() const;
  double rate() const;

 private:
  int gold_base_;
  double proposed_ = 0;
  double sure_ = 0;
  double found_sure_ = 0;
  double found_possible_ = 0;
};

}  // namespace termwise
