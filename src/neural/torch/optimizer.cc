#include "optimizer.h"

#include <ATen/Functions.h>
#include <ATen/TensorOperators.h>

#include <algorithm>
#include <cmath>

namespace termwise::training {
namespace {

using neural::Method;
using neural::Region;

constexpr double kMuonMomentum = 0.95;
// The rate falls over this last share of a run.
constexpr double kFallingShare = 0.8;
// How much faster tags and roles, which are new, learn than what was pretrained.
constexpr double kNewFactor = 10;

// Moves the singular values of each matrix close to 1, by Newton-Schulz steps. Matrices are no taller than
// wide.
Tensor orthogonalized(Tensor x) {
  for (int step = 0; step < 5; ++step) {
    const Tensor gram = x.bmm(x.mT());
    x = at::baddbmm(x, at::baddbmm(gram, gram, gram, -4.7750, 2.0315), x, 3.4445);
  }
  return x;
}

}  // namespace

Optimizer::Optimizer(const neural::Job& job, Network& network)
    : job_(job),
      network_(network),
      start_(job.method == Method::kFineTuning ? network.values().clone() : Tensor()),
      mean_(at::zeros_like(network.values())),
      square_(at::zeros_like(network.values())) {
  for (const Region& region : network.layout().regions) {
    if (region.use == Region::Use::kFixed) continue;
    if (job.method == Method::kFineTuning) {
      add_tuned_groups(region);
    } else if (job.method == Method::kQuick && region.use == Region::Use::kMatrix) {
      const auto family = std::ranges::find_if(families_, [&](const Family& other) {
        return other[0].rows == region.rows && other[0].columns == region.columns;
      });
      (family == families_.end() ? families_.emplace_back() : *family).push_back(region);
    } else {
      groups_.push_back({region.offset, region.size(), 1, region.use == Region::Use::kTable});
    }
  }
}

// The matrices of a pretrained model differ in size by factors of hundreds.
void Optimizer::add_tuned_groups(const Region& region) {
  const bool is_roles = region.use == Region::Use::kRoles;
  const double size =
      view_of(start_, is_roles ? network_.layout().table : region).square().mean().sqrt().item<double>();
  const auto add = [&](size_t begin, size_t end, bool is_new) {
    if (begin < end)
      groups_.push_back({region.offset + begin * region.columns, (end - begin) * region.columns,
                         size * (is_new ? kNewFactor : 1), !is_new});
  };
  if (region.use != Region::Use::kTable) return add(0, region.rows, is_roles);
  const neural::Architecture& shape = job_.shape;
  add(0, shape.targets - neural::kTags, false);
  add(shape.targets - neural::kTags, shape.targets, true);
  const size_t last = region.rows - (shape.output_begin > 0 ? neural::kTags : 0);
  add(shape.targets, last, false);
  add(last, region.rows, true);
}

double Optimizer::rate_at(uint64_t update, double share) const {
  const double warmth = static_cast<double>(update) / job_.warm_up;
  if (job_.method == Method::kPaper) return job_.rate * std::min(warmth, 1 / std::sqrt(warmth));
  return job_.rate * std::min({warmth, 1.0, (1 - share) / kFallingShare});
}

void Optimizer::adam(const Group& group, uint64_t update, double rate) {
  const auto part = [&](const Tensor& all) { return all.narrow(0, group.offset, group.size); };
  const Tensor values = part(network_.values());
  const double decay = group.decays ? job_.decay : 0;
  at::_fused_adamw_({values}, {part(network_.gradients())}, {part(mean_)}, {part(square_)}, {},
                    {at::full({}, static_cast<double>(update), values.options())}, rate * group.factor, 0.9,
                    job_.method == Method::kPaper ? 0.999 : 0.98, start_.defined() ? 0 : decay, 1e-9, false,
                    false);
  if (start_.defined() && decay > 0) values.lerp_(part(start_), rate * decay);
}

void Optimizer::muon(const Family& family, double rate) {
  const bool is_tall = family[0].rows > family[0].columns;
  std::vector<Tensor> directions;
  for (const Region& region : family) {
    const Tensor gradient = view_of(network_.gradients(), region);
    gradient.lerp_(view_of(mean_, region).lerp_(gradient, 1 - kMuonMomentum), kMuonMomentum);
    directions.push_back(gradient.div_(gradient.norm() + 1e-20).to(network_.product_type()));
  }
  const Tensor stacked = at::stack(directions);
  const Tensor steps =
      (is_tall ? orthogonalized(stacked.mT()).mT() : orthogonalized(stacked)).contiguous().to(at::kFloat);
  const double size = 0.2 * std::sqrt(std::max(family[0].rows, family[0].columns));
  for (int64_t i = 0; const Region& region : family)
    view_of(network_.values(), region).mul_(1 - rate * job_.decay).add_(steps[i++], -rate * size);
}

bool Optimizer::step(uint64_t update, double share) {
  const Tensor& gradients = network_.gradients();
  const double norm = std::sqrt(gradients.dot(gradients).item<double>());
  if (!std::isfinite(norm)) return false;
  if (norm > job_.clip) gradients.mul_(job_.clip / norm);
  const double rate = rate_at(update, share);
  for (const Group& group : groups_) adam(group, update, rate);
  for (const Family& family : families_) muon(family, rate);
  gradients.zero_();
  network_.refresh();
  return true;
}

}  // namespace termwise::training
