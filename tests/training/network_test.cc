// The trainer against the runtime, and its own kernels against LibTorch's operators.
#include "network.h"

#include <ATen/Context.h>
#include <ATen/Functions.h>
#include <ATen/TensorOperators.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <numeric>
#include <ranges>

#include "neural/parameters.h"
#include "neural/transformer.h"

namespace termwise::training {
namespace {

using neural::Architecture;
using neural::Region;

// As the project's presets, as the paper's and Marian, and as T5.
std::vector<Architecture> shapes() {
  const Architecture own{.width = 32,
                         .heads = 2,
                         .head_size = 16,
                         .encoder_layers = 2,
                         .decoder_layers = 2,
                         .encoder_inner = 48,
                         .decoder_inner = 64,
                         .pieces = 90,
                         .targets = 41,
                         .start = 1,
                         .longest = 64,
                         .positions = 20,
                         .reach = 5,
                         .embedding_scale = 3,
                         .attention_scale = 0.25F,
                         .norm_first = true,
                         .annotation = {.tags = true, .target = true, .roles = true}};
  Architecture marian = own;
  marian.norm_first = false;
  marian.reach = 0;
  marian.output_begin = 49;
  marian.activation = neural::Activation::kSwish;
  Architecture t5 = own;
  t5.biases = false;
  t5.positions = 0;
  t5.heads = 3;
  t5.activation = neural::Activation::kGelu;
  return {own, marian, t5};
}

// A model with no zeros or ones to hide a fault, and sentences of several lengths.
struct Case {
  neural::Job job;
  neural::Parameters parameters;
  std::vector<uint32_t> words;
  Batch batch;

  explicit Case(const Architecture& shape) : job{.shape = shape, .smoothing = 0.1F} {
    Random random(1);
    parameters = neural::random_parameters(shape, random);
    for (const Region& region : parameters.layout.regions) {
      for (float& value : parameters[region].values)
        value += region.use == Region::Use::kFixed ? 0 : 0.1 * draw_normal(random);
    }
    for (const auto& [source, target] : {std::pair(1U, 1U), {5U, 19U}, {35U, 7U}, {16U, 33U}}) {
      words.insert(words.end(), {source, target});
      for (size_t i = 0; i < source; ++i)
        words.push_back(draw_below(random, shape.pieces) | (1 + draw_below(random, 3)) << neural::kRoleShift);
      for (size_t i = 0; i < target; ++i) words.push_back(draw_below(random, shape.targets));
    }
    batch = parse_examples(words, shape);
  }

  Network network(std::unique_ptr<Operations> operations) const {
    std::vector<Tensor> parts;
    for (const Region& region : parameters.layout.regions)
      parts.push_back(at::tensor(parameters[region].values));
    return {job, std::move(operations), at::cat(parts)};
  }
  Network portable() const { return network(std::make_unique<Operations>(job.shape, at::kFloat)); }
  Network fused(Precision precision) const { return network(fused_operations(job.shape, precision)); }
};

double relative_error(const Tensor& found, const Tensor& expected) {
  return ((found - expected).norm() / (expected.norm() + 1e-2)).item<double>();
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
    EXPECT_LT((given.fused(Precision::kFloat32).logits(given.batch) - expected).abs().max().item<float>(),
              1e-4);
  }
}

TEST_P(Training, TheLossIsSmoothedCrossEntropy) {
  const Case given(shapes()[0]);
  std::vector<int64_t> labels;
  for (const Example& example : given.batch)
    labels.insert(labels.end(), example.target.begin(), example.target.end());
  for (Network& network : std::array{given.portable(), given.fused(Precision::kFloat32)}) {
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
    Network expected = given.portable();
    expected.learn(given.batch, 0.5F);
    for (const auto& [precision, limit] :
         {std::pair(Precision::kFloat32, 1e-3), {Precision::kInt16, 3e-2}, {Precision::kBFloat16, 0.2}}) {
      Network network = given.fused(precision);
      network.learn(given.batch, 0.5F);
      for (const Region& region : network.layout().regions) {
        EXPECT_LT(relative_error(view_of(network.gradients(), region), view_of(expected.gradients(), region)),
                  limit)
            << "region " << region.index << ", precision " << static_cast<int>(precision);
      }
    }
  }
}

TEST_P(Training, GradientsWithDropoutAreTheSlopeOfTheLoss) {
  Case given(shapes()[1]);
  given.job.dropout = given.job.attention_dropout = 0.2F;
  Network network = given.fused(Precision::kFloat32);
  const auto loss = [&] {
    at::manual_seed(1);
    return network.learn(given.batch, 1).smoothed.item<double>();
  };
  EXPECT_GT(std::abs(loss() - network.evaluate(given.batch).smoothed.item<double>()), 0.1);
  const auto slope = network.gradients().norm().item<double>();
  const Tensor step = network.gradients() * (0.01 / slope);
  network.values().add_(step);
  const double above = loss();
  network.values().sub_(step, 2);
  EXPECT_NEAR((above - loss()) / 0.02, slope, 0.002 * slope);
}

TEST_P(Training, IntegerProductsKeepTheirPrecisionAtAnyScaleAndInAnyOrder) {
  const auto operations = fused_operations(shapes()[0], Precision::kInt16);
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

TEST(Stream, GivesEachPairOnceAnEpochAndEachVersionInTurn) {
  const neural::Job job{.shape = shapes()[0], .pairs = 12, .tokens = 4, .delay = 3};
  std::vector<uint32_t> words;
  for (uint32_t i = 0; i < 24; ++i) words.insert(words.end(), {1, 1, i, 0});
  const std::vector<Example> examples = parse_examples(words, job.shape);
  Stream stream(examples, job);
  uint64_t position = 0;
  for (const uint32_t first : {0, 12, 0}) {
    std::vector<uint32_t> seen;
    for (int update = 0; update < 2; ++update) {
      const std::vector<Batch> batches = stream.next(position);
      EXPECT_EQ(batches.size(), job.delay);
      for (const Example& example : batches | std::views::join) seen.push_back(example.source[0] - first);
    }
    EXPECT_FALSE(std::ranges::is_sorted(seen));
    EXPECT_TRUE(std::ranges::is_permutation(seen, std::views::iota(0U, 12U)));
  }
  words.back() = job.shape.targets;
  EXPECT_THROW(parse_examples(words, job.shape), std::runtime_error);
}

}  // namespace
}  // namespace termwise::training
