#include "neural/parameters.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/fail.h"

namespace termwise::neural {
namespace {

constexpr ArrayFormat kFormat{"parameters", 1};

// The first two heads start out looking at the neighbours on either side, and the third nearby. A small model
// then learns to copy a run of pieces much sooner.
Dense nearness(const Region& region, bool both_ways) {
  Dense table(region.rows, region.columns);
  for (size_t row = 0; row < region.rows; ++row) {
    const float distance = static_cast<float>(row) - static_cast<float>(region.rows - 1) / 2;
    const std::array biases{-std::abs(distance + 1), -std::abs(distance - 1) * (both_ways ? 1 : 0.5F),
                            -std::abs(distance) / 4};
    std::copy_n(biases.begin(), std::min(biases.size(), region.columns), table[row].begin());
  }
  return table;
}

}  // namespace

Parameters::Parameters(const Architecture& architecture)
    : shape(architecture), layout(architecture), matrices_(layout.regions.size()) {}

MappedParameters::MappedParameters(const Path& path) : file_(path, kFormat) {
  const std::span<const Architecture> architecture = file_.next<Architecture>();
  if (architecture.size() != 1) file_.fail_damaged();
  shape = architecture[0];
  values = file_.next<float>();
  if (values.size() != Layout(shape).size) file_.fail_damaged();
}

Parameters::Parameters(const Path& path) {
  const MappedParameters mapped(path);
  *this = Parameters(mapped.shape);
  assign(mapped.values);
}

void Parameters::complete() {
  for (const Region& region : layout.regions) {
    Dense& matrix = (*this)[region];
    matrix.rows = region.rows;
    matrix.columns = region.columns;
    matrix.values.resize(region.size());
  }
}

bool Parameters::assign(std::span<const float> values) {
  if (values.size() != layout.size) return false;
  complete();
  for (const Region& region : layout.regions)
    std::ranges::copy(values.subspan(region.offset, region.size()), (*this)[region].values.begin());
  return true;
}

void Parameters::write(const Path& path) const {
  ArrayWriter file(path, kFormat);
  file.add(std::span(&shape, 1));
  for (const Dense& matrix : matrices_) file.append(matrix.values);
  file.end_array();
  file.commit();
}

void Parameters::write_floats(const Path& path) const {
  OutputFile file(path);
  for (const Dense& matrix : matrices_) file.write(bytes_of(std::span(matrix.values)));
  file.commit();
}

void Parameters::read_floats(const Path& path) {
  const MappedFile file(path);
  if (!assign({reinterpret_cast<const float*>(file.bytes().data()), file.bytes().size() / sizeof(float)}))
    fail("{}: the file is truncated; delete it and run the same command again", path.string());
}

Dense sinusoids(const Architecture& shape) {
  Dense table(shape.positions, shape.width);
  const size_t half = (shape.width + 1) / 2;
  for (size_t position = 0; position < shape.positions; ++position) {
    for (size_t i = 0; i < shape.width; ++i) {
      const double angle = position / std::pow(10000.0, 2.0 * (i % half) / shape.width);
      table[position][i] = static_cast<float>(i < half ? std::sin(angle) : std::cos(angle));
    }
  }
  return table;
}

Parameters random_parameters(const Architecture& shape, Random& random) {
  using Use = Region::Use;
  Parameters parameters(shape);
  parameters.complete();
  const Layout& layout = parameters.layout;
  for (const Region& region : layout.regions) {
    const bool is_random = region.use == Use::kTable || region.use == Use::kMatrix ||
                           (region.use == Use::kRoles && shape.annotation.roles);
    const double deviation = (region.use == Use::kMatrix ? 0.6 : 1) / std::sqrt(region.columns);
    for (float& value : parameters[region].values)
      value = is_random ? deviation * draw_normal(random) : (region.use == Use::kGain ? 1 : 0);
  }
  parameters[layout.positions] = sinusoids(shape);
  parameters[layout.encoder.by_distance] = nearness(layout.encoder.by_distance, true);
  parameters[layout.decoder.by_distance] = nearness(layout.decoder.by_distance, false);
  return parameters;
}

}  // namespace termwise::neural
