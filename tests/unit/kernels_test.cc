// Each kernel against plain arithmetic, with every instruction set that this processor has.
#include <hwy/targets.h>

#include <cmath>

#include "neural/output_layer.h"
#include "neural/packer.h"
#include "support.h"

namespace termwise::neural {
namespace {

class Kernels : public testing::TestWithParam<int64_t> {
 protected:
  Kernels() { hwy::SetSupportedTargetsForTest(GetParam()); }
  ~Kernels() override { hwy::SetSupportedTargetsForTest(0); }

  Dense normal(size_t rows, size_t columns) {
    Dense dense(rows, columns);
    for (float& value : dense.values) value = static_cast<float>(draw_normal(random_));
    return dense;
  }

  static Activations padded(const Dense& dense) {
    Activations rows;
    rows.resize(dense.rows, round_up(dense.columns));
    for (size_t r = 0; r < dense.rows; ++r)
      std::fill(std::ranges::copy(dense[r], rows[r].begin()).out, rows[r].end(), 0);
    return rows;
  }

  static double product(const Linear& linear, size_t output, std::span<const float> input) {
    return std::inner_product(input.begin(), input.end(), linear.weight[output].begin(),
                              double{linear.bias[output]});
  }

  Random random_{1};
};

INSTANTIATE_TEST_SUITE_P(Sets, Kernels, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& set) { return std::string(hwy::TargetName(set.param)); });

TEST_P(Kernels, ProductsAreWithinTheErrorOfTheirStorage) {
  const Linear linear{normal(70, 100), normal(1, 70).values};
  for (const auto& [storage, error] :
       {std::pair(Storage::kFloat, 1e-4), {Storage::kInt8, 0.5}, {Storage::kInt4, 5.0}}) {
    Packer packer(false);
    const Matrix matrix = packer.matrix(linear, storage);
    for (const size_t rows : {1, 2, 3, 4, 5, 6, 7, 20}) {
      const Dense input = normal(rows, 100);
      Activations out;
      padded(input).multiply(matrix, Finish::kStore, out);
      for (size_t r = 0; r < rows; ++r) {
        for (size_t o = 0; o < 128; ++o)
          ASSERT_NEAR(out[r][o], o < 70 ? product(linear, o, input[r]) : 0, error);
      }
    }
  }
}

TEST_P(Kernels, TheLargestIntegersDoNotSaturate) {
  Linear linear{Dense(2, 2048), {0, 0}};
  Dense input(1, 2048);
  for (size_t i = 0; i < 2048; ++i) {
    input[0][i] = linear.weight[0][i] = i < 1024 ? 1 : -1;
    linear.weight[1][i] = -input[0][i];
  }
  Packer packer(false);
  Activations out;
  padded(input).multiply(packer.matrix(linear), Finish::kStore, out);
  EXPECT_NEAR(out[0][0], 2048, 0.01);
  EXPECT_NEAR(out[0][1], -2048, 0.01);
}

TEST_P(Kernels, TheLargestFourBitWeightsDoNotOverflow) {
  Linear linear{Dense(2, 2048), {0, 0}};
  for (size_t i = 0; i < 64; ++i) linear.weight[1][i] = -(linear.weight[0][i] = 1);
  Packer packer(false);
  const Matrix matrix = packer.matrix(linear, Storage::kInt4);
  // Few rows read the weights as they are packed.
  for (const size_t rows : {2, 20}) {
    Dense input(rows, 2048);
    for (size_t i = 0; i < input.values.size(); ++i)
      input.values[i] = (i % 2048 < 64) == (i / 2048 % 2 == 0) ? 1 : -1;
    Activations out;
    padded(input).multiply(matrix, Finish::kStore, out);
    // These outliers are cut to 7 and -8 tenths.
    for (size_t r = 0; r < rows; ++r) {
      EXPECT_NEAR(out[r][0], 64 * 0.7 * input[r][0], 0.01);
      EXPECT_NEAR(out[r][1], 64 * -0.8 * input[r][0], 0.01);
    }
  }
}

TEST_P(Kernels, ActivationsFollowTheirFormulas) {
  const Linear linear{normal(64, 8), normal(1, 64).values};
  const Dense input = normal(1, 8);
  Packer packer(true);
  for (const Finish finish : {Finish::kRelu, Finish::kSwish, Finish::kGelu}) {
    Activations out;
    padded(input).multiply(packer.matrix(linear), finish, out);
    for (size_t o = 0; o < 64; ++o) {
      const double x = product(linear, o, input[0]);
      const double expected = finish == Finish::kRelu    ? std::max(x, 0.0)
                              : finish == Finish::kSwish ? x / (1 + std::exp(-x))
                                                         : x * (1 + std::erf(x / std::sqrt(2))) / 2;
      EXPECT_NEAR(out[0][o], expected, 1e-5);
    }
  }
}

TEST_P(Kernels, NormalisingIgnoresThePadding) {
  Dense input = normal(1, 50);
  for (float& value : input.values) value += 3;
  Packer packer(true);
  const Dense gain = normal(1, 50);
  const Dense bias = normal(1, 50);
  Activations row = padded(input);
  normalize({packer.padded(gain), packer.padded(bias)}, 50, 0, row[0].data(), row[0].data());
  const double mean = std::accumulate(input.values.begin(), input.values.end(), 0.0) / 50;
  double variance = 0;
  for (const float value : input.values) variance += (value - mean) * (value - mean) / 50;
  for (size_t i = 0; i < 64; ++i)
    EXPECT_NEAR(row[0][i], i < 50 ? (input[0][i] - mean) / std::sqrt(variance) * gain[0][i] + bias[0][i] : 0,
                1e-4);
}

TEST_P(Kernels, AttentionIsASoftmaxForEachHead) {
  constexpr size_t kPositions = 7;
  for (const Heads heads : {Heads{1, 128, true}, {8, 128, false}, {8, 256, true}, {32, 256, false}}) {
    Dense query = normal(1, heads.width);
    for (float& value : query.values) value /= 4;
    const Dense memory = normal(kPositions, 2 * heads.width);
    Dense kept(kPositions, heads.kept_size());
    std::vector<const float*> positions;
    for (size_t p = 0; p < kPositions; ++p) {
      keep(heads, memory[p].data(), kept[p].data());
      positions.push_back(kept[p].data());
    }
    std::vector<float> scratch(kPositions * heads.lanes());
    std::vector<float> out(heads.width);
    attend(heads, {query.values.data(), positions}, scratch.data(), out.data());
    for (size_t i = 0; i < heads.width; ++i) {
      double sum = 0;
      double weighted = 0;
      for (size_t p = 0; p < kPositions; ++p) {
        double score = 0;
        for (size_t k = i % heads.count; k < heads.width; k += heads.count)
          score += query[0][k] * memory[p][k];
        sum += std::exp(score);
        weighted += std::exp(score) * memory[p][heads.width + i];
      }
      ASSERT_NEAR(out[i], weighted / sum, heads.exact ? 1e-4 : 0.02);
    }
  }
}

TEST_P(Kernels, TheRoughOutputLayerLosesNoneOfTheBestPieces) {
  constexpr size_t kPieces = 1500;
  const Linear output{normal(kPieces, 64), normal(1, kPieces).values};
  std::vector<PieceId> all(kPieces);
  std::iota(all.begin(), all.end(), 0);
  Packer packer(false);
  const Weights weights{
      .table = packer.table(output.weight), .output_bias = output.bias, .screen = packer.screen(output, all)};
  Dense input = normal(30, 64);
  for (float& value : input.values) value /= 3;
  const Activations states = padded(input);
  OutputLayer layer(weights);
  layer.predict(states, std::vector<size_t>(30, 5));
  for (size_t row = 0; row < 30; ++row) {
    std::vector<float> exact;
    double sum = 0;
    for (const PieceId piece : all) sum += std::exp(exact.emplace_back(layer.log_probability(row, piece)));
    EXPECT_NEAR(sum, 1, 0.05);
    std::ranges::partial_sort(exact, exact.begin() + 5, std::greater());
    ASSERT_EQ(layer.best(row).size(), 5);
    for (size_t i = 0; i < 5; ++i) EXPECT_FLOAT_EQ(layer.best(row)[i].log_probability, exact[i]);
  }
}

}  // namespace
}  // namespace termwise::neural
