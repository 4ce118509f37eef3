#include "neural/inspection/attention_maps.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "neural/transformer.h"
#include "text/escaping.h"
#include "text/svg.h"

namespace termwise::neural {
namespace {

// In pixels.
constexpr int kCell = 16;
constexpr int kFontSize = 12;
constexpr int kMargin = 28;
constexpr size_t kMapsInARow = 2;

struct Label {
  std::string text;
  Role role = Role::kNormal;
};

// [query][key * lanes + head]
using Looks = std::vector<std::vector<float>>;

Looks look(const Weights& weights, const Source& source, const Pieces& output, bool cross, size_t layer) {
  Transformer transformer(weights);
  Transformer::Trace trace;
  transformer.record(&trace);
  const std::vector<Encoding> encodings = transformer.encode(std::array{&source});
  if (!cross) return trace[layer];
  Looks looks;
  auto prefix = std::make_shared<Prefix>(nullptr, weights.shape.start);
  for (const PieceId piece : output) {
    trace.clear();
    transformer.step(std::array{Transformer::Row{encodings.data(), prefix.get(), 1}});
    looks.push_back(trace[2 * layer + 1][0]);
    prefix = std::make_shared<Prefix>(prefix, piece, prefix->length + 1);
  }
  return looks;
}

int room_for(std::span<const Label> labels) {
  int width = 0;
  for (const Label& label : labels) width = std::max(width, drawn_width(label.text, kFontSize));
  return width + kFontSize;
}

std::string draw_label(const Label& label, std::string_view placing) {
  const std::string_view colour =
      label.role == Role::kSource ? "#1f77b4" : (label.role == Role::kTarget ? "#d95f02" : "black");
  return fmt::format("<text {} fill=\"{}\">{}</text>\n", placing, colour, escaped_for_xml(label.text));
}

// With its first cell at the origin. The lighter a cell, the higher the attention.
template <class Weight>
std::string draw_map(std::span<const Label> queries, std::span<const Label> keys, const Weight& weight) {
  std::string svg;
  for (size_t k = 0; k < keys.size(); ++k)
    svg +=
        draw_label(keys[k], fmt::format("transform=\"translate({} -4) rotate(-90)\"", k * kCell + kFontSize));
  for (size_t q = 0; q < queries.size(); ++q) {
    svg += draw_label(queries[q], fmt::format(R"(x="-4" y="{}" text-anchor="end")", q * kCell + kFontSize));
    for (size_t k = 0; k < keys.size(); ++k) {
      const float share = weight(q, k);
      svg += fmt::format(
          "<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{2}\" "
          "fill=\"#{3:02x}{3:02x}{3:02x}\"><title>{4:.3f}</title></rect>\n",
          k * kCell, q * kCell, kCell, std::lrint(255 * std::sqrt(std::min(share, 1.0F))), share);
    }
  }
  return svg;
}

}  // namespace

std::string draw_attention(const Weights& weights, const Subwords& subwords, const Source& source,
                           Pieces output, const MapChoice& choice) {
  const Architecture& shape = weights.shape;
  const size_t layers = choice.cross ? shape.decoder_layers : shape.encoder_layers;
  const size_t layer = choice.layer.value_or(layers);
  if (layer < 1 || layer > layers)
    fail<UsageError>("the {} has layers 1 to {}", choice.cross ? "decoder" : "encoder", layers);
  output.push_back(shape.end);
  const Looks looks = look(weights, source, output, choice.cross, layer - 1);

  const std::vector<std::string> names = subwords.names(shape);
  std::vector<Label> keys;
  for (size_t i = 0; i < source.pieces.size(); ++i)
    keys.push_back({names[source.pieces[i]], source.roles[i]});
  std::vector<Label> written;
  for (const PieceId piece : output) written.push_back({names[piece]});
  const std::vector<Label>& queries = choice.cross ? written : keys;

  const size_t maps = choice.by_head ? shape.heads : 1;
  const size_t heads = shape.heads / maps;
  const size_t width = room_for(queries) + keys.size() * kCell + kMargin;
  const size_t height = room_for(keys) + queries.size() * kCell + 2 * kMargin;
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" font-family=\"sans-serif\" "
      "font-size=\"{}\">\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n",
      std::max<size_t>(std::min(maps, kMapsInARow) * width, 360),
      (maps + kMapsInARow - 1) / kMapsInARow * height, kFontSize);
  for (size_t map = 0; map < maps; ++map) {
    const size_t x = map % kMapsInARow * width;
    const size_t y = map / kMapsInARow * height;
    const auto weight = [&](size_t query, size_t key) {
      const float* first = &looks[query][key * weights.heads().lanes() + map];
      return std::accumulate(first, first + heads, 0.0F) / heads;
    };
    svg += fmt::format(
        "<text x=\"{}\" y=\"{}\" font-weight=\"bold\">{}, layer {}, {}</text>\n<g transform=\"translate({} "
        "{})\">\n{}</g>\n",
        x + 8, y + 18, choice.cross ? "Cross-attention" : "Self-attention", layer,
        choice.by_head ? fmt::format("head {}", map + 1) : "mean of the heads", x + room_for(queries),
        y + kMargin + room_for(keys), draw_map(queries, keys, weight));
  }
  return svg + "</svg>\n";
}

}  // namespace termwise::neural
