#pragma once

#include "carom/ball_view.hpp"
#include "geometry/contact_rule.hpp"
#include "geometry/problem.hpp"
#include "hash/source.hpp"

namespace carom::hash {

class BallSource : public Source<Shape::ball> {
 public:
  BallSource(const Problem<BallView>& problem, const ContactRule& rule) : problem_(problem), rule_(rule) {}

  void load(const Members& members, std::size_t begin, std::size_t end, Vec3 negligible_blur,
            Block<Shape::ball>& block, std::vector<Member>& images) const override;
  std::size_t accept(std::span<const MemberPair> candidates, Pair* accepted) const override;

 private:
  const Problem<BallView>& problem_;
  const ContactRule& rule_;
};

}  // namespace carom::hash
