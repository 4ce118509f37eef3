// The trainer against the runtime, and its own kernels against LibTorch's operators.
#include <ATen/Functions.h>
#include <hwy/targets.h>

#include <numeric>

#include "cases.h"
#include "cpu/fused.h"
#include "neural/transformer.h"

namespace termwise::libtorch {
namespace {

using cpu::Products;

Network fused(const Case& given, Products products) {
  return given.network(cpu::fused_operations(given.job.shape, products));
}

Tensor runtime_logits(const Case& given) {
  const ScratchFolder folder(std::filesystem::temp_directory_path());
  std::vector<neural::PieceId> all(given.job.shape.targets);
  std::iota(all.begin(), all.end(), 0);
  neural::write_weights(folder.path() / "weights", given.parameters, all, true);
  const neural::MappedWeights weights(folder.path() / "weights");
  neural::Transformer transformer(weights.get());
  std::vector<float> logits;
  for (const Example& example : given.batch) {
    neural::Source source;
    for (const uint32_t word : example.source)
      source.add(std::array{word % (1U << neural::kRoleShift)},
                 static_cast<neural::Role>(word >> neural::kRoleShift));
    const auto encodings = transformer.encode(std::array<const neural::Source*, 1>{&source});
    auto prefix = std::make_shared<neural::Prefix>(nullptr, given.job.shape.start);
    for (const uint32_t next : example.target) {
      const auto& output =
          transformer.step(std::array{neural::Transformer::Row{encodings.data(), prefix.get(), 1}});
      for (const neural::PieceId piece : all) logits.push_back(output.logit(0, piece));
      prefix = std::make_shared<neural::Prefix>(prefix, next, prefix->length + 1);
    }
  }
  return at::tensor(logits).view({-1, given.job.shape.targets});
}

class Training : public testing::TestWithParam<int64_t> {
 protected:
  Training() { hwy::SetSupportedTargetsForTest(GetParam()); }
  ~Training() override { hwy::SetSupportedTargetsForTest(0); }
};

INSTANTIATE_TEST_SUITE_P(Sets, Training, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& set) { return std::string(hwy::TargetName(set.param)); });

TEST_P(Training, TheRuntimeGivesTheTrainersLogits) {
  for (const Architecture& shape : shapes()) {
    const Case given(shape);
    const Tensor expected = runtime_logits(given);
    EXPECT_LT((given.portable().logits(given.batch) - expected).abs().max().item<float>(), 1e-4);
    EXPECT_LT((fused(given, Products::kFloat32).logits(given.batch) - expected).abs().max().item<float>(),
              1e-4);
  }
}

TEST_P(Training, TheLossIsSmoothedCrossEntropy) {
  const Case given(shapes()[0]);
  std::vector<int64_t> labels;
  for (const Example& example : given.batch)
    labels.insert(labels.end(), example.target.begin(), example.target.end());
  for (Network& network : std::array{given.portable(), fused(given, Products::kFloat32)}) {
    const auto expected = [&](double smoothing) {
      return at::cross_entropy_loss(network.logits(given.batch), at::tensor(labels), {}, at::Reduction::Sum,
                                    -1, smoothing);
    };
    const Loss loss = network.evaluate(given.batch);
    EXPECT_LT(relative_error(loss.smoothed, expected(0.1)), 1e-5);
    EXPECT_LT(relative_error(loss.plain, expected(0)), 1e-5);
  }
}

TEST_P(Training, TheKernelsGiveLibTorchsGradients) {
  for (const Architecture& shape : shapes()) {
    const Case given(shape);
    for (const auto& [products, limit] :
         {std::pair(Products::kFloat32, 1e-3), {Products::kInt16, 3e-2}, {Products::kBFloat16, 0.2}})
      expect_libtorchs_gradients(given, fused(given, products), limit);
  }
}

TEST_P(Training, GradientsWithDropoutAreTheSlopeOfTheLoss) {
  Case given(shapes()[1]);
  given.job.dropout = given.job.attention_dropout = 0.2F;
  expect_gradients_to_be_the_slope(given, fused(given, Products::kFloat32));
}

TEST_P(Training, IntegerProductsKeepTheirPrecisionAtAnyScaleAndInAnyOrder) {
  const auto operations = cpu::fused_operations(shapes()[0], Products::kInt16);
  at::manual_seed(1);
  for (const auto& [rows, inner, columns] : {std::array{1, 1, 1}, {5, 3, 17}, {33, 1, 2}, {70, 1031, 45}}) {
    // Equal signs give the largest sums.
    const Tensor left = (at::rand({rows, inner}) + 0.1) * at::logspace(-9, 9, rows).unsqueeze(1);
    const Tensor right = at::rand({inner, columns}) + 0.1;
    const Tensor expected = left.to(at::kDouble).mm(right.to(at::kDouble));
    for (const Tensor& first : {left, left.t().contiguous().t()}) {
      for (const Tensor& second : {right, right.t().contiguous().t()})
        EXPECT_LT((operations->multiply(first, second) / expected - 1).abs().max().item<double>(), 1e-3);
    }
  }
  EXPECT_EQ(operations->multiply(at::zeros({3, 4}), at::ones({4, 2})).abs().sum().item<float>(), 0);
  // Or a run that diverges would go on.
  for (const float broken : {INFINITY, NAN})
    EXPECT_FALSE(
        operations->multiply(at::full({3, 4}, broken), at::ones({4, 2})).isfinite().any().item<bool>());
}

}  // namespace
}  // namespace termwise::libtorch
