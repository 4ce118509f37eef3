// Between text and a model's pieces. SentencePiece only cuts the text; the ids are the model's own.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "base/vocabulary.h"
#include "neural/weights.h"

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace termwise::neural {

constexpr std::string_view kWeightsFile = "weights.bin";
constexpr std::string_view kSubwordsFile = "subwords.bin";

using Pieces = std::vector<PieceId>;

// A character for private use. No model has it, so a piece ends after it.
constexpr std::string_view kBarrier = "\uE000";

// A pair of languages, as the checkpoint names them; either may be empty, or the name of a group.
struct Direction {
  std::string from;
  std::string to;
  Pieces prompt;  // starts each source sentence
};

// What a checkpoint says of its pieces.
struct PieceLists {
  std::vector<std::string> source;  // by id
  std::vector<std::string> target;  // by id; empty for those that the model must not write
  PieceId source_unknown = 0;
  PieceId source_end = 0;
  PieceId target_unknown = 0;
  std::vector<Direction> directions;
  std::string usual_target;
};

// The pieces of a SentencePiece model by its own ids, with "" for those that stand for no text.
std::vector<std::string> pieces_of(const Path& model);
Pieces own_ids(const Path& model, std::string_view text);

class Subwords {
 public:
  static void store(const Path& path, const PieceLists& lists, const Path& source_model,
                    const Path& target_model);
  explicit Subwords(const Path& path);
  ~Subwords();

  const std::vector<Direction>& directions() const { return directions_; }
  const std::string& usual_target() const { return usual_target_; }
  PieceId source_end() const { return source_end_; }
  PieceId target_unknown() const { return target_.unknown; }

  // The pieces of text that stands after a space, or else is joined to what is before. Any may be unknown.
  Pieces read(std::string_view source, bool after_space = true) const {
    return source_.cut(source, after_space);
  }
  Pieces write(std::string_view target, bool after_space) const { return target_.cut(target, after_space); }
  // Whether no piece is the unknown one.
  bool knows(const Pieces& source) const;
  // The pieces that write exactly this text; none if it cannot be written.
  Pieces spell(std::string_view target, bool after_space) const;
  // All that a model of this shape may write.
  Pieces writable(const Architecture& shape) const;
  // For people: each row of the table as SentencePiece spells it, or "" if it stands for nothing.
  std::vector<std::string> names(const Architecture& shape) const;
  // A target piece, with a plain space where it has one.
  std::string_view text(PieceId piece) const {
    return piece + 1 < text_ends_.size()
               ? texts_.substr(text_ends_[piece], text_ends_[piece + 1] - text_ends_[piece])
               : "";
  }

 private:
  struct Side {
    std::string_view model;
    std::span<const PieceId> ids;  // by the segmenter's id
    PieceId unknown = 0;
    mutable std::once_flag loaded;
    mutable std::unique_ptr<sentencepiece::SentencePieceProcessor> segmenter;

    const sentencepiece::SentencePieceProcessor& get() const;
    Pieces cut(std::string_view text, bool after_space) const;
  };

  ArrayReader file_;
  Side source_;
  Side target_;
  PieceId source_end_ = 0;
  std::string_view texts_;
  std::span<const uint32_t> text_ends_;
  std::vector<Direction> directions_;
  std::string usual_target_;
};

}  // namespace termwise::neural
