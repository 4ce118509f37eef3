// The Plural-Forms field of a PO header: how many forms there are, and which a count takes.
#pragma once

#include "text/plurals.h"

namespace termwise {

constexpr size_t kMostPluralForms = 20;

class PluralForms {
 public:
  // Nothing unless it is valid, as in "nplurals=2; plural=(n != 1);".
  static std::optional<PluralForms> parse(std::string_view field);
  // The customary field for a language.
  static PluralForms of(const Language& language);

  const std::string& field() const { return field_; }
  size_t size() const { return size_; }
  // A typical count that takes a form; it is 1 only for a singular.
  size_t sample(size_t form) const;
  size_t form_of(size_t count) const { return std::stoul(forms_[count]); }

 private:
  std::string field_;
  size_t size_ = 0;
  std::vector<std::string> forms_;  // by count, as categories are
};

}  // namespace termwise
