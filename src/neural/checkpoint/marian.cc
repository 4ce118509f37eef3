#include <cmath>
#include <utility>

#include "base/fail.h"
#include "base/hash.h"
#include "neural/checkpoint/architectures.h"
#include "neural/directions.h"

namespace termwise::neural {
namespace {

constexpr size_t kPositions = 512;

bool is_language_token(std::string_view piece) {
  return piece.size() > 4 && piece.starts_with(">>") && piece.ends_with("<<");
}

// The piece of each id.
std::vector<std::string> read_vocabulary(const Path& path, size_t size) {
  const Settings file(path);
  std::vector<std::string> pieces(size);
  for (const auto& [piece, id] : file.json().items()) {
    if (!id.is_number_unsigned() || id >= size) {
      fail("{}: the id of \"{}\" is not one of the model's {}; use the model's own file", path.string(),
           piece, size);
    }
    pieces[id] = piece;
  }
  return pieces;
}

PieceId id_of_unknown(const std::vector<std::string>& pieces, const Path& path) {
  const auto found = std::ranges::find(pieces, "<unk>");
  if (found == pieces.end()) fail("{}: has no <unk>; use the model's own file", path.string());
  return found - pieces.begin();
}

class MarianReader {
 public:
  explicit MarianReader(Conversion& conversion)
      : c_(conversion),
        config_(conversion.config),
        width_(config_.size("d_model", kWidest)),
        heads_(config_.size("encoder_attention_heads", kMostHeads)),
        shared_(config_.get("share_encoder_decoder_embeddings", true)),
        source_size_(config_.size("vocab_size", kMostPieces)),
        target_size_(shared_ ? source_size_ : config_.size("decoder_vocab_size", kMostPieces, source_size_)),
        root_(c_.tensors.has("encoder.layers.0.fc1.weight") ? "" : "model.") {}

  void read() {
    read_shape();
    read_pieces();
    read_tables();
    read_stack("encoder", layout().encoder);
    read_stack("decoder", layout().decoder);
  }

 private:
  const Layout& layout() const { return c_.parameters.layout; }

  void read_shape() {
    if (width_ % heads_ != 0) config_.refuse("encoder_attention_heads");
    if (config_.size("decoder_attention_heads", kMostHeads) != heads_)
      config_.refuse("decoder_attention_heads");
    for (const char* key : {"normalize_before", "normalize_embedding", "add_final_layer_norm"}) {
      if (config_.get(key, false)) config_.refuse(key);
    }
    const std::map<std::string, Activation> activations = {{"relu", Activation::kRelu},
                                                           {"swish", Activation::kSwish},
                                                           {"silu", Activation::kSwish},
                                                           {"gelu", Activation::kGelu}};
    const auto activation = activations.find(config_.get<std::string>("activation_function", "gelu"));
    if (activation == activations.end()) config_.refuse("activation_function");
    const auto size = [&](const std::string& key, size_t most, int64_t fallback = 0) {
      return static_cast<uint32_t>(config_.size(key, most, fallback));
    };
    Architecture shape{
        .width = static_cast<uint32_t>(width_),
        .heads = static_cast<uint32_t>(heads_),
        .head_size = static_cast<uint32_t>(width_ / heads_),
        .encoder_layers = size("encoder_layers", kMostLayers),
        .decoder_layers = size("decoder_layers", kMostLayers),
        .encoder_inner = size("encoder_ffn_dim", kWidest),
        .decoder_inner = size("decoder_ffn_dim", kWidest),
        .targets = static_cast<uint32_t>(target_size_ + kTags),
        .start = config_.id("decoder_start_token_id", target_size_, config_.get<int64_t>("pad_token_id", -1)),
        .end = config_.id("eos_token_id", std::min(source_size_, target_size_), 0),
        .longest = size("max_position_embeddings", kMostPieces, kPositions),
        .positions = kPositions,
        .embedding_scale = config_.get("scale_embedding", false) ? std::sqrt(static_cast<float>(width_)) : 1,
        .activation = activation->second};
    shape.attention_scale = 1 / std::sqrt(static_cast<float>(shape.head_size));
    shape.pieces = shape.targets;
    // Without tying, transformers 5 gives each of the three its own table.
    const bool tied = config_.get("tie_word_embeddings", true);
    if (!shared_ || (!tied && c_.tensors.has(root_ + "encoder.embed_tokens.weight")))
      shape.source_begin = std::exchange(shape.pieces, shape.pieces + source_size_);
    if (!tied) shape.output_begin = std::exchange(shape.pieces, shape.pieces + shape.targets);
    c_.parameters = Parameters(shape);
  }

  void read_pieces() {
    const bool separate = c_.files.contains("target_vocab.json");
    const Path& source_file = c_.files.at("vocab.json");
    const Path& target_file = c_.files.at(separate ? "target_vocab.json" : "vocab.json");
    PieceLists& lists = c_.pieces;
    lists.source = read_vocabulary(source_file, source_size_);
    lists.target =
        separate || target_size_ != source_size_ ? read_vocabulary(target_file, target_size_) : lists.source;
    lists.source_unknown = id_of_unknown(lists.source, source_file);
    lists.target_unknown = id_of_unknown(lists.target, target_file);
    const auto source_end = std::ranges::find(lists.source, "</s>");
    lists.source_end =
        source_end != lists.source.end() ? source_end - lists.source.begin() : c_.parameters.shape.end;
    c_.source_segmenter = "source.spm";
    c_.target_segmenter = "target.spm";
    read_directions();

    // In a shared vocabulary, the pieces that only the source is cut into were never a target in training.
    StringSet unwritten = {"<unk>", "<pad>", "<s>", "</s>"};
    if (!separate && !c_.exact) {
      for (const std::string& piece : pieces_of(c_.files.at("source.spm"))) unwritten.insert(piece);
      for (const std::string& piece : pieces_of(c_.files.at("target.spm"))) unwritten.erase(piece);
    }
    for (std::string& piece : lists.target) {
      if (unwritten.contains(piece) || is_language_token(piece)) piece.clear();
    }
  }

  void read_directions() {
    const auto file = c_.files.find("tokenizer_config.json");
    const Settings tokenizer = file == c_.files.end() ? Settings() : Settings(file->second);
    const auto from = tokenizer.get<std::string>("source_lang", "");
    PieceLists& lists = c_.pieces;
    for (PieceId id = 0; id < lists.source.size(); ++id) {
      const std::string& piece = lists.source[id];
      if (is_language_token(piece))
        lists.directions.push_back({from, piece.substr(2, piece.size() - 4), {id}});
    }
    lists.usual_target = tokenizer.get<std::string>("target_lang", "");
    // The vocabulary of a model for one language may hold tokens for others, left over from its data.
    const std::optional<Language> usual = Language::parse(lists.usual_target);
    const auto is_usual = [&](const Direction& direction) { return target_likeness(direction, usual) > 0; };
    if (usual && usual->code().size() == 2 && std::ranges::none_of(lists.directions, is_usual))
      lists.directions.clear();
    if (lists.directions.empty()) lists.directions.push_back({from, lists.usual_target});
  }

  // A file holds just one of the names of a table that is tied to others.
  Dense read_table(const std::vector<std::string>& names, size_t size) const {
    const auto found =
        std::ranges::find_if(names, [&](const std::string& name) { return c_.tensors.has(name); });
    return c_.tensors.read(found == names.end() ? names[0] : *found, size, width_);
  }

  void read_tables() {
    const Architecture& shape = c_.parameters.shape;
    const std::string source = root_ + "encoder.embed_tokens.weight";
    const std::string target = root_ + "decoder.embed_tokens.weight";
    const std::string output = "lm_head.weight";
    Dense& table = c_.parameters[layout().table];
    table = shape.source_begin == 0
                ? read_table({root_ + "shared.weight", target, source, output}, target_size_)
                : read_table({target, output}, target_size_);
    append(table, Dense(kTags, width_));
    if (shape.source_begin > 0) append(table, read_table({source}, source_size_));
    if (shape.output_begin > 0) append(table, read_table({output}, target_size_));
    if (c_.tensors.has("final_logits_bias"))
      c_.parameters[layout().output_bias] = c_.tensors.read("final_logits_bias", 1, target_size_);
    c_.parameters[layout().positions] = sinusoids(shape);
  }

  void read_attention(const Layout::Block& block, const std::string& name, const Layout::Affine* memory) {
    const std::vector<std::string> parts{name + ".q_proj", name + ".k_proj", name + ".v_proj"};
    c_.read(block.in, memory != nullptr ? std::vector{parts[0]} : parts);
    if (memory != nullptr) c_.read(*memory, {parts[1], parts[2]});
    c_.read(block.out, {name + ".out_proj"});
    c_.read(block.norm, {name + "_layer_norm"});
  }

  void read_stack(const std::string& side, const Layout::Stack& stack) {
    const auto prefix = [&](size_t l) { return fmt::format("{}{}.layers.{}.", root_, side, l); };
    if (c_.tensors.has(prefix(stack.layers.size()) + "fc1.weight")) config_.refuse(side + "_layers");
    for (size_t l = 0; const Layout::Layer& layer : stack.layers) {
      const std::string name = prefix(l++);
      read_attention(layer.self, name + "self_attn", nullptr);
      if (side == "decoder") read_attention(layer.cross, name + "encoder_attn", &layer.memory);
      c_.read(layer.feed.norm, {name + "final_layer_norm"});
      c_.read(layer.feed.in, {name + "fc1"});
      c_.read(layer.feed.out, {name + "fc2"});
    }
  }

  Conversion& c_;
  const Settings& config_;
  size_t width_;
  size_t heads_;
  bool shared_;
  size_t source_size_;
  size_t target_size_;
  std::string root_;
};

}  // namespace

void read_marian(Conversion& conversion) { MarianReader(conversion).read(); }

}  // namespace termwise::neural
