// A law of your own: Walton and Braun's (1986) elastic-plastic grain. It is loaded along a soft spring, and
// unloaded along a stiff one, which leaves a dent.
#pragma once

#include <algorithm>
#include <carom/host/custom_law.hpp>

class ElasticPlastic final : public carom::CustomLaw {
 public:
  ElasticPlastic(double loading, double unloading) : loading_(loading), unloading_(unloading) {}

  std::string name() const override { return "elastic_plastic"; }
  std::vector<carom::HistoryField> history_fields() const override { return {{"deepest_overlap", 1}}; }
  double stiffness(double /*reduced_radius*/) const override { return unloading_; }

  void evaluate(carom::ContactBatch& batch) const override {
    for (std::size_t k = 0; k < batch.size; ++k) {
      batch.history[k] = std::max(batch.history[k], batch.overlap[k]);
      const double push = push_at(batch.overlap[k], batch.history[k]);
      batch.force.x[k] = push * batch.normal.x[k];
      batch.force.y[k] = push * batch.normal.y[k];
      batch.force.z[k] = push * batch.normal.z[k];
    }
  }

  double energy(double overlap, double /*reduced_radius*/, std::span<const double> history) const override {
    const double push = push_at(overlap, history[0]);
    return 0.5 * push * push / unloading_;
  }

 private:
  double push_at(double overlap, double deepest) const {
    return std::max(loading_ * deepest - unloading_ * (deepest - overlap), 0.0);
  }

  double loading_, unloading_;
};
