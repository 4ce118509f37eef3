// A model's parameters on a device, and the way through its layers. Training and translating share both.
#pragma once

#include <functional>

#include "operations.h"

namespace termwise::libtorch {

class Model {
 public:
  // Matrix libraries and vector loads are fast, or only work, at multiples of this many values.
  static constexpr size_t kUnit = 64;

  Model(const neural::Architecture& architecture, std::unique_ptr<Operations> operations, at::Device device);

  const neural::Architecture shape;
  const neural::Layout layout;

  const Operations& operations() const { return *operations_; }
  const Tensor& values() const { return values_; }
  // In the type of the products.
  const Tensor& rounded() const { return rounded_; }
  // To be called when the values have changed.
  void refresh() const { rounded_.copy_(values_); }

  // The values on the CPU, without the gaps between regions, as files have them.
  Tensor packed() const;
  void unpack(const Tensor& packed) const;

 private:
  std::unique_ptr<Operations> operations_;
  Tensor values_;
  Tensor rounded_;
};

// One pass through the layers.
class Forward {
 public:
  // Attends for one layer, given its product.
  using Attend = std::function<Tensor(size_t layer, const Product& own)>;

  Forward(const Model& model, float dropout) : model_(model), dropout_(dropout) {}
  virtual ~Forward() = default;

  // Only some of its rows, if those are defined.
  virtual Tensor use(const neural::Region& region, const Tensor& rows);
  Product multiply(const Tensor& input, const neural::Layout::Affine& linear);
  // Undefined if the model has none.
  Tensor by_distance(const neural::Layout::Stack& stack) const;

  // These two give [row][width]. `embedded` is from embed(), whose roles are undefined for the target.
  Tensor embed(const Tensor& pieces, const Tensor& positions, const Tensor& roles);
  Tensor run(const neural::Layout::Stack& stack, const Tensor& embedded, const Attend& self,
             const Attend& cross);
  Tensor encode(const Rows& source, float attention_dropout);

 private:
  const Model& model_;
  float dropout_;
};

}  // namespace termwise::libtorch
