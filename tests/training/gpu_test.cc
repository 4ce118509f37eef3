// The GPU's kernels, emulated, against LibTorch's operators, and what graphs and ranks rely on.
#include "cuda/gpu.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/randn.h>
#include <ATen/record_function.h>

#include <numeric>
#include <ranges>
#include <sstream>

#include "cases.h"
#include "decoder.h"
#include "emulator.h"
#include "learner.h"

namespace termwise::libtorch {
namespace {

Case::Lengths short_sentences() { return {{1, 1}, {4, 9}, {11, 3}}; }

Network emulated(const Case& given, at::ScalarType type) {
  return given.network(cuda::fused_operations(given.job.shape, type, cuda::emulate));
}

// The last is wider than a warp's chunk in every way.
std::vector<Architecture> gpu_shapes() {
  std::vector<Architecture> all = shapes();
  Architecture& wide = all.emplace_back(shapes()[0]);
  wide.width = wide.encoder_inner = wide.decoder_inner = 264;
  wide.heads = 5;
  wide.head_size = 64;
  wide.attention_scale = 0.02F;
  wide.encoder_layers = wide.decoder_layers = 1;
  wide.pieces = wide.targets = 301;
  return all;
}

TEST(Gpu, TheKernelsGiveLibTorchsGradients) {
  for (const Architecture& shape : gpu_shapes()) {
    const Case given(shape, short_sentences());
    expect_libtorchs_gradients(given, emulated(given, at::kFloat), 1e-3);
    expect_libtorchs_gradients(given, emulated(given, at::kBFloat16), 0.2);
  }
}

TEST(Gpu, GradientsWithDropoutAreTheSlopeOfTheLoss) {
  Case given(shapes()[1], short_sentences());
  given.job.dropout = given.job.attention_dropout = 0.2F;
  expect_gradients_to_be_the_slope(given, emulated(given, at::kFloat));
}

// The output, and the gradients of both products. The rows end in filling, or in part of a tile.
std::vector<Tensor> attention(const Case& given, at::ScalarType type, bool is_self, bool causal,
                              int64_t unit) {
  const Architecture& shape = given.job.shape;
  const auto [source, target] = PackedBatch(given.batch, shape, unit, at::kCPU).sides();
  at::manual_seed(1);
  const auto draw = [](int64_t rows, int64_t columns) {
    return at::randn({rows, columns}).to(at::kBFloat16).to(at::kFloat);
  };
  const auto product = [&](const Rows& side, int64_t parts) {
    const int64_t columns = parts * shape.heads_width();
    return Product{draw(side.fields.size(1), columns).to(type).requires_grad_(), draw(1, columns)};
  };
  const Product own = product(target, is_self ? 3 : 1);
  const Product memory = is_self ? Product() : product(source, 2);
  const Pattern pattern{target, is_self ? target : source, causal,
                        is_self ? draw(2 * shape.reach + 1, shape.heads) : Tensor()};
  const auto operations = cuda::fused_operations(shape, type, cuda::emulate);
  const Tensor out = operations->attend(own, memory, pattern, 0.2F);
  out.backward(draw(out.size(0), out.size(1)).to(type));
  return {out.detach(), own.values.grad(), (is_self ? own : memory).values.grad()};
}

TEST(Gpu, AttentionInTilesIsThatRowByRow) {
  for (const auto& [head_size, unit] : {std::pair(32U, 1), {64U, 64}}) {
    Architecture shape = shapes()[0];
    shape.head_size = head_size;
    shape.attention_scale = 0.1F;
    const Case given(shape, {{1, 1}, {5, 19}, {35, 7}, {2, 2}, {16, 40}});
    for (const auto& [is_self, causal] : {std::pair(true, false), {true, true}, {false, false}}) {
      for (const auto& [found, expected] :
           std::views::zip(attention(given, at::kBFloat16, is_self, causal, unit),
                           attention(given, at::kFloat, is_self, causal, unit)))
        EXPECT_LT(relative_error(found, expected), 0.02) << head_size << is_self << causal;
    }
  }
}

TEST(Gpu, TheBestColumnsComeInOrderWhereverTheyLie) {
  at::manual_seed(1);
  const Product logits{at::randn({3, 9000}), at::randn({1, 9000})};
  // All in one lane.
  logits.values[1].slice(0, 7, 9000, cuda::kChunk).add_(9);
  const Choices expected = Operations({}, at::kFloat).choose(logits, 40);
  const Choices found = cuda::fused_operations(shapes()[0], at::kFloat, cuda::emulate)->choose(logits, 40);
  EXPECT_TRUE(found.columns.equal(expected.columns));
  EXPECT_LT(relative_error(found.logs, expected.logs), 1e-5);
}

TEST(Gpu, DropoutKeepsTheMeanAndDiffersByRowAndCall) {
  const auto operations = cuda::fused_operations(shapes()[0], at::kFloat, cuda::emulate);
  const Tensor ones = at::tensor({1.0F}).repeat({64, 256});
  at::manual_seed(1);
  const Tensor first = operations->activate({ones, ones * 0}, std::nullopt, 0.3F);
  const Tensor second = operations->activate({ones, ones * 0}, std::nullopt, 0.3F);
  EXPECT_NEAR((first == 0).to(at::kFloat).mean().item<double>(), 0.3, 0.02);
  EXPECT_NEAR(first.mean().item<double>(), 1, 0.03);
  for (const Tensor& other : {second, first.roll(1, 0), first.roll(1, 1)})
    EXPECT_NEAR((first * other).mean().item<double>(), 1, 0.03);
}

// Feeds each example its own target, in slots that are counted down, and returns all the answers' floats.
Tensor decode(const Case& given, Network network) {
  const at::NoGradGuard no_gradients;
  const Architecture& shape = given.job.shape;
  const Tensor expected = given.portable().logits(given.batch).log_softmax(1);
  Decoder::Numbers writable(shape.targets);
  std::iota(writable.rbegin(), writable.rend(), 0);
  writable.push_back(0);
  Replayer replayer(at::kCPU);
  Decoder decoder(network, replayer, writable);
  std::vector<uint32_t> words;
  Decoder::Numbers ends;
  for (const Example& example : given.batch) {
    words.insert(words.end(), example.source.begin(), example.source.end());
    ends.push_back(words.size());
  }
  Decoder::Numbers sources(words.size());
  std::iota(sources.rbegin(), sources.rend(), 0);
  neural::Call call{.wants_looks = true, .wants_looks_back = true, .slots = 100, .wanted = 3, .longest = 11};
  decoder.encode(call, words, ends, sources);
  std::vector<Tensor> answers;
  for (int32_t length = 0; length < 9; ++length) {
    // So that the store has to grow.
    call.slots = 1000 * (length + 2);
    Decoder::Numbers slots = sources;
    Decoder::Numbers asked;
    std::vector<std::array<int32_t, neural::kStepFields>> rows;
    std::vector<Tensor> logs;
    for (int32_t s = 0, first = 0; s < std::ssize(given.batch); first += given.batch[s++].target.size()) {
      if (length >= std::ssize(given.batch[s].target)) continue;
      const int32_t piece = length == 0 ? shape.start : given.batch[s].target[length - 1];
      const int32_t begin = slots.size();
      for (int32_t i = 0; i <= length; ++i) slots.push_back(100 * (i + 1) + s);
      asked.insert(asked.end(), {static_cast<int32_t>(rows.size()), 7});
      rows.push_back(
          {piece, length, slots.back(), begin, begin + length + 1, s == 0 ? 0 : ends[s - 1], ends[s]});
      logs.push_back(expected[first + length].flip(0));
    }
    Decoder::Numbers fields;
    for (size_t field = 0; field < neural::kStepFields; ++field) {
      for (const auto& row : rows) fields.push_back(row[field]);
    }
    const auto [columns, floats] = decoder.step(call, fields, slots, asked);
    const Tensor all = at::cat(logs).view({std::ssize(rows), -1});
    const auto [best, best_columns] = all.topk(3);
    EXPECT_TRUE(columns.equal(best_columns.to(at::kInt)));
    EXPECT_LT(
        relative_error(floats.slice(0, 0, 4 * rows.size()), at::cat({best.flatten(), all.select(1, 7)})),
        1e-4);
    const Tensor looks = floats.narrow(0, 4 * rows.size(), 11 * rows.size());
    EXPECT_NEAR(looks.sum().item<double>(), rows.size() * shape.heads, 1e-3);
    answers.push_back(floats);
  }
  return at::cat(answers);
}

TEST(Gpu, StepByStepTheDecoderGivesTheTrainersProbabilities) {
  for (const Architecture& shape : gpu_shapes()) {
    const Case given(shape, short_sentences());
    EXPECT_LT((decode(given, emulated(given, at::kFloat)) - decode(given, given.portable()))
                  .abs()
                  .max()
                  .item<float>(),
              1e-3);
  }
}

// Notes the operators that the work calls itself, with their sizes and scalars.
class Tracer final : public Replayer {
 public:
  Tracer() : Replayer(at::kCPU) {}

  std::map<Key, std::vector<std::string>> traces;

  void run(const Key& key, const Tensor& input, const std::function<void(const Tensor&)>& work) override {
    const auto end = [](const at::RecordFunction& call, at::ObserverContext*) { depth -= counts(call); };
    const at::CallbackHandle handle = at::addThreadLocalCallback(
        at::RecordFunctionCallback(note, end).needsInputs(true).scopes({at::RecordScope::FUNCTION}));
    work(input);
    at::removeCallback(handle);
    traces[key].push_back(std::exchange(trace, {}));
  }

 private:
  // The backward pass and each of its nodes are reported too.
  static bool counts(const at::RecordFunction& call) {
    const std::string_view name = call.name();
    return name.starts_with("aten::") && name != "aten::_backward";
  }

  static std::unique_ptr<at::ObserverContext> note(const at::RecordFunction& call) {
    if (!counts(call) || depth++ > 0) return nullptr;
    std::ostringstream line;
    line << call.name();
    for (const c10::IValue& input : call.inputs()) {
      if (input.isTensor()) line << ' ' << input.toTensor().sizes();
      if (input.isScalar() || input.isIntList()) line << ' ' << input;
    }
    trace += line.str() + '\n';
    return nullptr;
  }

  static inline int depth = 0;
  static inline std::string trace;
};

TEST(Gpu, AnUpdateNeverWaitsAndIsTheSameForBatchesOfOneSize) {
  for (const auto method : {neural::Method::kPaper, neural::Method::kQuick, neural::Method::kFineTuning}) {
    Case given(shapes()[0], {{2, 3}});
    given.job = {.shape = shapes()[0],
                 .warm_up = 5,
                 .rate = 0.01F,
                 .dropout = 0.1F,
                 .clip = 5,
                 .decay = 0.1F,
                 .method = method};
    Network network = emulated(given, at::kBFloat16);
    Ranks alone;
    Tracer tracer;
    Learner learner(given.job, network, alone, tracer);
    learner.update(given.batch, 1, 0);
    learner.update(given.make_batch({{3, 1}, {1, 4}}), 2, 0.5);
    EXPECT_GT(learner.take_loss().value_or(0), 0);
    ASSERT_EQ(tracer.traces.size(), 2);
    for (const auto& [key, traces] : tracer.traces) {
      EXPECT_EQ(traces[0], traces[1]);
      EXPECT_NE(traces[0].find(key.empty() ? "aten::_fused_adamw_" : "aten::index_add_"), std::string::npos);
      for (const char* waiting :
           {"aten::item", "aten::_local_scalar_dense", "aten::nonzero", "aten::is_nonzero"})
        EXPECT_EQ(traces[0].find(waiting), std::string::npos) << waiting;
    }
  }
}

// Other ranks that add nothing.
class Watcher final : public mpi::World {
 public:
  Watcher(const Tensor& gradients, int size)
      : times_summed(gradients.new_zeros(gradients.sizes())), gradients_(gradients), size_(size) {}

  Tensor times_summed;
  std::vector<double> known_shares;  // of the gradients, when each sum was started

  int size() const override { return size_; }
  void start_sum(float* values, size_t count, int root) override {
    EXPECT_LT(root, size_);
    const int64_t offset = values - gradients_.data_ptr<float>();
    times_summed.narrow(0, offset, count).add_(1);
    started_.emplace_back(offset, gradients_.narrow(0, offset, count).clone());
    known_shares.push_back((gradients_ != 0).to(at::kFloat).mean().item<double>());
  }
  void wait() override {
    for (const auto& [offset, sent] : std::exchange(started_, {}))
      EXPECT_TRUE(sent.equal(gradients_.narrow(0, offset, sent.numel()))) << offset;
  }
  void broadcast(void* /*bytes*/, size_t /*count*/, int /*root*/) override {}
  void sum(float* /*values*/, size_t /*count*/) override {}
  void start_broadcast(float* /*values*/, size_t /*count*/, int /*root*/) override {}
  void poll() override {}
  void send(const void* /*bytes*/, size_t /*count*/, int /*to*/) override {}
  size_t await(int /*from*/) override { return 0; }
  void receive(void* /*bytes*/, size_t /*count*/, int /*from*/) override {}
  void leave() override {}

 private:
  const Tensor& gradients_;
  int size_;
  std::vector<std::pair<int64_t, Tensor>> started_;
};

TEST(Ranks, EachGradientIsSummedOnceItIsCompleteWhileTheBackwardPassGoesOn) {
  for (const Architecture& shape : shapes()) {
    for (const auto& [size, delay] : {std::pair(2, 1), {2, 4}, {3, 1}, {64, 1}}) {
      Case given(shape);
      given.job = {.shape = shape, .delay = static_cast<uint32_t>(delay), .warm_up = 1, .clip = 5};
      Network network = given.portable();
      Watcher world(network.gradients(), size);
      Ranks ranks(world, 1);
      Replayer replayer(at::kCPU);
      Learner(given.job, network, ranks, replayer).update(given.batch, 1, 0);
      EXPECT_TRUE((world.times_summed == 1).all().item<bool>());
      if (delay > 1) continue;
      EXPECT_LT(world.known_shares.front(), world.known_shares.back() / 2);
    }
  }
}

}  // namespace
}  // namespace termwise::libtorch
