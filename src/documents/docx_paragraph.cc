#include "documents/docx_paragraph.h"

#include <utility>

#include "base/strings.h"
#include "text/escaping.h"

namespace termwise::documents {
namespace {

using Kind = Inline::Kind;

// Text, or anything else in a paragraph, with the markup that writes it by itself.
struct Piece {
  Kind kind;
  Render markup;
  std::string text;
  Render properties;  // of its run
  std::string look;   // those of them that show
};

Render joined(std::span<Piece> pieces) {
  auto parts = std::make_shared<std::vector<Render>>();
  for (Piece& piece : pieces) parts->push_back(std::move(piece.markup));
  return [parts] {
    std::string text;
    for (const Render& part : *parts) text += part();
    return text;
  };
}

class RunWriter {
 public:
  explicit RunWriter(const XmlNode& paragraph) : prefix_(paragraph.qualified("")) {}

  std::string run(const std::string& properties, const std::string& content) const {
    return fmt::format("<{0}r>{1}{2}</{0}r>", prefix_, properties, content);
  }
  std::string text(const std::string& properties, std::string_view text) const {
    const std::string start = fmt::format("<{}t xml:space=\"preserve\">", prefix_);
    const std::string end = fmt::format("</{}t>", prefix_);
    const auto between = [&](std::string_view name) {
      return fmt::format("{}<{}{}/>{}", end, prefix_, name, start);
    };
    const std::string content =
        replaced(replaced(escaped_for_xml(text), "\t", between("tab")), "\u2011", between("noBreakHyphen"));
    return run(properties, replaced(start + content + end, start + end, ""));
  }

 private:
  std::string prefix_;
};

// Flattens runs, and what holds runs, into pieces. Pairs are well nested.
class Flattener {
 public:
  Flattener(const XmlNode& paragraph, const StringSet& code_styles, const Patch& patch)
      : writer_(paragraph), code_styles_(code_styles), patch_(patch) {}

  void add_children(const XmlNode& parent) {
    // A field that leaves its parent is only points.
    const std::vector<Field> outer = std::exchange(fields_, {});
    for (const XmlNode& node : parent.children()) {
      if (node.kind == XmlNode::Kind::kText || is_one_of(node.name, "pPr proofErr") ||
          is_properties_of(parent, node))
        continue;
      const XmlNode* holder = node.name == "sdt" ? node.child("sdtContent") : &node;
      const bool is_link = node.name == "fldSimple" && is_hyperlink(node.attribute("instr"));
      if (node.name == "r" && node.prefix == parent.prefix) {
        add_run(node);
      } else if ((is_link || is_one_of(node.name, "hyperlink ins moveTo smartTag customXml sdt bdo dir")) &&
                 holder != nullptr && holder->first != nullptr) {
        const size_t begin =
            is_properties_of(*holder, *holder->first) ? holder->first->outer.end : holder->inner.begin;
        pieces.push_back({Kind::kOpen, patch_.copier({node.outer.begin, begin})});
        add_children(*holder);
        pieces.push_back({Kind::kClose, patch_.copier({holder->inner.end, node.outer.end})});
      } else {
        pieces.push_back({is_one_of(node.name, "fldSimple oMath oMathPara") ? Kind::kAtom : Kind::kPoint,
                          patch_.copier(node.outer)});
      }
    }
    fields_ = outer;
  }

  std::vector<Piece> pieces;

 private:
  struct Field {
    size_t first;       // piece
    size_t result = 0;  // its first piece, if it has one
    std::string instruction;
  };

  static bool is_hyperlink(std::string_view instruction) {
    return trim(instruction).starts_with("HYPERLINK");
  }
  static bool is_properties_of(const XmlNode& parent, const XmlNode& node) {
    return &node == parent.first && is_one_of(node.name, "smartTagPr customXmlPr");
  }

  // Word divides runs wherever it noted a language or checked the spelling.
  std::string look_of(const XmlNode* properties) const {
    std::string look;
    for (const XmlNode* node = properties != nullptr ? properties->first : nullptr; node != nullptr;
         node = node->next) {
      const bool is_hint =
          node->name == "rFonts" && node->attributes.size() == 1 && !node->attribute("hint").empty();
      if (node->kind == XmlNode::Kind::kElement && !is_hint && !is_one_of(node->name, "lang noProof"))
        look += patch_.text(node->outer);
    }
    return look;
  }

  void add_run(const XmlNode& run) {
    const XmlNode* own = run.child("rPr");
    const Render properties = patch_.copier(own != nullptr ? own->outer : Span{});
    const XmlNode* style = own != nullptr ? own->child("rStyle") : nullptr;
    const bool is_code = style != nullptr && code_styles_.contains(style->attribute("val"));
    for (const XmlNode& node : run.children()) {
      if (node.kind != XmlNode::Kind::kElement ||
          is_one_of(node.name, "rPr lastRenderedPageBreak softHyphen"))
        continue;
      const Render markup = [writer = writer_, properties, content = patch_.copier(node.outer)] {
        return writer.run(properties(), content());
      };
      if (is_one_of(node.name, "t tab noBreakHyphen")) {
        const std::string text = node.name == "t"     ? replaced(node.all_text(), "\n", " ")
                                 : node.name == "tab" ? "\t"
                                                      : "\u2011";
        pieces.push_back({is_code ? Kind::kAtom : Kind::kText, markup, text, properties, look_of(own)});
        continue;
      }
      const Kind kind = is_one_of(node.name, "br cr ptab")                          ? Kind::kBreak
                        : is_one_of(node.name, "sym object ruby")                   ? Kind::kAtom
                        : node.name == "drawing" && node.child("inline") != nullptr ? Kind::kUnknown
                                                                                    : Kind::kPoint;
      pieces.push_back({kind, markup});
      note_field(node);
    }
  }

  // A link's text is translated. Any other field's is Word's to compute.
  void note_field(const XmlNode& node) {
    const std::string_view mark = node.attribute("fldCharType");
    if (mark == "begin" && fields_.size() < kDeepestNesting) fields_.push_back({pieces.size() - 1});
    if (fields_.empty()) return;
    if (node.name == "instrText") fields_.back().instruction += node.all_text();
    if (mark == "separate") fields_.back().result = pieces.size();
    if (mark != "end") return;
    const Field field = std::move(fields_.back());
    fields_.pop_back();
    if (field.result == 0 || !is_hyperlink(field.instruction)) {
      merge({field.first, pieces.size()}, field.result == 0 ? Kind::kUnknown : Kind::kAtom);
      return;
    }
    pieces.back().kind = Kind::kClose;
    merge({field.first, field.result}, Kind::kOpen);
  }

  void merge(Span range, Kind kind) {
    pieces[range.begin] = {kind, joined(std::span(pieces).subspan(range.begin, range.size()))};
    pieces.erase(pieces.begin() + range.begin + 1, pieces.begin() + range.end);
  }

  RunWriter writer_;
  const StringSet& code_styles_;
  const Patch& patch_;
  std::vector<Field> fields_;
};

// Each pair gives its text a format. What most of a paragraph or a link has needs no pair of its own.
class Formatter {
 public:
  explicit Formatter(std::span<Piece> pieces) : pieces_(pieces) { add_level({}); }

  InlineText text;
  std::vector<Render> formats;  // an opening item has the index of its own as its text

 private:
  static bool is_code(const Piece& piece) { return piece.kind == Kind::kAtom && piece.properties; }

  const Piece* usual_text() const {
    StringMap<size_t> sizes;
    const Piece* usual = nullptr;
    for (size_t i = next_, depth = 0, most = 0;
         i < pieces_.size() && (depth > 0 || pieces_[i].kind != Kind::kClose); ++i) {
      depth += (pieces_[i].kind == Kind::kOpen ? 1 : 0) - (pieces_[i].kind == Kind::kClose ? 1 : 0);
      if (depth > 0 || pieces_[i].kind != Kind::kText) continue;
      // Plain text wins where there is any, since a word that the translation adds should not stand out.
      const size_t size = sizes[pieces_[i].look] +=
          pieces_[i].text.size() * (pieces_[i].look.empty() ? 1000 : 1);
      if (size > most) most = size, usual = &pieces_[i];
    }
    return usual;
  }

  void open(const Piece* model, const std::string& key, const Render& markup) {
    text.items.push_back({Kind::kOpen, std::to_string(formats.size()), key, markup});
    formats.push_back(model != nullptr ? model->properties : [] { return std::string(); });
  }

  void add_level(const Render& start) {
    const Piece* usual = usual_text();
    open(usual, "holder", start);
    const Piece* unusual = nullptr;
    const auto end_format = [&] {
      if (std::exchange(unusual, nullptr) != nullptr) text.items.push_back({Kind::kClose, "", "format"});
    };
    while (next_ < pieces_.size() && pieces_[next_].kind != Kind::kClose) {
      const Piece& piece = pieces_[next_++];
      if (piece.kind == Kind::kOpen) {
        end_format();
        add_level(piece.markup);
      } else if (piece.kind != Kind::kText) {
        // Code in several runs is one word.
        const size_t first = next_ - 1;
        while (is_code(piece) && next_ < pieces_.size() && is_code(pieces_[next_])) ++next_;
        text.items.push_back({piece.kind, "", "", joined(pieces_.subspan(first, next_ - first))});
      } else if (!piece.text.empty()) {
        if (unusual != nullptr && unusual->look != piece.look) end_format();
        if (unusual == nullptr && piece.look != usual->look) open(unusual = &piece, "format", {});
        text.add_text(piece.text);
      }
    }
    end_format();
    text.items.push_back(
        {Kind::kClose, "", "holder", next_ < pieces_.size() ? pieces_[next_++].markup : Render()});
  }

  std::span<Piece> pieces_;
  size_t next_ = 0;
};

}  // namespace

void add_paragraph(const XmlNode& paragraph, const StringSet& code_styles, const LineOrigin& origin,
                   Patch& patch, Passages& passages) {
  const XmlNode* properties = paragraph.child("pPr");
  const XmlNode* style = properties != nullptr ? properties->child("pStyle") : nullptr;
  if (style != nullptr && code_styles.contains(style->attribute("val"))) return;
  Flattener flattener(paragraph, code_styles, patch);
  flattener.add_children(paragraph);
  Formatter formatter(flattener.pieces);
  if (!formatter.text.has_words()) return;
  const Span content{properties != nullptr ? properties->outer.end : paragraph.inner.begin,
                     paragraph.inner.end};
  patch.change(content, [&passage = passages.add_prose(formatter.text, origin),
                         formats = std::move(formatter.formats), writer = RunWriter(paragraph)] {
    std::string result;
    std::string text;
    std::vector<size_t> open{0};
    for (const Inline& item : passage.items()) {
      if (item.kind == Kind::kText) {
        text += item.text;
        continue;
      }
      if (!text.empty()) result += writer.text(formats[open.back()](), std::exchange(text, ""));
      if (item.markup) result += item.markup();
      if (item.kind == Kind::kOpen) open.push_back(std::stoul(item.text));
      if (item.kind == Kind::kClose && open.size() > 1) open.pop_back();
    }
    return result;
  });
}

}  // namespace termwise::documents
