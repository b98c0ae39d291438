#pragma once

#include "carom/box_view.hpp"
#include "geometry/contact_rule.hpp"
#include "geometry/problem.hpp"
#include "hash/row_reader.hpp"
#include "hash/source.hpp"

namespace carom::hash {

class BoxSource : public Source<Shape::box> {
 public:
  BoxSource(const Problem<BoxView>& problem, const ContactRule& rule, const RowReader<Shape::box>& reader)
      : problem_(problem), rule_(rule), reader_(reader) {}

  void load(const Members& members, std::size_t begin, std::size_t end, Vec3 negligible_blur,
            Block<Shape::box>& block, std::vector<Member>& images) const override;
  std::size_t accept(const Candidates& candidates, Pair* accepted) const override;

 private:
  const Problem<BoxView>& problem_;
  const ContactRule& rule_;
  const RowReader<Shape::box>& reader_;
};

}  // namespace carom::hash
