// Small models and batches for the tests of termwise-torch.
#pragma once

#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>
#include <gtest/gtest.h>

#include <list>

#include "network.h"
#include "neural/parameters.h"

namespace termwise::libtorch {

using neural::Architecture;
using neural::Region;

// As the project's presets, as the paper's and Marian, and as T5.
inline std::vector<Architecture> shapes() {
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
  using Lengths = std::vector<std::pair<size_t, size_t>>;

  neural::Job job;
  Random random{1};
  neural::Parameters parameters;
  std::list<std::vector<uint32_t>> sides;
  Batch batch;

  explicit Case(const Architecture& shape, const Lengths& lengths = {{1, 1}, {5, 19}, {35, 7}, {16, 33}})
      : job{.shape = shape, .smoothing = 0.1F}, parameters(neural::random_parameters(shape, random)) {
    for (const Region& region : parameters.layout.regions) {
      for (float& value : parameters[region].values)
        value += region.use == Region::Use::kFixed ? 0 : 0.1 * draw_normal(random);
    }
    batch = make_batch(lengths);
  }

  Batch make_batch(const Lengths& lengths) {
    Batch made;
    for (const auto& [source_length, target_length] : lengths) {
      std::vector<uint32_t>& source = sides.emplace_back(source_length);
      std::vector<uint32_t>& target = sides.emplace_back(target_length);
      for (uint32_t& word : source) {
        word = draw_below(random, job.shape.pieces);
        word = neural::source_word(word, static_cast<neural::Role>(1 + draw_below(random, 3)));
      }
      for (uint32_t& piece : target) piece = draw_below(random, job.shape.targets);
      made.push_back({source, target});
    }
    return made;
  }

  Network network(std::unique_ptr<Operations> operations) const {
    std::vector<Tensor> parts;
    for (const Region& region : parameters.layout.regions)
      parts.push_back(at::tensor(parameters[region].values));
    Network made(job, std::move(operations), at::kCPU);
    made.unpack(at::cat(parts));
    return made;
  }
  Network portable() const { return network(std::make_unique<Operations>(job.shape, at::kFloat)); }
  Loss teach(Network& network) const { return network.learn(network.pack(batch).sides()); }
};

inline double relative_error(const Tensor& found, const Tensor& expected) {
  return ((found - expected).norm() / (expected.norm() + 2e-2)).item<double>();
}

inline void expect_libtorchs_gradients(const Case& given, Network network, double limit) {
  Network expected = given.portable();
  const Loss loss = given.teach(network);
  const Loss expected_loss = given.teach(expected);
  EXPECT_LT(relative_error(loss.smoothed, expected_loss.smoothed), limit / 10);
  EXPECT_LT(relative_error(loss.plain, expected_loss.plain), limit / 10);
  EXPECT_LT(relative_error(network.gradients(), expected.gradients()), limit);
  for (const Region& region : network.layout.regions) {
    EXPECT_LT(relative_error(view_of(network.gradients(), region), view_of(expected.gradients(), region)),
              limit)
        << "region " << region.index;
  }
}

// For a network that multiplies floats, and drops a fifth.
inline void expect_gradients_to_be_the_slope(const Case& given, Network network) {
  const auto loss = [&] {
    at::manual_seed(1);
    return given.teach(network).smoothed.item<double>();
  };
  EXPECT_GT(std::abs(loss() - network.evaluate(given.batch).smoothed.item<double>()), 0.1);
  const auto slope = network.gradients().norm().item<double>();
  const Tensor step = network.gradients() * (0.01 / slope);
  network.values().add_(step);
  const double above = loss();
  network.values().sub_(step, 2);
  EXPECT_NEAR((above - loss()) / 0.02, slope, 0.002 * slope);
}

}  // namespace termwise::libtorch
