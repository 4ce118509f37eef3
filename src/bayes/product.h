// A product of many probabilities, which takes a logarithm only when it nears the range of a double.
#pragma once

#include <cmath>

namespace termwise::bayes {

class Product {
 public:
  void operator*=(double factor) {
    value_ *= factor;
    if (value_ < 1e-100 || value_ > 1e100) *this = Product(log());
  }
  double log() const { return log_ + std::log(value_); }

  explicit Product(double log = 0) : log_(log) {}

 private:
  double value_ = 1;
  double log_;
};

}  // namespace termwise::bayes
