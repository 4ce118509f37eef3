#include "neural/transformer.h"

#include <algorithm>
#include <array>

#include "neural/plain/protocol.h"

namespace termwise::neural {

void Transformer::embed(PieceId piece, size_t position, std::span<float> out) const {
  weights_.table.read(piece, weights_.shape.embedding_scale, out);
  if (weights_.positions.empty()) return;
  const size_t first = std::min(position * out.size(), weights_.positions.size() - out.size());
  for (size_t i = 0; i < out.size(); ++i) out[i] += weights_.positions[first + i];
}

void Transformer::normalize_rows(const Norm& norm, Activations& out) {
  out.resize(states_.rows(), weights_.padded_width());
  for (size_t row = 0; row < states_.rows(); ++row)
    normalize(norm, weights_.shape.width, weights_.shape.epsilon, states_[row].data(), out[row].data());
}

// `inner` finds the block's first product in projected_, and returns the input of its second.
template <class Inner>
void Transformer::run(const Block& block, Finish finish, const Inner& inner) {
  const bool norm_first = weights_.shape.norm_first;
  if (norm_first) normalize_rows(block.norm, normalized_);
  (norm_first ? normalized_ : states_).multiply(block.in, finish, projected_);
  inner().multiply(block.out, Finish::kAdd, states_);
  if (!norm_first) normalize_rows(block.norm, states_);
}

// describe(row) gives the row's Attention.
template <class Describe>
Activations& Transformer::attend_rows(const Describe& describe) {
  attended_.resize(states_.rows(), heads_.width);
  const size_t cost = 64 * heads_.width * describe(0).positions.size();
  if (trace_ != nullptr) trace_->emplace_back(states_.rows());
  share_out(states_.rows(), cost, [&](size_t begin, size_t end) {
    Buffer<float> scratch;
    for (size_t row = begin; row < end; ++row) {
      Attention attention = describe(row);
      scratch.resize(attention.positions.size() * heads_.lanes());
      if (trace_ != nullptr) {
        trace_->back()[row].resize(scratch.size());
        attention.by_head = trace_->back()[row].data();
      }
      attend(heads_, attention, scratch.data(), attended_[row].data());
    }
  });
  return attended_;
}

void Transformer::feed_forward(const Block& block) {
  constexpr std::array kFinishes{Finish::kRelu, Finish::kSwish, Finish::kGelu};
  run(block, kFinishes.at(static_cast<size_t>(weights_.shape.activation)),
      [&]() -> Activations& { return projected_; });
}

std::vector<Encoding> Transformer::encode(std::span<const Source* const> sentences) {
  struct Place {
    size_t sentence;
    size_t position;
  };
  std::vector<Place> places;
  for (size_t s = 0; s < sentences.size(); ++s) {
    for (size_t i = 0; i < sentences[s]->pieces.size(); ++i) places.push_back({s, i});
  }
  const size_t size = heads_.kept_size();
  states_.resize(places.size(), weights_.padded_width());
  kept_.resize(places.size() * size);
  positions_.clear();
  for (size_t row = 0; const auto [sentence, position] : places) {
    const std::span<float> state = states_[row];
    embed(sentences[sentence]->pieces[position], position, state);
    if (weights_.shape.annotation.roles) {
      const size_t role = static_cast<size_t>(sentences[sentence]->roles[position]) * state.size();
      for (size_t i = 0; i < state.size(); ++i)
        state[i] += weights_.roles[role + i] * weights_.shape.embedding_scale;
    }
    positions_.push_back(&kept_[row++ * size]);
  }
  for (const Layer& layer : weights_.encoder.layers) {
    run(layer.self, Finish::kStore, [&]() -> Activations& {
      for (size_t row = 0; row < places.size(); ++row)
        keep(heads_, &projected_[row][heads_.width], &kept_[row * size]);
      return attend_rows([&](size_t row) {
        const auto [sentence, position] = places[row];
        return Attention{projected_[row].data(),
                         std::span(positions_).subspan(row - position, sentences[sentence]->pieces.size()), 0,
                         weights_.encoder.by_distance, position};
      });
    });
    feed_forward(layer.feed);
  }
  if (weights_.shape.norm_first) normalize_rows(weights_.encoder.last_norm, states_);

  const std::vector<Layer>& readers = weights_.decoder.layers;
  std::vector<Encoding> encodings(sentences.size());
  for (size_t s = 0; s < sentences.size(); ++s) {
    encodings[s].kept.resize(readers.size() * sentences[s]->pieces.size() * size);
    for (size_t i = 0; i < sentences[s]->pieces.size(); ++i)
      encodings[s].positions.push_back(&encodings[s].kept[i * size]);
  }
  for (size_t l = 0; l < readers.size(); ++l) {
    states_.multiply(readers[l].memory, Finish::kStore, projected_);
    for (size_t row = 0; const auto [sentence, position] : places) {
      keep(heads_, projected_[row++].data(),
           &encodings[sentence].kept[(l * sentences[sentence]->pieces.size() + position) * size]);
    }
  }
  return encodings;
}

const OutputLayer& Transformer::step(std::span<const Row> rows) {
  const std::vector<Layer>& layers = weights_.decoder.layers;
  const size_t size = heads_.kept_size();
  states_.resize(rows.size(), weights_.padded_width());
  positions_.clear();
  const size_t aligning = aligning_layer(layers.size());
  std::vector<size_t> firsts;
  std::vector<size_t> wanted;
  for (size_t row = 0; row < rows.size(); ++row) {
    Prefix& prefix = *rows[row].prefix;
    embed(prefix.piece, prefix.length, states_[row]);
    prefix.kept.resize(layers.size() * size);
    firsts.push_back(positions_.size());
    positions_.resize(positions_.size() + prefix.length + 1);
    for (const Prefix* p = &prefix; p != nullptr; p = p->previous.get())
      positions_[firsts[row] + p->length] = p->kept.data();
    if (rows[row].wants_looks) prefix.looks.assign(rows[row].source->positions.size(), 0);
    if (rows[row].wants_looks_back) prefix.looks_back = prefix.looks;
    wanted.push_back(rows[row].wanted);
  }
  for (size_t l = 0; l < layers.size(); ++l) {
    run(layers[l].self, Finish::kStore, [&]() -> Activations& {
      for (size_t row = 0; row < rows.size(); ++row)
        keep(heads_, &projected_[row][heads_.width], &rows[row].prefix->kept[l * size]);
      return attend_rows([&](size_t row) {
        const size_t length = rows[row].prefix->length;
        return Attention{projected_[row].data(), std::span(positions_).subspan(firsts[row], length + 1),
                         l * size, weights_.decoder.by_distance, length};
      });
    });
    run(layers[l].cross, Finish::kStore, [&]() -> Activations& {
      return attend_rows([&](size_t row) {
        const std::vector<const float*>& positions = rows[row].source->positions;
        Prefix& prefix = *rows[row].prefix;
        std::vector<float>& looks = l == aligning ? prefix.looks : prefix.looks_back;
        const bool is_wanted = !looks.empty() && (l == aligning || l < kEarlyLayers);
        return Attention{projected_[row].data(),
                         positions,
                         l * positions.size() * size,
                         {},
                         0,
                         is_wanted ? looks.data() : nullptr};
      });
    });
    feed_forward(layers[l].feed);
  }
  if (weights_.shape.norm_first) normalize_rows(weights_.decoder.last_norm, states_);
  output_.predict(states_, wanted);
  return output_;
}

// Enough rows that the weights come from memory faster than they are used, and few enough that the
// activations stay in the cache. A thread without a batch helps the others with their products, and then the
// weights are read just once.
Runtime cpu_runtime(const Weights& weights) {
  return {.shape = weights.shape,
          .make_stepper = [&weights] { return std::make_unique<Transformer>(weights); },
          .decoder_rows = 66,
          .encoder_rows = 96,
          .source_pieces = 3000,
          .few_sentences = 8,
          .most_batches = SIZE_MAX};
}

}  // namespace termwise::neural
