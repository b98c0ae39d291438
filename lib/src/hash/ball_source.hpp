#pragma once

#include "carom/ball_view.hpp"
#include "geometry/contact_rule.hpp"
#include "geometry/problem.hpp"
#include "hash/row_reader.hpp"
#include "hash/source.hpp"

namespace carom::hash {

class BallSource : public Source<Shape::ball> {
 public:
  BallSource(const Problem<BallView>& problem, const ContactRule& rule, const RowReader<Shape::ball>& reader)
      : problem_(problem), rule_(rule), reader_(reader) {}

  void load(const Members& members, std::size_t begin, std::size_t end, Vec3 negligible_blur,
            Block<Shape::ball>& block, std::vector<Member>& images) const override;
  std::size_t accept(const Candidates& candidates, Pair* accepted) const override;

  /// The second half of load(): pads the radii of a block that has been read.
  void pad(Block<Shape::ball>& block, double negligible_blur) const;

 private:
  const Problem<BallView>& problem_;
  const ContactRule& rule_;
  const RowReader<Shape::ball>& reader_;
};

}  // namespace carom::hash
