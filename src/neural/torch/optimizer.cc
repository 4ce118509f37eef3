#include "optimizer.h"

#include <ATen/Functions.h>
#include <ATen/TensorOperators.h>

#include <algorithm>
#include <cmath>
#include <set>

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
Tensor orthogonalized(Tensor x, const Operations& operations) {
  for (int step = 0; step < 5; ++step) {
    const Tensor gram = operations.multiply(x, x.mT());
    const Tensor factor = operations.multiply(gram, gram).mul_(2.0315).add_(gram, -4.7750);
    factor.diagonal(0, 1, 2).add_(3.4445);
    x = operations.multiply(factor, x);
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

// The matrices of a pretrained model differ in size by factors of hundreds. Its embeddings and output layer
// stay: Adam would steadily lower every word that the new corpus lacks.
void Optimizer::add_tuned_groups(const Region& region) {
  const neural::Layout& layout = network_.layout();
  const auto size_of = [&](const Region& like) {
    return view_of(start_, like).square().mean().sqrt().item<double>();
  };
  const auto add_new = [&](size_t offset, size_t size) {
    groups_.push_back({offset, size, kNewFactor * size_of(layout.table), false});
  };
  const neural::Architecture& shape = job_.shape;
  if (region.use == Region::Use::kRoles) {
    add_new(region.offset, region.size());
  } else if (region.use == Region::Use::kTable) {
    for (const size_t first : std::set{0U, shape.output_begin})
      add_new(region.offset + (first + shape.tag(neural::Tag::kStart)) * shape.width,
              neural::kTags * shape.width);
  } else if (region.index != layout.output_bias.index) {
    groups_.push_back({region.offset, region.size(), size_of(region), true});
  }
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
    directions.push_back(gradient.div_(gradient.norm() + 1e-20).to(network_.operations().type()));
  }
  const Tensor stacked = at::stack(directions);
  const Tensor wide = orthogonalized(is_tall ? stacked.mT() : stacked, network_.operations());
  const Tensor steps = (is_tall ? wide.mT() : wide).contiguous().to(at::kFloat);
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
