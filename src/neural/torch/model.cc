#include "model.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>

namespace termwise::libtorch {

using neural::Layout;
using neural::Region;

Model::Model(const neural::Architecture& architecture, std::unique_ptr<Operations> operations,
             at::Device device)
    : shape(architecture),
      layout(shape, kUnit),
      operations_(std::move(operations)),
      values_(at::zeros({static_cast<int64_t>(layout.size)}, device)),
      rounded_(values_.to(operations_->type())) {}

Tensor Model::packed() const {
  std::vector<Tensor> parts;
  for (const Region& region : layout.regions)
    parts.push_back(values_.narrow(0, region.offset, region.size()));
  return at::cat(parts).cpu();
}

void Model::unpack(const Tensor& packed) const {
  for (int64_t offset = 0; const Region& region : layout.regions) {
    values_.narrow(0, region.offset, region.size()).copy_(packed.narrow(0, offset, region.size()));
    offset += region.size();
  }
  refresh();
}

Tensor Forward::use(const Region& region, const Tensor& rows) {
  const Tensor value =
      view_of(region.use == Region::Use::kMatrix ? model_.rounded() : model_.values(), region);
  return rows.defined() ? value.index_select(0, rows) : value;
}

Product Forward::multiply(const Tensor& input, const Layout::Affine& linear) {
  return {model_.operations().multiply(input, use(linear.weight, {}).t()), use(linear.bias, {})};
}

Tensor Forward::by_distance(const Layout::Stack& stack) const {
  return model_.shape.reach > 0 ? view_of(model_.values(), stack.by_distance) : Tensor();
}

Tensor Forward::embed(const Tensor& pieces, const Tensor& positions, const Tensor& roles) {
  const neural::Architecture& shape = model_.shape;
  Tensor sum = use(model_.layout.table, pieces);
  if (roles.defined() && shape.annotation.roles) sum = sum + use(model_.layout.roles, roles);
  if (shape.positions == 0) {
    sum = sum * shape.embedding_scale;
  } else {
    sum = use(model_.layout.positions, positions.clamp_max(int64_t{shape.positions} - 1))
              .add(sum, shape.embedding_scale);
  }
  if (dropout_ == 0) return sum;
  return model_.operations().activate({sum, sum.new_zeros({1, shape.width})}, std::nullopt, dropout_);
}

// A block's product is added by the next normalisation: its own, or with norm_first the next block's.
Tensor Forward::run(const Layout::Stack& stack, const Tensor& embedded, const Attend& self,
                    const Attend& cross) {
  const Operations& operations = model_.operations();
  const bool norm_first = model_.shape.norm_first;
  State state{embedded, norm_first ? Tensor() : embedded.to(operations.type())};
  Product pending;
  const auto normalize = [&](const Layout::Affine& norm) {
    state = operations.add_and_normalize(state.stream, pending, use(norm.weight, {}), use(norm.bias, {}),
                                         dropout_);
  };
  const Attend feed = [&](size_t, const Product& own) {
    return operations.activate(own, model_.shape.activation, 0);
  };
  for (size_t l = 0; l < stack.layers.size(); ++l) {
    const auto run_block = [&](const Layout::Block& block, const Attend& inner) {
      if (norm_first) normalize(block.norm);
      pending = multiply(inner(l, multiply(state.input, block.in)), block.out);
      if (!norm_first) normalize(block.norm);
    };
    run_block(stack.layers[l].self, self);
    if (cross) run_block(stack.layers[l].cross, cross);
    run_block(stack.layers[l].feed, feed);
  }
  if (norm_first) normalize(stack.last_norm);
  return state.input;
}

Tensor Forward::encode(const Rows& source, float attention_dropout) {
  const Pattern pattern{source, source, false, by_distance(model_.layout.encoder)};
  const auto attend = [&](size_t, const Product& own) {
    return model_.operations().attend(own, {}, pattern, attention_dropout);
  };
  const Tensor& fields = source.fields;
  return run(model_.layout.encoder,
             embed(fields[Rows::kPiece], fields[Rows::kPosition], fields[Rows::kExtra]), attend, nullptr);
}

}  // namespace termwise::libtorch
