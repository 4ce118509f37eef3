// A model as plain floats: what checkpoints are read into, training works on, and Weights are packed from.
#pragma once

#include "base/random.h"
#include "neural/packer.h"
#include "neural/plain/layout.h"

namespace termwise::neural {

constexpr std::string_view kParametersFile = "parameters.bin";

class MappedParameters {
  ArrayReader file_;

 public:
  explicit MappedParameters(const Path& path);

  Architecture shape;
  std::span<const float> values;  // as Layout orders them
};

class Parameters {
 public:
  Parameters() = default;
  // Each matrix is empty, so that a false shape takes no memory before it is found out.
  explicit Parameters(const Architecture& architecture);
  explicit Parameters(const Path& path);

  Architecture shape;
  Layout layout;

  Dense& operator[](const Region& region) { return matrices_[region.index]; }
  const Dense& operator[](const Region& region) const { return matrices_[region.index]; }
  // Gives each matrix its full size, with zeros after what it holds.
  void complete();
  void write(const Path& path) const;

  // Nothing but the floats, in order.
  void write_floats(const Path& path) const;
  void read_floats(const Path& path);

 private:
  bool assign(std::span<const float> values);

  std::vector<Dense> matrices_;
};

// Sines fill the first half of each row, and cosines the second.
Dense sinusoids(const Architecture& shape);

// Where training starts.
Parameters random_parameters(const Architecture& shape, Random& random);

// `writable` lists the pieces that the model may write. `exact` keeps the weights as floats.
void write_weights(const Path& path, const Parameters& parameters, std::vector<PieceId> writable, bool exact);

}  // namespace termwise::neural
