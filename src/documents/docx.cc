// Word documents: the body with its tables and text boxes, headers, footers and notes. Comments are left.
#include <set>
#include <utility>

#include "base/strings.h"
#include "documents/docx_paragraph.h"
#include "documents/readers.h"
#include "formats/start_tag.h"
#include "formats/zip.h"

namespace termwise::documents {
namespace {

class Package {
 public:
  Package(std::string_view bytes, Passages& passages)
      : passages_(passages), members_(read_zip(bytes, passages.name, "a DOCX document")) {
    // The styles first, and then the body.
    std::set<std::pair<int, std::string>> parts;
    const auto note_part = [&](const XmlNode& part) {
      const std::string_view type = part.attribute("ContentType");
      const std::string_view role = type.substr(type.rfind('.') + 1);
      if (!type.contains("word") ||
          !is_one_of(role, "styles+xml main+xml header+xml footer+xml footnotes+xml endnotes+xml"))
        return;
      parts.emplace(role == "styles+xml" ? 0 : role == "main+xml" ? 1 : 2, part.attribute("PartName"));
    };
    read_xml(find_member(members_, "[Content_Types].xml", passages.name).bytes,
             passages.name + "/[Content_Types].xml", {{"Override"}, note_part});
    if (std::ranges::none_of(parts, [](const auto& part) { return part.first == 1; }))
      fail("{}: the archive is not a DOCX document: it has no main part", passages.name);
    for (const auto& [rank, name] : parts) {
      // The list may name a part that has been removed.
      if (rank == 1 || has_member(members_, name)) read_part(find_member(members_, name, passages.name));
    }
  }

  std::string write() {
    for (const auto& [member, patch] : patches_) member->bytes = patch.write();
    return write_zip(members_);
  }

 private:
  void read_part(ZipMember& member) {
    if (patches_.contains(&member)) return;
    Patch& patch =
        patches_
            .try_emplace(&member, TextFile::declaring(std::move(member.bytes),
                                                      passages_.name + '/' + member.name, find_xml_encoding))
            .first->second;
    const XmlTree tree(patch.file());
    size_t paragraphs = 0;
    tree.root().walk([&](const XmlNode& node) {
      if (node.prefix != tree.root().prefix) return true;
      if (node.name == "style") note_style(node);
      if (node.name == "lang") set_language(node, patch);
      if (node.name == "p") add_paragraph(node, code_styles_, {++paragraphs, member.name}, patch, passages_);
      return !is_one_of(node.name, "del moveFrom");
    });
  }

  void note_style(const XmlNode& style) {
    const XmlNode* name = style.child("name");
    const std::string lower = fold(name != nullptr ? name->attribute("val") : "");
    const auto marks_code = [](std::string_view word) {
      return is_one_of(word, "code verbatim preformatted typewriter keyboard");
    };
    if (std::ranges::any_of(split_any(lower, " -_"), marks_code))
      code_styles_.emplace(style.attribute("styleId"));
  }

  // Otherwise Word would check the translation's spelling in the source language.
  void set_language(const XmlNode& node, Patch& patch) const {
    const Language& target = passages_.languages.target;
    const bool is_east_asian = is_one_of(target.code(), "zh ja ko");
    const std::string attribute = node.qualified(is_east_asian ? "eastAsia" : "val");
    if (target.fit(node.attribute(is_east_asian ? "eastAsia" : "val")) == 0)
      patch.change(node.start_tag(), with_attribute(std::string(patch.text(node.start_tag())), attribute,
                                                    target.regional_tag()));
  }

  Passages& passages_;
  std::vector<ZipMember> members_;
  std::map<ZipMember*, Patch> patches_;
  StringSet code_styles_;
};

}  // namespace

Render read_docx(std::string bytes, Passages& passages) {
  return
      [package = std::make_shared<Package>(std::exchange(bytes, ""), passages)] { return package->write(); };
}

}  // namespace termwise::documents
