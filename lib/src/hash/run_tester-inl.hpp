// The pair test in vectors. Highway includes this once for each target.
#if defined(CAROM_HASH_RUN_TESTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_HASH_RUN_TESTER_INL
#undef CAROM_HASH_RUN_TESTER_INL
#else
#define CAROM_HASH_RUN_TESTER_INL
#endif

#include <utility>

#include "hash/copies-inl.hpp"
#include "hash/grid.hpp"
#include "hash/settle.hpp"
#include "simd/compress-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::hash::HWY_NAMESPACE {

using simd::HWY_NAMESPACE::store_chosen;

/// Puts the rows of each sure hit in the order of the result.
HWY_NOINLINE void order_rows(Hits& hits, std::size_t count, Flags seeker_flags, Flags grid_flags) {
  const hn::RebindToUnsigned<IntTag> du;
  for (std::size_t k = 0; k < count; k += kLanes) {
    const auto seeker = hn::LoadU(du, &hits.seeker_rows[k]);
    const auto other = hn::LoadU(du, &hits.other_rows[k]);
    const auto i = (grid_flags & kSecondSet) != 0     ? seeker
                   : (seeker_flags & kSecondSet) != 0 ? other
                                                      : hn::Min(seeker, other);
    hn::StoreInterleaved2(i, hn::Xor(hn::Xor(seeker, other), i), du, &hits.pairs[k].i);
  }
}

/// Tests seekers against runs of a grid's slots, a vector at a time, and notes the hits without a branch.
template <Shape S>
class RunTester {
 public:
  /// One seeker in every lane, or a different one in each.
  struct Seeker {
    FieldVectors<S> fields;
    Ints slot;
    Ints row;
    Ints exclusive_flags;
    /// Four times the slack that the two sizes hold.
    Floats error;
  };

  HWY_INLINE RunTester(const Grid<S>& seekers, const Grid<S>& grid, Settler<S>& settler)
      : seekers_(seekers),
        grid_(grid),
        settler_(settler),
        hits_(settler.hits()),
        seeker_columns_(seekers),
        grid_columns_(grid),
        // No overlap is deep enough to be sure of a blurred member.
        error_(hn::Set(
            df, ((seekers.flags_of_any | grid.flags_of_any) & kBlurred) != 0 ? 0x1p60F : 4 * kSlack)) {}

  HWY_INLINE Seeker seeker(std::size_t slot) const {
    FieldVectors<S> fields;
    for (std::size_t field = 0; field < kFields<S>; ++field)
      fields[field] = hn::Set(df, seeker_columns_.fields[field][slot]);
    return {fields, broadcast(slot), broadcast(seeker_columns_.rows[slot]),
            hn::And(broadcast(seeker_columns_.flags[slot]), hn::Set(di, kExclusive)), error_};
  }

  HWY_INLINE Seeker seeker(std::size_t slot, float extra_slack) const {
    Seeker widened = seeker(slot);
    widened.fields[3] += hn::Set(df, extra_slack);
    widened.error += hn::Set(df, 4 * extra_slack);
    return widened;
  }

  /// Tests one seeker against as much of a run as fits one vector.
  HWY_INLINE void test_front(const Seeker& seeker, std::size_t from, std::size_t length) {
    static constexpr auto kOnesThenZeros = [] {
      std::array<std::int32_t, 2 * kLanes> lanes{};
      std::fill_n(lanes.begin(), kLanes, -1);
      return lanes;
    }();
    const std::size_t count = std::min(length, kLanes);
    tests_ += count;
    const auto hit = test(seeker, from,
                          kLanes == 16 ? hn::FirstN(di, count)
                                       : hn::MaskFromVec(hn::LoadU(di, &kOnesThenZeros[kLanes - count])));
    store_indices(seeker.row, &hits_.seeker_rows[sure_]);
    note_others(from, hit);
  }

  /// The same against all of slots [from, to).
  HWY_INLINE void test_run(const Seeker& seeker, std::size_t from, std::size_t to) {
    do {
      test_front(seeker, from, to - from);
      from += kLanes;
    } while (HWY_UNLIKELY(from < to));
  }

  /// Tests a vector of consecutive slots, each against the slots that follow it up to its own end. All lanes
  /// step forward together, so that short runs waste few of them.
  HWY_INLINE void test_following(std::size_t first, Ints ends) {
    Seeker seekers{{},
                   hn::Iota(di, 0) + broadcast(first),
                   load_indices(grid_columns_.rows + first),
                   hn::And(load_indices(grid_columns_.flags + first), hn::Set(di, kExclusive)),
                   error_};
    for (std::size_t field = 0; field < kFields<S>; ++field)
      seekers.fields[field] = hn::LoadU(df, grid_columns_.fields[field] + first);
    Ints left = hn::Max(ends - seekers.slot - hn::Set(di, 1), hn::Zero(di));
    tests_ += static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(di, left)));
    const std::size_t last = first + static_cast<std::size_t>(hn::GetLane(hn::MaxOfLanes(di, left)));
    for (std::size_t from = first + 1; from <= last; ++from, left -= hn::Set(di, 1)) {
      const auto hit = test(seekers, from, left > hn::Zero(di));
      store_chosen(seekers.row, hit, &hits_.seeker_rows[sure_]);
      note_others(from, hit);
    }
  }

  HWY_INLINE void flush() {
    order_rows(hits_, sure_, seekers_.flags_of_all, grid_.flags_of_all);
    settler_.settle(std::exchange(sure_, 0), seekers_, grid_, std::exchange(tests_, 0));
  }

 private:
  using Mask = hn::Mask<IntTag>;

  /// A grid's addresses, copied to where no store of a hit can seem to change them.
  struct Addresses {
    explicit Addresses(const Grid<S>& grid) : rows(grid.rows.data()), flags(grid.flags.data()) {
      for (std::size_t field = 0; field < kFields<S>; ++field) fields[field] = grid.fields[field].data();
    }

    std::array<const float*, kFields<S>> fields{};
    const Row* rows;
    const Flags* flags;
  };

  /// The `live` lanes that surely touch the slots from `from` on. Notes those that only may.
  HWY_INLINE Mask test(const Seeker& seeker, std::size_t from, Mask live) {
    const auto [depth, error] = overlap(seeker, from);
    const Mask wanted =
        hn::And(seeker.exclusive_flags, load_indices(grid_columns_.flags + from)) == hn::Zero(di);
    const Mask hit = hn::And(hn::And(live, wanted), hn::RebindMask(di, depth >= hn::Zero(df)));
    const Mask doubtful = hn::And(hit, hn::RebindMask(di, depth < error));
    if (HWY_LIKELY(hn::AllFalse(di, doubtful))) return hit;
    store_chosen(seeker.slot, doubtful, &hits_.doubtful_seekers[hits_.doubts]);
    hits_.doubts +=
        store_chosen(hn::Iota(di, 0) + broadcast(from), doubtful, &hits_.doubtful_others[hits_.doubts]);
    if (hits_.doubts >= Hits::kBatch) flush();
    return hn::AndNot(doubtful, hit);
  }

  /// How deep the shapes overlap, slack included, and how much of that may be slack and rounding.
  HWY_INLINE std::array<Floats, 2> overlap(const Seeker& seeker, std::size_t from) const {
    const FieldVectors<S>& own = seeker.fields;
    const auto other = [&](std::size_t field)
                           HWY_ATTR { return hn::LoadU(df, grid_columns_.fields[field] + from); };
    if constexpr (S == Shape::ball) {
      // In squares: reach^2 - distance^2 >= 4 slack reach implies distance <= reach - 2 slack.
      const Floats reach = own[3] + other(3);
      Floats depth = reach * reach;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Floats apart = own[axis] - other(axis);
        depth = hn::NegMulAdd(apart, apart, depth);
      }
      return {depth, reach * seeker.error};
    } else {
      const auto along = [&](std::size_t axis) HWY_ATTR {
        return (own[3 + axis] + other(3 + axis)) - hn::Abs(own[axis] - other(axis));
      };
      return {hn::Min(hn::Min(along(0), along(1)), along(2)), seeker.error};
    }
  }

  HWY_INLINE void note_others(std::size_t from, Mask hit) {
    sure_ += store_chosen(load_indices(grid_columns_.rows + from), hit, &hits_.other_rows[sure_]);
    if (HWY_UNLIKELY(sure_ >= Hits::kBatch)) flush();
  }

  const Grid<S>& seekers_;
  const Grid<S>& grid_;
  Settler<S>& settler_;
  Hits& hits_;
  Addresses seeker_columns_;
  Addresses grid_columns_;
  Floats error_;
  std::size_t sure_ = 0;
  std::size_t tests_ = 0;
};

}  // namespace carom::hash::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
