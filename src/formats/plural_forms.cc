#include "formats/plural_forms.h"

#include <set>

#include "base/strings.h"
#include "text/unicode.h"

namespace termwise {
namespace {

constexpr size_t kLongestField = 1000;

// A language gets the one that divides counts as its CLDR rules do.
constexpr std::array kCustomaryFields = {
    "nplurals=2; plural=(n != 1);",
    "nplurals=1; plural=0;",
    "nplurals=2; plural=(n > 1);",
    "nplurals=2; plural=(n%10!=1 || n%100==11);",
    "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);",
    "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);",
    "nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);",
    "nplurals=3; plural=(n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2);",
    "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2);",
    "nplurals=3; plural=(n%10==0 || (n%100>=11 && n%100<=19) ? 0 : n%10==1 ? 1 : 2);",
    "nplurals=3; plural=(n==1 ? 0 : n==2 ? 1 : 2);",
    "nplurals=4; plural=(n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3);",
    "nplurals=5; plural=(n==1 ? 0 : n==2 ? 1 : n>=3 && n<=6 ? 2 : n>=7 && n<=10 ? 3 : 4);",
    "nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n==3 ? 3 : n==6 ? 4 : 5);",
    "nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5);",
};

// The value of a C expression in n, which has no spaces.
class Expression {
 public:
  Expression(std::string_view text, size_t n) : text_(text), n_(n) {}

  std::optional<size_t> value() {
    const size_t result = conditional();
    return is_valid_ && text_.empty() ? std::optional(result) : std::nullopt;
  }

 private:
  struct Operator {
    std::string_view symbol;
    int precedence;
    size_t (*apply)(size_t, size_t);
  };
  template <class Function>
  static size_t call(size_t a, size_t b) {
    return Function()(a, b);
  }
  static constexpr std::array<Operator, 13> kOperators = {{
      {"||", 1, call<std::logical_or<>>},
      {"&&", 2, call<std::logical_and<>>},
      {"==", 3, call<std::equal_to<>>},
      {"!=", 3, call<std::not_equal_to<>>},
      {"<=", 4, call<std::less_equal<>>},
      {">=", 4, call<std::greater_equal<>>},
      {"<", 4, call<std::less<>>},
      {">", 4, call<std::greater<>>},
      {"+", 5, call<std::plus<>>},
      {"-", 5, call<std::minus<>>},
      {"*", 6, call<std::multiplies<>>},
      {"/", 6, [](size_t a, size_t b) { return b == 0 ? 0 : a / b; }},
      {"%", 6, [](size_t a, size_t b) { return b == 0 ? 0 : a % b; }},
  }};

  bool take(std::string_view symbol) {
    const bool found = text_.starts_with(symbol);
    if (found) text_.remove_prefix(symbol.size());
    return found;
  }
  void expect(std::string_view symbol) { is_valid_ = take(symbol) && is_valid_; }

  size_t conditional() {
    const size_t condition = binary(1);
    if (!take("?")) return condition;
    const size_t then = conditional();
    expect(":");
    const size_t otherwise = conditional();
    return condition != 0 ? then : otherwise;
  }

  size_t binary(int least_precedence) {
    for (size_t left = operand();;) {
      const auto* next =
          std::ranges::find_if(kOperators, [&](const Operator& o) { return text_.starts_with(o.symbol); });
      if (next == kOperators.end() || next->precedence < least_precedence) return left;
      take(next->symbol);
      left = next->apply(left, binary(next->precedence + 1));
    }
  }

  size_t operand() {
    if (take("n")) return n_;
    if (take("!")) return operand() == 0 ? 1 : 0;
    if (take("(")) {
      const size_t inner = conditional();
      expect(")");
      return inner;
    }
    const std::string_view digits = text_.substr(0, text_.find_first_not_of("0123456789"));
    is_valid_ = is_valid_ && !digits.empty();
    take(digits);
    return parse_number<size_t>(digits).value_or(0);
  }

  std::string_view text_;
  size_t n_;
  bool is_valid_ = true;
};

}  // namespace

std::optional<PluralForms> PluralForms::parse(std::string_view field) {
  const std::string packed = replaced(replaced(field, " ", ""), "\t", "");
  const std::vector<std::string_view> parts = split_any(packed, ";");
  if (field.size() > kLongestField || parts.size() != 2 || !parts[0].starts_with("nplurals=") ||
      !parts[1].starts_with("plural="))
    return std::nullopt;
  PluralForms forms;
  forms.field_ = field;
  forms.size_ = parse_number<size_t>(parts[0].substr(parts[0].find('=') + 1)).value_or(0);
  for (size_t count = 0; count < kPluralCounts; ++count) {
    const std::optional<size_t> form = Expression(parts[1].substr(parts[1].find('=') + 1), count).value();
    if (!form || *form >= forms.size_ || forms.size_ > kMostPluralForms) return std::nullopt;
    forms.forms_.push_back(std::to_string(*form));
  }
  return forms;
}

PluralForms PluralForms::of(const Language& language) {
  const std::vector<std::string> categories = plural_categories(language);
  const size_t size = std::set(categories.begin(), categories.end()).size();
  for (const char* field : kCustomaryFields) {
    PluralForms forms = parse(field).value_or(PluralForms());
    std::set<std::pair<std::string, std::string>> pairs;
    for (size_t count = 0; count < kPluralCounts; ++count)
      pairs.emplace(categories[count], forms.forms_[count]);
    if (pairs.size() == size && forms.size_ == size) return forms;
  }
  return parse(kCustomaryFields[0]).value_or(PluralForms());
}

size_t PluralForms::sample(size_t form) const {
  return sample_count(forms_, std::to_string(form)).value_or(5);
}

}  // namespace termwise
