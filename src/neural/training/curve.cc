#include "neural/training/curve.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace termwise::neural {
namespace {

constexpr double kLeft = 60;
constexpr double kRight = 620;
constexpr double kTop = 40;
constexpr double kBottom = 340;

// 1, 2 or 5 times a power of ten, such that at most eight steps reach `top`.
double step_for(double top) {
  const double power = std::pow(10, std::floor(std::log10(top / 8)));
  for (const double factor : {1, 2, 5}) {
    if (8 * factor * power >= top) return factor * power;
  }
  return 10 * power;
}

}  // namespace

std::string draw_curve(std::span<const Point> points, bool has_dev) {
  double highest = 0.1;
  for (const Point& point : points) highest = std::max({highest, point.training, point.dev});
  const double loss_step = step_for(highest);
  const int loss_steps = std::ceil(highest / loss_step);
  const size_t last = points.back().update;
  const auto x = [&](size_t update) { return kLeft + (kRight - kLeft) * update / last; };
  const auto y = [&](double loss) { return kBottom - (kBottom - kTop) * loss / (loss_steps * loss_step); };

  std::string svg =
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="660" height="390" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<text x="60" y="22" font-size="14">Cross-entropy, in nats for a piece</text>
<text x="340" y="378" text-anchor="middle">updates</text>
)";
  const auto out = std::back_inserter(svg);
  for (int i = 0; i <= loss_steps; ++i) {
    fmt::format_to(
        out,
        R"(<path d="M{0} {2:.1f}H{1}" stroke="#ddd"/><text x="{3}" y="{2:.1f}" dy="4" text-anchor="end">{4:g}</text>{5})",
        kLeft, kRight, y(i * loss_step), kLeft - 8, i * loss_step, '\n');
  }
  for (size_t update = 0; update <= last; update += static_cast<size_t>(std::ceil(step_for(last))))
    fmt::format_to(out, "<text x=\"{:.1f}\" y=\"{}\" text-anchor=\"middle\">{}</text>\n", x(update),
                   kBottom + 18, update);
  const auto draw = [&](double Point::* loss, std::string_view name, std::string_view colour, int label_x) {
    std::string line;
    for (const Point& point : points) {
      line += fmt::format("{:.1f},{:.1f} ", x(point.update), y(point.*loss));
      fmt::format_to(out,
                     "<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"><title>{} at {}: "
                     "{:.3f}</title></circle>\n",
                     x(point.update), y(point.*loss), colour, name, point.update, point.*loss);
    }
    fmt::format_to(out,
                   "<polyline points=\"{0}\" fill=\"none\" stroke=\"{1}\"/><text x=\"{2}\" y=\"22\" "
                   "fill=\"{1}\">{3} {4:.3f}</text>\n",
                   line, colour, label_x, name, points.back().*loss);
  };
  draw(&Point::training, "training", "#1f77b4", 440);
  if (has_dev) draw(&Point::dev, "dev", "#d95f02", 555);
  return svg + "</svg>\n";
}

}  // namespace termwise::neural
