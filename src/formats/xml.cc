#include "formats/xml.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

#include <deque>
#include <utility>

#include "base/strings.h"
#include "formats/start_tag.h"

namespace termwise {
namespace {

constexpr size_t kMostNodes = 5'000'000;

std::string_view view(const xmlChar* text) {
  return text == nullptr ? std::string_view() : reinterpret_cast<const char*>(text);
}
std::string_view view(const xmlChar* text, size_t size) {
  return {reinterpret_cast<const char*>(text), size};
}

}  // namespace

// Builds nodes from libxml2's events.
class XmlParser {
 public:
  // Without `records`, it keeps all nodes and their places.
  XmlParser(std::string name, const XmlRecords* records) : name_(std::move(name)), records_(records) {
    xmlSAXHandler events{};
    xmlSAXVersion(&events, 2);
    events.startElementNs = [](void* context, const xmlChar* local, const xmlChar* prefix, const xmlChar*,
                               int, const xmlChar**, int count, int, const xmlChar** attributes) {
      handle(context,
             [&](XmlParser& self) { self.start(view(local), view(prefix), {attributes, 5UL * count}); });
    };
    events.endElementNs = [](void* context, const xmlChar*, const xmlChar*, const xmlChar*) {
      handle(context, [](XmlParser& self) { self.end(); });
    };
    events.characters = events.ignorableWhitespace = [](void* context, const xmlChar* text, int size) {
      handle(context, [&](XmlParser& self) { self.add_text(view(text, size)); });
    };
    events.cdataBlock = [](void* context, const xmlChar* text, int size) {
      handle(context, [&](XmlParser& self) {
        self.add_text(view(text, size));
        self.pass_markup();
      });
    };
    events.comment = [](void* context, const xmlChar*) {
      handle(context, [](XmlParser& self) { self.add_comment(); });
    };
    events.processingInstruction = [](void* context, const xmlChar*, const xmlChar*) {
      handle(context, [](XmlParser& self) { self.add_comment(); });
    };
    events.reference = [](void* context, const xmlChar* entity) {
      handle(context, [&](XmlParser& self) { self.add_reference(entity); });
    };
    context_.reset(xmlNewSAXParserCtxt(&events, nullptr));
    if (!context_) throw std::bad_alloc();
    xmlCtxtSetPrivate(context_.get(), this);
    xmlCtxtSetErrorHandler(context_.get(), note_error, this);
  }

  void parse(std::string_view bytes) {
    bytes_ = bytes;
    // A tree's text is UTF-8 already, whatever it declares.
    finish(xmlCtxtReadMemory(context_.get(), bytes.begin(), static_cast<int>(bytes.size()), nullptr,
                             records_ == nullptr ? "UTF-8" : nullptr, kOptions));
  }

  void parse(ByteReader& reader) {
    reader_ = &reader;
    finish(xmlCtxtReadIO(context_.get(), read_more, nullptr, this, nullptr, nullptr, kOptions));
  }

  const XmlNode& root() const { return nodes_[0]; }

 private:
  static constexpr int kOptions = XML_PARSE_NONET | XML_PARSE_NO_XXE | XML_PARSE_NO_SYS_CATALOG;

  // An exception must not pass through libxml2.
  template <class Work>
  bool guarded(const Work& work) {
    try {
      if (!failure_) work(*this);
    } catch (...) {
      failure_ = std::current_exception();
    }
    return !failure_;
  }
  template <class Work>
  static void handle(void* context, const Work& work) {
    auto* parser = static_cast<xmlParserCtxt*>(context);
    auto& self = *static_cast<XmlParser*>(xmlCtxtGetPrivate(parser));
    const bool in_entity = self.records_ == nullptr &&
                           xmlCtxtGetInputPosition(parser, 1, nullptr, nullptr, nullptr, nullptr) == 0;
    if (!in_entity && !self.guarded(work)) xmlStopParser(parser);
  }

  static int read_more(void* parser, char* into, int room) {
    size_t size = 0;
    static_cast<XmlParser*>(parser)->guarded([&](XmlParser& self) {
      if (self.bytes_.empty()) {
        self.block_.clear();
        self.reader_->read_into(self.block_);
        self.bytes_ = self.block_;
      }
      size = self.bytes_.copy(into, room);
      self.bytes_.remove_prefix(size);
    });
    return static_cast<int>(size);
  }

  // Tools write prefixes that they never declare, and only local names count here.
  static void note_error(void* parser, const xmlError* error) {
    if (error->level < XML_ERR_ERROR || error->domain == XML_FROM_NAMESPACE) return;
    static_cast<XmlParser*>(parser)->guarded([&](const XmlParser& self) {
      const std::string_view cause = error->message != nullptr ? error->message : "";
      if (cause.contains("amplification"))
        self.refuse("entities expand to more than the limit of 1 MB or five times the file");
      // libxml2 adds advice for programmers.
      self.refuse(
          fmt::format("bad XML: {}", cause.substr(0, std::min(cause.find('\n'), cause.find(" XML_PARSE")))));
    });
  }

  void finish(xmlDoc* declarations) {
    xmlFreeDoc(declarations);
    if (failure_) std::rethrow_exception(failure_);
    if (nodes_.empty()) refuse("bad XML: the file has no element");
  }

  struct Position {
    int line = 1;
    unsigned long offset = 0;
  };
  Position position() const {
    Position at;
    xmlCtxtGetInputPosition(context_.get(), 0, nullptr, &at.line, nullptr, &at.offset);
    return at;
  }
  [[noreturn]] void refuse(std::string_view cause) const { fail("{}:{}: {}", name_, position().line, cause); }

  // Returns the markup that ends here. Text has no "<", so it starts at the first since the last.
  Span pass_markup() {
    if (records_ != nullptr) return {};
    const Span markup{bytes_.find('<', passed_), position().offset};
    passed_ = markup.end;
    return markup;
  }

  XmlNode& add_node(XmlNode::Kind kind) {
    if (used_ == kMostNodes) refuse(fmt::format("there are more than the limit of {} nodes", kMostNodes));
    if (used_ == nodes_.size()) nodes_.emplace_back();
    XmlNode& node = nodes_[used_++];
    node.kind = kind;
    node.name = {};
    node.text.clear();
    node.attributes.clear();
    node.parent = open_;
    node.first = node.last = node.next = nullptr;
    if (keeps_content()) {
      (open_->last != nullptr ? open_->last->next : open_->first) = &node;
      open_->last = &node;
    }
    return node;
  }
  bool keeps_content() const { return open_ != nullptr && (records_ == nullptr || record_ != nullptr); }

  void start(std::string_view name, std::string_view prefix, std::span<const xmlChar*> attributes) {
    if (starts_.size() == kDeepestNesting)
      refuse(fmt::format("elements are nested deeper than the limit of {}", kDeepestNesting));
    starts_.push_back(used_);
    XmlNode& node = add_node(XmlNode::Kind::kElement);
    const Position at = position();
    node.name = name;
    node.prefix = prefix;
    node.line = at.line;
    // Each has five fields: local name, prefix, namespace, and the two ends of the value.
    for (size_t i = 0; i < attributes.size(); i += 5) {
      const std::string_view value = view(attributes[i + 3], attributes[i + 4] - attributes[i + 3]);
      node.attributes.emplace_back(view(attributes[i]), replaced(value, "&#38;", "&"));
    }
    open_ = &node;
    if (records_ == nullptr) {
      // The parser stands before the tag's "/>" or ">".
      passed_ = std::min(bytes_.find('>', at.offset), bytes_.size() - 1) + 1;
      node.outer.begin = bytes_.rfind('<', at.offset - 1);
      node.inner.begin = passed_;
      return;
    }
    if (node.parent == nullptr) records_->on_root(node);
    if (record_ == nullptr && contains(records_->names, name)) record_ = &node;
  }

  void end() {
    if (records_ == nullptr) {
      const Span tag = pass_markup();
      open_->inner.end = std::min(tag.begin, tag.end);
      open_->outer.end = tag.end;
    } else if (record_ == open_ || record_ == nullptr) {
      if (record_ != nullptr) records_->visit(*std::exchange(record_, nullptr));
      used_ = starts_.back();
      record_text_ = 0;
    }
    starts_.pop_back();
    open_ = open_->parent;
    // After any error, even one that was passed over, libxml2 would not look for text after the root.
    if (open_ == nullptr) xmlCtxtResetLastError(context_.get());
  }

  void add_text(std::string_view text) {
    if (!keeps_content()) return;
    record_text_ += text.size();
    if (records_ != nullptr && record_text_ > kLongestLine)
      refuse(fmt::format("the entry has more text than the limit of {} MiB", kLongestLine >> 20));
    const bool goes_on = open_->last != nullptr && open_->last->kind == XmlNode::Kind::kText;
    (goes_on ? *open_->last : add_node(XmlNode::Kind::kText)).text += text;
  }

  void add_comment() {
    if (records_ == nullptr && open_ != nullptr) add_node(XmlNode::Kind::kComment).outer = pass_markup();
  }

  void add_reference(const xmlChar* name) {
    const xmlEntity* entity = xmlSAX2GetEntity(context_.get(), name);
    if (entity == nullptr || entity->etype != XML_INTERNAL_GENERAL_ENTITY)
      refuse(
          fmt::format("&{}; is not defined in the file, and outside entities are never loaded", view(name)));
    if (records_ != nullptr) return;
    const size_t end = position().offset;
    add_node(XmlNode::Kind::kEntity).outer = {bytes_.rfind('&', end - 1), end};
  }

  std::string name_;
  const XmlRecords* records_;
  // Owns the names of all nodes.
  std::unique_ptr<xmlParserCtxt, void (*)(xmlParserCtxt*)> context_{nullptr, xmlFreeParserCtxt};
  std::exception_ptr failure_;
  std::string_view bytes_;
  ByteReader* reader_ = nullptr;
  std::string block_;
  size_t passed_ = 0;
  // Those past `used_` keep their memory for the next record.
  std::deque<XmlNode> nodes_;
  size_t used_ = 0;
  std::vector<size_t> starts_;  // the index of each open element
  XmlNode* open_ = nullptr;
  XmlNode* record_ = nullptr;
  size_t record_text_ = 0;
};

void read_xml(ByteReader& bytes, const XmlRecords& records) {
  XmlParser(bytes.name(), &records).parse(bytes);
}

void read_xml(std::string_view bytes, const std::string& name, const XmlRecords& records) {
  XmlParser(name, &records).parse(bytes);
}

XmlTree::XmlTree(const TextFile& file) : parser_(std::make_unique<XmlParser>(file.name(), nullptr)) {
  parser_->parse(file.text());
}
XmlTree::~XmlTree() = default;
const XmlNode& XmlTree::root() const { return parser_->root(); }

Span find_xml_encoding(std::string_view text) {
  if (!text.starts_with("<?xml")) return {};
  const std::optional<AttributePlace> place = find_attribute(text, 0, "encoding");
  return place ? place->value : Span{};
}

}  // namespace termwise
