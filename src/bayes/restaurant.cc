#include "bayes/restaurant.h"

#include <algorithm>
#include <cmath>

namespace termwise::bayes {
namespace {

// The size of the table on which `point` falls, when each table is as long as its size less `discount`.
uint32_t table_at(const Restaurant::Seating& seating, double point, double discount) {
  for (const auto [size, tables] : seating.groups) {
    point -= tables * (size - discount);
    if (point < 0) return size;
  }
  return seating.groups.back().size;
}

}  // namespace

bool Restaurant::seat(Dish dish, double base, Random& random, Journal& journal) {
  Seating& seating = dishes_[dish];
  const double joining = joining_weight(seating);
  const double point = draw_uniform(random) * (joining + opening_weight() * base);
  const uint32_t size = point < joining ? table_at(seating, point, prior_->discount) : 0;
  resize_table(dish, seating, size, size + 1);
  journal.changes_.push_back({this, dish, size, size + 1});
  return size == 0;
}

bool Restaurant::unseat(Dish dish, Random& random, Journal& journal) {
  Seating& seating = dishes_.at(dish);
  const uint32_t size = table_at(seating, draw_uniform(random) * seating.customers, 0);
  resize_table(dish, seating, size, size - 1);
  journal.changes_.push_back({this, dish, size, size - 1});
  return size == 1;
}

void Restaurant::resize_table(Dish dish, Seating& seating, uint32_t from, uint32_t to) {
  auto& groups = seating.groups;
  if (from > 0) {
    const auto group = std::ranges::find(groups, from, &Group::size);
    if (--group->tables == 0) groups.erase(group);
  }
  if (to > 0) {
    const auto group = std::ranges::find(groups, to, &Group::size);
    ++(group == groups.end() ? groups.emplace_back(Group{to, 0}) : *group).tables;
  }
  const int opened = (from == 0 ? 1 : 0) - (to == 0 ? 1 : 0);
  tables_ += opened;
  seating.tables += opened;
  customers_ += to - from;
  seating.customers += to - from;
  if (seating.customers == 0) dishes_.erase(dish);
}

bool Journal::settle(double log_ratio, Random& random) {
  const bool accepted = log_ratio >= 0 || draw_uniform(random) < std::exp(log_ratio);
  accepted ? keep() : undo();
  return accepted;
}

void Journal::undo() {
  for (; !changes_.empty(); changes_.pop_back()) {
    const auto [restaurant, dish, from, to] = changes_.back();
    restaurant->resize_table(dish, restaurant->dishes_[dish], to, from);
  }
}

}  // namespace termwise::bayes
