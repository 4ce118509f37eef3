#include "formats/workbook.h"

#include "base/strings.h"
#include "formats/xml.h"
#include "formats/zip.h"

namespace termwise {
namespace {

constexpr size_t kMostColumns = 16384;

struct CellAddress {
  size_t column = 0;  // from 1
  size_t row = 0;
};

CellAddress parse_address(std::string_view text) {
  CellAddress address;
  for (; !text.empty() && is_ascii_letter(text[0]) && address.column <= kMostColumns; text.remove_prefix(1))
    address.column = address.column * 26 + (text[0] & 31);
  address.row = parse_number<size_t>(text).value_or(0);
  return address;
}

// A string may be in runs, and have a reading (rPh) that is not its text. "_x000D_" is a character.
std::string string_of(const XmlNode& item) {
  std::string text;
  item.walk([&](const XmlNode& node) {
    if (node.name == "t") text += node.all_text();
    return node.name != "rPh";
  });
  for (size_t at = 0; (at = text.find("_x", at)) != std::string::npos && at + 7 <= text.size(); ++at) {
    const std::optional<char32_t> code = parse_hex_char(std::string_view(text).substr(at + 2, 4));
    if (!code || text[at + 6] != '_') continue;
    std::string character;
    append_char(character, *code);
    text.replace(at, 7, character);
  }
  return text;
}

class Workbook {
 public:
  Workbook(std::string_view bytes, const std::string& name)
      : name_(name), members_(read_zip(bytes, name, "an XLSX workbook")) {}

  std::vector<Worksheet> read() {
    Path book = "xl/workbook.xml";
    read_member("_rels/.rels", {"Relationship"}, [&](const XmlNode& link) {
      if (link.attribute("Type").ends_with("/officeDocument")) book = link.attribute("Target");
    });
    StringMap<std::string> targets;
    read_member(book.parent_path() / "_rels" / book.filename() += ".rels", {"Relationship"},
                [&](const XmlNode& link) {
                  const Path target = (book.parent_path() / link.attribute("Target")).lexically_normal();
                  targets.emplace(link.attribute("Id"), target);
                  if (link.attribute("Type").ends_with("/sharedStrings") && strings_.empty())
                    read_member(target, {"si"},
                                [&](const XmlNode& item) { strings_.push_back(counted(string_of(item))); });
                });
    std::vector<Worksheet> sheets;
    read_member(book, {"sheet"}, [&](const XmlNode& sheet) {
      const auto target = targets.find(sheet.attribute("id"));
      if (target == targets.end() || !contains(std::array{"", "visible"}, sheet.attribute("state"))) return;
      std::vector<Row> rows;
      read_member(target->second, {"row", "mergeCell"},
                  [&](const XmlNode& node) { node.name == "row" ? add_row(node, rows) : merge(node, rows); });
      targets.erase(target);
      if (!rows.empty()) sheets.push_back({std::string(sheet.attribute("name")), std::move(rows)});
    });
    return sheets;
  }

 private:
  void read_member(const std::string& member, std::vector<std::string_view> names,
                   std::function<void(const XmlNode&)> visit) {
    read_xml(find_member(members_, member, name_).bytes, name_ + '/' + member,
             {std::move(names), std::move(visit)});
  }

  // A few bytes can name a long string, or a cell far to the right.
  std::string counted(std::string text, size_t cells = 1) {
    size_ += text.size() + cells * sizeof(std::string);
    if (size_ > kLargestTable) fail("{}: the table is larger than the limit of 1 GiB", name_);
    return text;
  }
  void put(Row& row, size_t column, std::string_view text) {
    std::string value =
        counted(std::string(trim(text)), 1 + std::max(column, row.cells.size()) - row.cells.size());
    if (value.empty()) return;
    row.cells.resize(std::max(column, row.cells.size()));
    row.cells[column - 1] = std::move(value);
  }

  std::string value_of(const XmlNode& cell) const {
    const std::string_view type = cell.attribute("t");
    if (const XmlNode* own = cell.child("is")) return string_of(*own);
    const XmlNode* stored = cell.child("v");
    if (stored == nullptr || type == "e") return "";
    std::string value = stored->all_text();
    if (type == "b") return value == "0" ? "FALSE" : "TRUE";
    if (type != "s") return value;
    const size_t index = parse_number<size_t>(value).value_or(SIZE_MAX);
    if (index >= strings_.size())
      fail("{}: cell {} names a string that is missing", name_, cell.attribute("r"));
    return strings_[index];
  }

  void add_row(const XmlNode& node, std::vector<Row>& rows) {
    last_row_ = parse_number<size_t>(node.attribute("r")).value_or(rows.empty() ? 1 : last_row_ + 1);
    Row row{last_row_, {}};
    for (size_t column = 0; const XmlNode& cell : node.children()) {
      if (cell.name != "c") continue;
      column = std::max(column + 1, parse_address(cell.attribute("r")).column);
      if (column > kMostColumns) fail("{}:{}: a cell lies past the last column", name_, row.line);
      if (const std::string value = value_of(cell); !value.empty()) put(row, column, value);
    }
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }

  void merge(const XmlNode& node, std::vector<Row>& rows) {
    const std::vector<std::string_view> corners = split(node.attribute("ref"), ":");
    const CellAddress first = parse_address(corners.front());
    const auto top = std::ranges::partition_point(rows, [&](const Row& row) { return row.line < first.row; });
    if (top == rows.end() || top->line != first.row || top->cell(first.column - 1).empty()) return;
    for (auto row = top + 1; row != rows.end() && row->line <= parse_address(corners.back()).row; ++row)
      put(*row, first.column, top->cell(first.column - 1));
  }

  const std::string& name_;
  std::vector<ZipMember> members_;
  std::vector<std::string> strings_;
  size_t size_ = 0;
  size_t last_row_ = 0;
};

}  // namespace

std::vector<Worksheet> read_workbook(std::string_view bytes, const std::string& name) {
  return Workbook(bytes, name).read();
}

}  // namespace termwise
