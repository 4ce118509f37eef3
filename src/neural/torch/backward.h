// Joins code that has its own backward pass to LibTorch's automatic differentiation.
#pragma once

#include <torch/csrc/autograd/functions/utils.h>

#include "rows.h"

namespace termwise::libtorch {

using Tensors = std::vector<Tensor>;

class Backward final : public torch::autograd::Node {
 public:
  using Function = std::function<Tensors(const Tensors&)>;

  // Makes `back` turn the gradients of the outputs into those of the inputs. It must not hold an output.
  static void record(const Tensors& inputs, const Tensors& outputs, Function back) {
    if (!at::GradMode::is_enabled()) return;
    const auto node = make<decltype(torch::autograd::Edge::function)>();
    node->back_ = std::move(back);
    node->set_next_edges(torch::autograd::collect_next_edges(inputs));
    torch::autograd::set_history(outputs, node);
  }

 private:
  // Versions of LibTorch differ in how they hold a node.
  template <class Pointer, class Self = Backward>
  static std::conditional_t<std::is_same_v<Pointer, std::shared_ptr<Node>>, std::shared_ptr<Self>,
                            c10::intrusive_ptr<Self>>
  make() {
    if constexpr (std::is_same_v<Pointer, std::shared_ptr<Node>>) {
      return std::make_shared<Self>();
    } else {
      return c10::make_intrusive<Self>();
    }
  }

  Tensors apply(Tensors&& gradients) override {
    for (size_t i = 0; i < gradients.size(); ++i)
      gradients[i] = gradients[i].defined() ? gradients[i].contiguous() : input_metadata(i).zeros_like();
    return back_(gradients);
  }
  void release_variables() override { back_ = nullptr; }

  Function back_;
};

// For kernels. An undefined tensor stands for nothing.
inline float* floats(const Tensor& tensor) { return tensor.defined() ? tensor.data_ptr<float>() : nullptr; }
inline Tensor like(const Tensor& tensor) {
  return tensor.defined() ? tensor.new_empty(tensor.sizes()) : Tensor();
}

}  // namespace termwise::libtorch
