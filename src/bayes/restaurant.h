// The Chinese restaurant representation of a Pitman-Yor process (Teh, 2006). Only the sizes of each dish's
// tables are kept (Blunsom et al., 2009).
#pragma once

#include <boost/container/small_vector.hpp>

#include "base/hash.h"
#include "base/random.h"

namespace termwise::bayes {

using Dish = uint64_t;

struct PitmanYor {
  double discount = 0.5;
  double strength = 1;
};

class Journal;

class Restaurant {
 public:
  struct Group {
    uint32_t size;
    uint32_t tables;
  };
  struct Seating {
    uint32_t customers = 0;
    uint32_t tables = 0;
    boost::container::small_vector<Group, 1> groups;
  };

  // `prior` may be shared by many restaurants, and must outlive them.
  explicit Restaurant(const PitmanYor& prior) : prior_(&prior) {}

  // The probability that the next customer joins a table with this dish, and that they open a new table.
  double joining(Dish dish) const {
    const auto found = dishes_.find(dish);
    return found == dishes_.end() ? 0 : joining_weight(found->second) / (customers_ + prior_->strength);
  }
  double opening() const { return opening_weight() / (customers_ + prior_->strength); }
  // `base` is the dish's probability at a new table.
  double probability(Dish dish, double base) const { return joining(dish) + opening() * base; }

  // Whether the customer opened a table.
  bool seat(Dish dish, double base, Random& random, Journal& journal);
  // Takes away one of the dish's customers. Says whether that closed a table.
  bool unseat(Dish dish, Random& random, Journal& journal);

  uint32_t customers() const { return customers_; }
  uint32_t tables() const { return tables_; }
  const HashMap<Dish, Seating>& dishes() const { return dishes_; }

 private:
  friend Journal;

  double joining_weight(const Seating& seating) const {
    return seating.customers - prior_->discount * seating.tables;
  }
  double opening_weight() const { return prior_->strength + prior_->discount * tables_; }
  // Size 0 is no table.
  void resize_table(Dish dish, Seating& seating, uint32_t from, uint32_t to);

  const PitmanYor* prior_;
  HashMap<Dish, Seating> dishes_;
  uint32_t customers_ = 0;
  uint32_t tables_ = 0;
};

// The changes of one Metropolis-Hastings step. A rejected step must restore the very same tables: seating the
// old customers afresh would bias the chain.
class Journal {
 public:
  // Keeps the changes with probability min(1, exp(log_ratio)), or else undoes them. Says which.
  bool settle(double log_ratio, Random& random);
  void keep() { changes_.clear(); }
  void undo();

 private:
  friend Restaurant;

  struct Change {
    Restaurant* restaurant;
    Dish dish;
    uint32_t from;
    uint32_t to;
  };
  std::vector<Change> changes_;
};

}  // namespace termwise::bayes
