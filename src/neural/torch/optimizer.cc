#include "optimizer.h"

#include <ATen/Functions.h>
#include <ATen/TensorOperators.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace termwise::libtorch {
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

Optimizer::Optimizer(const neural::Job& job, Network& network, size_t begin, size_t end)
    : job_(job),
      network_(network),
      start_(job.method == Method::kFineTuning ? network.values().clone() : Tensor()),
      mean_(at::zeros_like(network.values())),
      square_(at::zeros_like(network.values())) {
  for (const Region& region : network.layout.regions) {
    if (region.use == Region::Use::kFixed || region.offset < begin || region.offset >= end) continue;
    if (job.method == Method::kFineTuning) {
      add_tuned_groups(region);
    } else if (takes_muon(job, region)) {
      const auto family = std::ranges::find_if(families_, [&](const Family& other) {
        return other[0].rows == region.rows && other[0].columns == region.columns;
      });
      (family == families_.end() ? families_.emplace_back() : *family).push_back(region);
    } else {
      add(region.offset, region.size(), 1, region.use == Region::Use::kTable);
    }
  }
}

void Optimizer::add(size_t offset, size_t size, double factor, bool decays) {
  if (groups_.empty() || groups_.back().factor != factor || groups_.back().decays != decays)
    groups_.push_back({factor, decays, {}});
  groups_.back().parts.emplace_back(offset, size);
}

// The matrices of a pretrained model differ in size by factors of hundreds. Its embeddings and output layer
// stay: Adam would steadily lower every word that the new corpus lacks.
void Optimizer::add_tuned_groups(const Region& region) {
  const neural::Layout& layout = network_.layout;
  const auto size_of = [&](const Region& like) {
    return view_of(start_, like).square().mean().sqrt().item<double>();
  };
  const auto add_new = [&](size_t offset, size_t size) {
    add(offset, size, kNewFactor * size_of(layout.table), false);
  };
  const neural::Architecture& shape = job_.shape;
  if (region.use == Region::Use::kRoles) {
    add_new(region.offset, region.size());
  } else if (region.use == Region::Use::kTable) {
    for (const size_t first : std::set{0U, shape.output_begin})
      add_new(region.offset + (first + shape.tag(neural::Tag::kStart)) * shape.width,
              neural::kTags * shape.width);
  } else if (region.index != layout.output_bias.index) {
    add(region.offset, region.size(), size_of(region), true);
  }
}

double Optimizer::rate_at(uint64_t update, double share) const {
  const double warmth = static_cast<double>(update) / job_.warm_up;
  if (job_.method == Method::kPaper) return job_.rate * std::min(warmth, 1 / std::sqrt(warmth));
  return job_.rate * std::min({warmth, 1.0, (1 - share) / kFallingShare});
}

void Optimizer::adam(const Group& group, const Tensor& update, const Tensor& rate) {
  const auto parts = [&](const Tensor& all) {
    std::vector<Tensor> views;
    for (const auto& [offset, size] : group.parts) views.push_back(all.narrow(0, offset, size));
    return views;
  };
  const std::vector<Tensor> values = parts(network_.values());
  const double decay = group.decays ? job_.decay : 0;
  at::_fused_adamw_(values, parts(network_.gradients()), parts(mean_), parts(square_), {},
                    std::vector(values.size(), update), rate * group.factor, 0.9,
                    job_.method == Method::kPaper ? 0.999 : 0.98, start_.defined() ? 0 : decay, 1e-9, false,
                    false);
  if (!start_.defined() || decay == 0) return;
  for (size_t i = 0; const Tensor& start : parts(start_)) values[i++].lerp_(start, rate * decay);
}

void Optimizer::muon(const Family& family, const Tensor& rate) {
  const bool is_tall = family[0].rows > family[0].columns;
  const auto parts = [&](const Tensor& all) {
    std::vector<Tensor> views;
    for (const Region& region : family) views.push_back(view_of(all, region));
    return views;
  };
  // On a GPU, each of these calls is one kernel for the whole family.
  const std::vector<Tensor> gradients = parts(network_.gradients());
  at::_foreach_lerp_(parts(mean_), gradients, 1 - kMuonMomentum);
  at::_foreach_lerp_(gradients, parts(mean_), kMuonMomentum);
  const Tensor directions = at::stack(gradients);
  directions.div_(at::linalg_vector_norm(directions, 2, {{1, 2}}, true) + 1e-20);
  const Tensor stacked = directions.to(network_.operations().type());
  const Tensor wide = orthogonalized(is_tall ? stacked.mT() : stacked, network_.operations());
  directions.copy_(is_tall ? wide.mT() : wide);
  directions.mul_(rate * (-0.2 * std::sqrt(std::max(family[0].rows, family[0].columns))));
  const std::vector<Tensor> values = parts(network_.values());
  at::_foreach_mul_(values, 1 - rate * job_.decay);
  at::_foreach_add_(values, directions.unbind());
}

void Optimizer::step(const Tensor& update, const Tensor& rate) {
  for (const Group& group : groups_) adam(group, update, rate);
  for (const Family& family : families_) muon(family, rate);
}

}  // namespace termwise::libtorch
