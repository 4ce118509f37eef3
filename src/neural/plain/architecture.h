// What kind of encoder-decoder Transformer (Vaswani et al., 2017) a model is. The headers of this folder need
// only the standard library, and are all that termwise-torch shares with the rest.
#pragma once

#include <cstdint>

namespace termwise::neural {

using PieceId = uint32_t;

// What a source piece is. Each role has an extra embedding (Wang et al., 2020, section 2.1).
enum class Role : uint8_t { kPad, kNormal, kSource, kTarget };
constexpr uint32_t kRoles = 4;

// A target always follows its tag with a space, so that it has the same pieces as its copy in the source.
// kJoinedStart says that the text has no space there.
enum class Tag : uint8_t { kStart, kJoinedStart, kMiddle, kEnd };
constexpr uint32_t kTags = 4;

// How a model is shown a term. The letters are the paper's.
struct Annotation {
  bool tags = false;    // T
  bool source = true;   // without it, R
  bool target = false;  // with the source, M
  bool roles = false;   // E
  // It has learnt to copy any target, and not just those of one glossary.
  bool general = false;

  bool shows_terms() const { return tags || target; }
};

enum class Activation : uint8_t { kRelu, kSwish, kGelu };

// Stored as it is, so it has no padding.
struct Architecture {
  uint32_t width = 0;
  uint32_t heads = 0;
  uint32_t head_size = 0;
  uint32_t encoder_layers = 0;
  uint32_t decoder_layers = 0;
  uint32_t encoder_inner = 0;  // the width of the feed-forward blocks
  uint32_t decoder_inner = 0;

  // All embeddings are rows of one table. The target's come first, and the last of those are the tags.
  uint32_t pieces = 0;
  uint32_t targets = 0;
  uint32_t source_begin = 0;  // the row of a checkpoint's first source piece
  uint32_t output_begin = 0;  // the output layer is as many rows as there are targets, from this one
  PieceId start = 0;          // the decoder's first input
  PieceId end = 0;

  uint32_t longest = 0;    // the positions that it was trained for
  uint32_t positions = 0;  // that have an embedding; later ones share the last
  uint32_t reach = 0;      // the distances that have a bias in self-attention; longer ones share the last
  uint32_t beam = 4;
  float epsilon = 1e-5F;
  float embedding_scale = 1;
  float attention_scale = 1;
  Activation activation = Activation::kRelu;
  bool norm_first = false;
  bool biases = true;  // without them, normalisation does not centre either
  Annotation annotation;

  uint32_t heads_width() const { return heads * head_size; }
  PieceId tag(Tag which) const { return targets - kTags + static_cast<PieceId>(which); }
  bool is_tag(PieceId piece) const { return piece >= tag(Tag::kStart) && piece < targets; }
};
static_assert(sizeof(Architecture) == 88);

}  // namespace termwise::neural
