#include "korean/drawing.h"

#include <cmath>

#include "base/fail.h"
#include "text/escaping.h"
#include "text/svg.h"

namespace termwise::korean {
namespace {

// In pixels.
constexpr int kFontSize = 15;
constexpr int kMargin = 16;
constexpr int kWidestRow = 1100;
constexpr int kLane = 38;
constexpr int kBend = 22;
constexpr int kPadding = 18;
constexpr int kFirstLane = 50;
constexpr float kLeastDrawn = 1e-4F;

int width_of(std::string_view text) { return kPadding + drawn_width(text, kFontSize); }

std::string label(int x, int y, std::string_view style, std::string_view text) {
  return fmt::format("<text x=\"{}\" y=\"{}\" class=\"{}\">{}</text>\n", x, y, style, escaped_for_xml(text));
}

std::string node(int x, int y, int radius) {
  return fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"{}\"/>\n", x, y, radius);
}

}  // namespace

void Drawing::add(std::string_view text, std::span<const Word> sentence) {
  words_ += sentence.size();
  if (words_ > kMostWords) fail("a drawing has at most {} words; give it fewer lines", kMostWords);
  for (const Word& word : sentence) add_word(text, word);
  end_row();
}

void Drawing::add_word(std::string_view text, const Word& word) {
  std::vector<std::pair<const Analysis*, int>> paths;  // with their widths
  int inner = width_of(word.token.in(text));
  for (const Analysis& analysis : word.analyses) {
    if (!paths.empty() && analysis.probability < kLeastDrawn) break;
    int& width = paths.emplace_back(&analysis, 0).second;
    for (const Morpheme& morpheme : analysis.morphemes) width += width_of(word.form(morpheme, text));
    inner = std::max(inner, width);
  }
  const int width = inner + 2 * kBend;
  if (x_ + width > kWidestRow) end_row();
  const int top = y_ + kFirstLane;
  shapes_ += label(x_ + width / 2, y_ + kFontSize, "word", word.token.in(text));
  for (int y = top; const auto& [analysis, own_width] : paths) {
    const std::string_view style = y == top ? "best" : "other";
    shapes_ +=
        fmt::format("<g opacity=\"{:.2f}\">\n<path class=\"{}\" d=\"M{} {} q0 {} {} {} h{} q{} 0 {} {}\"/>\n",
                    y == top ? 1 : 0.45 + 0.55 * std::sqrt(analysis->probability), style, x_, top, y - top,
                    kBend, y - top, inner, kBend, kBend, top - y);
    for (int x = x_ + kBend; const Morpheme& morpheme : analysis->morphemes) {
      const int size = width_of(word.form(morpheme, text)) * inner / own_width;
      if (x > x_ + kBend) shapes_ += node(x, y, 3);
      shapes_ += label(x + size / 2, y - 6, style, word.form(morpheme, text));
      x += size;
    }
    if (paths.size() > 1)
      shapes_ += label(x_ + width / 2, y + 13, "posterior", fmt::format("{:.3g}", analysis->probability));
    shapes_ += "</g>\n";
    y += kLane;
  }
  shapes_ += node(x_, top, 5) + node(x_ + width, top, 5);
  x_ += width;
  width_ = std::max(width_, x_);
  row_height_ = std::max(row_height_, kFirstLane + kLane * static_cast<int>(paths.size()));
}

void Drawing::end_row() {
  y_ += std::exchange(row_height_, 0);
  x_ = 0;
}

std::string Drawing::svg() const {
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="-{2} -{2} {0} {1}">
<title>Lattices of morphemes</title>
<style>
text {{ font: {3}px sans-serif; text-anchor: middle; fill: #1b1f24 }}
text.word {{ fill: #5a6470 }}
text.best {{ font-weight: bold }}
text.posterior {{ font-size: 10px; fill: #5a6470 }}
path {{ fill: none; stroke: #5a6470 }}
path.best {{ stroke: #1565c0; stroke-width: 2.5 }}
circle {{ fill: #1b1f24 }}
</style>
<rect x="-{2}" y="-{2}" width="{0}" height="{1}" fill="white"/>
{4}</svg>
)svg",
      width_ + 2 * kMargin, y_ + 2 * kMargin, kMargin, kFontSize, shapes_);
}

}  // namespace termwise::korean
