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
  explicit T5Reader(Conversion& conversion) : c_(conversion), config_(conversion.config) {}

  void read() {
    const auto size = [&](const std::string& key, size_t most, int64_t fallback = 0) {
      return static_cast<uint32_t>(config_.size(key, most, fallback));
    };
    const uint32_t pieces = size("vocab_size", kMostPieces);
    const uint32_t layers = size("num_layers", kMostLayers);
    const Architecture shape{.width = size("d_model", kWidest),
                             .heads = size("num_heads", kMostHeads),
                             .head_size = size("d_kv", kWidest / kMostHeads),
                             .encoder_layers = layers,
                             .decoder_layers = size("num_decoder_layers", kMostLayers, layers),
                             .encoder_inner = size("d_ff", kWidest),
                             .decoder_inner = size("d_ff", kWidest),
                             .pieces = pieces + kTags,
                             .targets = pieces + kTags,
                             .start = config_.id("decoder_start_token_id", pieces, 0),
                             .end = config_.id("eos_token_id", pieces, 1),
                             .longest = 512,
                             .reach = size("relative_attention_max_distance", 4096, 128),
                             .epsilon = config_.get("layer_norm_epsilon", 1e-6F),
                             .norm_first = true,
                             .biases = false};
    if (!(shape.epsilon > 0)) config_.refuse("layer_norm_epsilon");
    Parameters& parameters = c_.parameters = Parameters(shape);
    const Layout& layout = parameters.layout;
    read_pieces(pieces);
    parameters[layout.table] = c_.tensors.read("shared.weight", pieces, shape.width);
    read_stack("encoder", layout.encoder);
    read_stack("decoder", layout.decoder);
    for (float& gain : parameters[layout.decoder.last_norm.weight].values)
      gain /= std::sqrt(static_cast<float>(shape.width));
  }

 private:
  void read_pieces(size_t size) {
    c_.source_segmenter = c_.target_segmenter = "spiece.model";
    PieceLists& lists = c_.pieces;
    lists.source = lists.target = pieces_of(c_.files.at("spiece.model"));
    if (lists.source.size() > size || size < 3) config_.refuse("vocab_size");
    lists.source_end = c_.parameters.shape.end;
    lists.source_unknown = lists.target_unknown = 2;
    for (auto& [direction, prompt] : translation_tasks(config_)) {
      direction.prompt = own_ids(c_.files.at("spiece.model"), prompt);
      lists.directions.push_back(std::move(direction));
    }
    lists.usual_target = lists.directions[0].to;
  }

  void read_attention(const Layout::Block& block, const std::string& prefix, const Layout::Affine* memory) {
    const std::string name = prefix + (memory != nullptr ? "EncDecAttention" : "SelfAttention");
    const std::vector<std::string> parts{name + ".q", name + ".k", name + ".v"};
    c_.read(block.in, memory != nullptr ? std::vector{parts[0]} : parts);
    if (memory != nullptr) c_.read(*memory, {parts[1], parts[2]});
    c_.read(block.out, {name + ".o"});
    c_.read(block.norm, {prefix + "layer_norm"});
  }

  // Near distances have a bucket each, and far ones share buckets of growing size.
  Dense by_distance(const std::string& side) const {
    const Architecture& shape = c_.parameters.shape;
    const size_t buckets = config_.size("relative_attention_num_buckets", 1024, 32);
    const auto reach = static_cast<int>(shape.reach);
    if (buckets < 4 || std::cmp_less_equal(reach, buckets / 2))
      config_.refuse("relative_attention_num_buckets");
    const Dense table = c_.tensors.read(
        side + ".block.0.layer.0.SelfAttention.relative_attention_bias.weight", buckets, shape.heads);
    const bool both_ways = side == "encoder";
    const size_t each_way = both_ways ? buckets / 2 : buckets;
    const size_t near = each_way / 2;
    Dense result(2 * reach + 1, shape.heads);
    for (int distance = -reach; distance <= reach; ++distance) {
      size_t bucket = std::abs(distance);
      if (bucket >= near) {
        const double share = std::log(1.0 * bucket / near) / std::log(1.0 * reach / near);
        bucket = std::min(each_way - 1, near + static_cast<size_t>(share * (each_way - near) + 1e-6));
      }
      if (both_ways && distance > 0) bucket += each_way;
      std::ranges::copy(table[bucket], result[distance + reach].begin());
    }
    return result;
  }

  void read_stack(const std::string& side, const Layout::Stack& stack) {
    const bool decodes = side == "decoder";
    for (size_t l = 0; l < stack.layers.size(); ++l) {
      const auto block = [&](int index) { return fmt::format("{}.block.{}.layer.{}.", side, l, index); };
      const Layout::Layer& layer = stack.layers[l];
      read_attention(layer.self, block(0), nullptr);
      if (decodes) read_attention(layer.cross, block(1), &layer.memory);
      const std::string feed = block(decodes ? 2 : 1);
      c_.read(layer.feed.norm, {feed + "layer_norm"});
      c_.read(layer.feed.in, {feed + "DenseReluDense.wi"});
      c_.read(layer.feed.out, {feed + "DenseReluDense.wo"});
    }
    c_.read(stack.last_norm, {side + ".final_layer_norm"});
    c_.parameters[stack.by_distance] = by_distance(side);
  }

  Conversion& c_;
  const Settings& config_;
};

}  // namespace

bool is_translating_t5(const Settings& config) {
  return config.get<std::string>("model_type", "") == "t5" &&
         config.get<std::string>("feed_forward_proj", "relu") == "relu" &&
         config.get("tie_word_embeddings", true) && !translation_tasks(config).empty();
}

void read_t5(Conversion& conversion) { T5Reader(conversion).read(); }

}  // namespace termwise::neural
