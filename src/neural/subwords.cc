#include "neural/subwords.h"

#include <fmt/ranges.h>
#include <sentencepiece_processor.h>

#include "base/fail.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace termwise::neural {
namespace {

using sentencepiece::SentencePieceProcessor;
constexpr ArrayFormat kFormat{"subwords", 1};

std::unique_ptr<SentencePieceProcessor> load(std::string_view bytes, const std::string& name) {
  auto segmenter = std::make_unique<SentencePieceProcessor>();
  if (!segmenter->LoadFromSerializedProto(bytes).ok())
    fail("{}: not a whole SentencePiece model; delete it and download or copy it again", name);
  return segmenter;
}

std::unique_ptr<SentencePieceProcessor> load(const Path& path) {
  return load(MappedFile(path).bytes(), path);
}

void write_side(ArrayWriter& file, const Path& model, const std::vector<std::string>& pieces,
                PieceId unknown) {
  StringMap<PieceId> known;
  for (PieceId id = 0; id < pieces.size(); ++id) known.emplace(pieces[id], id);
  known.erase("");
  Pieces ids;
  for (const std::string& piece : pieces_of(model))
    ids.push_back(known.contains(piece) ? known.at(piece) : unknown);
  ids.push_back(unknown);
  file.add(MappedFile(model).bytes());
  file.add(ids);
}

}  // namespace

std::vector<std::string> pieces_of(const Path& model) {
  const auto segmenter = load(model);
  std::vector<std::string> pieces(segmenter->GetPieceSize());
  for (int id = 0; id < segmenter->GetPieceSize(); ++id) {
    if (!segmenter->IsControl(id) && !segmenter->IsUnknown(id) && !segmenter->IsByte(id))
      pieces[id] = segmenter->IdToPiece(id);
  }
  return pieces;
}

Pieces own_ids(const Path& model, std::string_view text) {
  const std::vector<int> ids = load(model)->EncodeAsIds(text);
  return {ids.begin(), ids.end()};
}

void Subwords::store(const Path& path, const PieceLists& lists, const Path& source_model,
                     const Path& target_model) {
  ArrayWriter file(path, kFormat);
  write_side(file, source_model, lists.source, lists.source_unknown);
  write_side(file, target_model, lists.target, lists.target_unknown);
  std::string texts;
  std::vector<uint32_t> ends{0};
  for (const std::string& piece : lists.target) {
    std::string text = fmt::to_string(fmt::join(split(piece, "\u2581"), " "));
    std::ranges::replace_if(text, is_ascii_space, ' ');
    if (find_invalid_utf8(text) == std::string::npos) texts += text;
    ends.push_back(texts.size());
  }
  file.add(texts);
  file.add(ends);
  file.add(lists.usual_target);
  file.add(Pieces{lists.source_end, static_cast<PieceId>(lists.directions.size())});
  for (const Direction& direction : lists.directions) {
    file.add(direction.from);
    file.add(direction.to);
    file.add(direction.prompt);
  }
  file.commit();
}

Subwords::Subwords(const Path& path) : file_(path, kFormat) {
  for (Side* side : {&source_, &target_}) {
    side->model = file_.next_bytes();
    side->ids = file_.next<PieceId>();
    if (side->ids.empty()) file_.fail_damaged();
    side->unknown = side->ids.back();
  }
  texts_ = file_.next_bytes();
  text_ends_ = file_.next<uint32_t>();
  usual_target_ = file_.next_bytes();
  const std::span<const PieceId> numbers = file_.next<PieceId>();
  if (numbers.size() != 2) file_.fail_damaged();
  source_end_ = numbers[0];
  for (size_t i = 0; i < numbers[1]; ++i) {
    Direction& direction = directions_.emplace_back();
    direction.from = file_.next_bytes();
    direction.to = file_.next_bytes();
    for (const PieceId piece : file_.next<PieceId>()) direction.prompt.push_back(piece);
  }
}

Subwords::~Subwords() = default;

// Loading takes as long as translating a sentence, and many runs never need the target side.
const SentencePieceProcessor& Subwords::Side::get() const {
  std::call_once(loaded, [&] { segmenter = load(model, std::string(kSubwordsFile)); });
  return *segmenter;
}

Pieces Subwords::Side::cut(std::string_view text, bool after_space) const {
  Pieces pieces;
  for (const int id : get().EncodeAsIds(std::string(after_space ? "" : kBarrier) + std::string(text)))
    pieces.push_back(ids[id]);
  if (!after_space) {
    // The space before the barrier may be unknown too.
    const auto is_unknown = [&](PieceId piece) { return piece == unknown; };
    const auto barrier = std::ranges::find_if(pieces, is_unknown);
    pieces.erase(pieces.begin(), std::find_if_not(barrier, pieces.end(), is_unknown));
  }
  return pieces;
}

Pieces Subwords::writable(const Architecture& shape) const {
  Pieces pieces;
  for (PieceId id = 0; id < shape.targets; ++id) {
    const bool is_tag = shape.annotation.tags && shape.is_tag(id) && id != shape.tag(Tag::kMiddle);
    if (!text(id).empty() || id == shape.end || is_tag) pieces.push_back(id);
  }
  return pieces;
}

std::vector<std::string> Subwords::names(const Architecture& shape) const {
  std::vector<std::string> names(shape.pieces);
  for (const Side* side : {&source_, &target_}) {
    for (int id = 0; id < side->get().GetPieceSize(); ++id) names[side->ids[id]] = side->get().IdToPiece(id);
    names[side->unknown] = "<unk>";
  }
  names[source_end_] = names[shape.end] = "</s>";
  if (shape.annotation.tags)
    std::ranges::copy(std::array{"<start>", "<start joined>", "<middle>", "<end>"},
                      &names[shape.tag(Tag::kStart)]);
  return names;
}

bool Subwords::knows(const Pieces& source) const { return !contains(source, source_.unknown); }

Pieces Subwords::spell(std::string_view target, bool after_space) const {
  Pieces pieces = write(target, after_space);
  std::string written;
  for (const PieceId piece : pieces) written += text(piece);
  if (written != std::string(after_space ? " " : "") + std::string(target)) pieces.clear();
  return pieces;
}

}  // namespace termwise::neural
