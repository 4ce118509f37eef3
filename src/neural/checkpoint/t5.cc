#include <cmath>

#include "base/fail.h"
#include "base/strings.h"
#include "neural/checkpoint/architectures.h"

namespace termwise::neural {
namespace {

// Each task "translation_en_to_de", with the text of its prompt.
std::vector<std::pair<Direction, std::string>> translation_tasks(const Settings& config) {
  std::vector<std::pair<Direction, std::string>> tasks;
  const auto listed = config.get("task_specific_params", nlohmann::json::object());
  for (const auto& [name, task] : listed.items()) {
    const std::vector<std::string_view> words = split(name, "_");
    if (words.size() == 4 && words[0] == "translation" && task.contains("prefix") &&
        task["prefix"].is_string())
      tasks.emplace_back(Direction{std::string(words[1]), std::string(words[3])}, task["prefix"]);
  }
  return tasks;
}

class T5Reader {
 public:
  explicit T5Reader(Conversion& conversion)
      : c_(conversion),
        config_(conversion.config),
        width_(config_.size("d_model", kWidest)),
        heads_(config_.size("num_heads", kMostHeads)),
        head_size_(config_.size("d_kv", kWidest / kMostHeads)),
        layout_(heads_, head_size_) {}

  void read() {
    const size_t size = config_.size("vocab_size", kMostPieces);
    c_.weights.shape = {.width = static_cast<uint32_t>(width_),
                        .heads = layout_.heads().count,
                        .heads_width = layout_.heads().width,
                        .longest = 512,
                        .epsilon = config_.get("layer_norm_epsilon", 1e-6F),
                        .start = config_.id("decoder_start_token_id", size, 0),
                        .end = config_.id("eos_token_id", size, 1),
                        .norm_first = true,
                        .shares_source = true,
                        .shares_output = true};
    if (!(c_.weights.shape.epsilon > 0)) config_.refuse("layer_norm_epsilon");
    read_pieces(size);
    c_.output = {c_.tensors.read("shared.weight", size, width_), std::vector<float>(size)};
    c_.weights.target = c_.packer.table(c_.output.weight);
    const size_t layers = config_.size("num_layers", kMostLayers);
    read_stack("encoder", layers, c_.weights.encoder);
    read_stack("decoder", config_.size("num_decoder_layers", kMostLayers, layers), c_.weights.decoder);
  }

 private:
  void read_pieces(size_t size) {
    c_.source_segmenter = c_.target_segmenter = "spiece.model";
    PieceLists& lists = c_.pieces;
    lists.source = lists.target = pieces_of(c_.files.at("spiece.model"));
    if (lists.source.size() > size || size < 3) config_.refuse("vocab_size");
    lists.source_end = c_.weights.shape.end;
    lists.source_unknown = lists.target_unknown = 2;
    for (auto& [direction, prompt] : translation_tasks(config_)) {
      direction.prompt = own_ids(c_.files.at("spiece.model"), prompt);
      lists.directions.push_back(std::move(direction));
    }
    lists.usual_target = lists.directions[0].to;
  }

  Linear linear(const std::string& name, size_t outputs, size_t inputs) const {
    return {c_.tensors.read(name + ".weight", outputs, inputs)};
  }

  Norm norm(const std::string& name, float scale = 1) const {
    Dense gain = c_.tensors.read(name + ".weight", 1, width_);
    for (float& value : gain.values) value *= scale;
    return {c_.packer.padded(gain)};
  }

  Block attention(const std::string& block, const std::string& kind, Matrix* memory) const {
    const size_t inner = heads_ * head_size_;
    std::vector<Linear> parts;
    for (const char* part : {".q", ".k", ".v"}) parts.push_back(linear(block + kind + part, inner, width_));
    return layout_.pack(c_.packer, norm(block + "layer_norm"), parts,
                        linear(block + kind + ".o", width_, inner), memory);
  }

  // Near distances have a bucket each, and far ones share buckets of growing size.
  std::span<const float> by_distance(const std::string& side) const {
    const size_t buckets = config_.size("relative_attention_num_buckets", 1024, 32);
    const auto reach = static_cast<int>(config_.size("relative_attention_max_distance", 4096, 128));
    if (buckets < 4 || std::cmp_less_equal(reach, buckets / 2))
      config_.refuse("relative_attention_num_buckets");
    const Dense table = c_.tensors.read(
        side + ".block.0.layer.0.SelfAttention.relative_attention_bias.weight", buckets, heads_);
    const bool both_ways = side == "encoder";
    const size_t each_way = both_ways ? buckets / 2 : buckets;
    const size_t near = each_way / 2;
    const Heads& heads = layout_.heads();
    Dense result(2 * reach + 1, heads.lanes());
    for (int distance = -reach; distance <= reach; ++distance) {
      size_t bucket = std::abs(distance);
      if (bucket >= near) {
        const double share = std::log(1.0 * bucket / near) / std::log(1.0 * reach / near);
        bucket = std::min(each_way - 1, near + static_cast<size_t>(share * (each_way - near) + 1e-6));
      }
      if (both_ways && distance > 0) bucket += each_way;
      for (size_t lane = 0; lane < heads.lanes(); ++lane) {
        if (lane % heads.count < heads_) result[distance + reach][lane] = table[bucket][lane % heads.count];
      }
    }
    return c_.packer.own(std::move(result.values));
  }

  void read_stack(const std::string& side, size_t layers, Stack& stack) const {
    const bool decodes = side == "decoder";
    const size_t inner = config_.size("d_ff", kWidest);
    for (size_t l = 0; l < layers; ++l) {
      const auto block = [&](int index) { return fmt::format("{}.block.{}.layer.{}.", side, l, index); };
      Layer& layer = stack.layers.emplace_back();
      layer.self = attention(block(0), "SelfAttention", nullptr);
      if (decodes) layer.cross = attention(block(1), "EncDecAttention", &layer.memory);
      const std::string feed = block(decodes ? 2 : 1);
      layer.feed = {norm(feed + "layer_norm"),
                    c_.packer.matrix(linear(feed + "DenseReluDense.wi", inner, width_)),
                    c_.packer.matrix(linear(feed + "DenseReluDense.wo", width_, inner))};
    }
    stack.last_norm =
        norm(side + ".final_layer_norm", decodes ? 1 / std::sqrt(static_cast<float>(width_)) : 1);
    stack.by_distance = by_distance(side);
  }

  Conversion& c_;
  const Settings& config_;
  size_t width_;
  size_t heads_;
  size_t head_size_;
  HeadLayout layout_;
};

}  // namespace

bool is_translating_t5(const Settings& config) {
  return config.get<std::string>("model_type", "") == "t5" &&
         config.get<std::string>("feed_forward_proj", "relu") == "relu" &&
         config.get("tie_word_embeddings", true) && !translation_tasks(config).empty();
}

void read_t5(Conversion& conversion) { T5Reader(conversion).read(); }

}  // namespace termwise::neural
