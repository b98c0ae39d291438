#pragma once

#include <mutex>

#include "hash/ball_source.hpp"

namespace carom::hash {

/// Balls in a periodic domain, made to look like balls in open space. Each is moved to where its box starts
/// inside the cell, and one whose box sticks out gets images that are one edge further back. The images'
/// flags leave one meeting for each pair, just as those of a tile's halo copies do.
class PeriodicSource : public Source<Shape::ball> {
 public:
  PeriodicSource(const Problem<BallView>& problem, const ContactRule& rule,
                 const RowReader<Shape::ball>& reader)
      : open_(problem, rule, reader), problem_(problem), rule_(rule), reader_(reader) {}

  void load(const Members& members, std::size_t begin, std::size_t end, Vec3 negligible_blur,
            Block<Shape::ball>& block, std::vector<Member>& images) const override;
  std::size_t accept(const Candidates& candidates, Pair* accepted) const override;
  bool has_points() const override { return open_.has_points(); }

 private:
  void move_into_cell(Block<Shape::ball>& block, double negligible_blur, std::int32_t* crossed) const;

  BallSource open_;
  const Problem<BallView>& problem_;
  const ContactRule& rule_;
  const RowReader<Shape::ball>& reader_;
  mutable std::mutex checking_;
  mutable bool all_rows_checked_ = false;
};

}  // namespace carom::hash
