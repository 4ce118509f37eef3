// Lattices of analyses as an SVG picture.
#pragma once

#include "korean/analyser.h"

namespace termwise::korean {

// Each word is a column of paths between two nodes: the best on top and in bold, the others fainter as they
// are less probable. A long sentence goes on in a new row.
class Drawing {
 public:
  static constexpr size_t kMostWords = 2000;

  // Throws past the limit.
  void add(std::string_view text, std::span<const Word> sentence);
  std::string svg() const;

 private:
  void add_word(std::string_view text, const Word& word);
  void end_row();

  std::string shapes_;
  size_t words_ = 0;
  int x_ = 0;
  int y_ = 0;
  int row_height_ = 0;
  int width_ = 0;
};

}  // namespace termwise::korean
