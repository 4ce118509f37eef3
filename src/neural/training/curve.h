// Drawing a learning curve.
#pragma once

#include "neural/training/trainer.h"

namespace termwise::neural {

constexpr std::string_view kCurveFile = "learning-curve.svg";

// An SVG document. There is at least one point.
std::string draw_curve(std::span<const Point> points, bool has_dev);

}  // namespace termwise::neural
