// The dynamic program over weighted points on a line, in floating point.
//
// It never subtracts one running sum from another, which would lose a narrow cluster beside a value of 1e30. Every
// inertia is a sum of positive terms, and so is accurate relative to itself.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace heddle::algorithms::kmeans {

template <class Real>
struct Point {
    Real weight;
    Real gap;  ///< To the next point.
};

/// The places that a cut may take, both ends included. Place p has p points before it.
struct Corridor {
    std::size_t first;
    std::size_t last;
};

/// The least inertia of the points before each place of each corridor. A cluster may be empty.
template <class Real>
class PrefixCosts {
public:
    static constexpr Real none = std::numeric_limits<Real>::infinity();

    /// The first corridor is place 0, and both ends of the others never descend. A cost above `limit` may be given
    /// as any other above it.
    PrefixCosts(std::span<const Point<Real>> points, std::span<const Corridor> corridors, Real limit)
        : points_(points), corridors_(corridors), limit_(limit), runs_(points.size() + 1) {
        std::size_t total = 0;
        starts_.reserve(corridors.size());
        for (const Corridor& corridor : corridors) {
            starts_.push_back(total - corridor.first);
            total += corridor.last - corridor.first + 1;
        }
        costs_.assign(total, none);
        costs_[0] = 0;
        for (cut_ = 1; cut_ < corridors.size(); ++cut_) {
            solve_cut();
        }
    }

    Real at(std::size_t cut, std::size_t place) const { return costs_[starts_[cut] + place]; }

private:
    /// The points between a place and the pivot.
    struct Run {
        Real weight;
        Real distance;  ///< Of their mean from the pivot's point.
        Real cost;      ///< Their inertia. Before the pivot, the cost of reaching the place is added.
    };

    /// Grows a run away from the pivot.
    struct Walker {
        Run run{0, 0, 0};
        Real reach = 0;  ///< From the pivot's point to the last one.
        Real lag = 0;    ///< From the mean to the last point.

        void add(Real gap, Real weight) {
            const Real away = lag + gap;
            const Real inverse = 1 / (run.weight + weight);
            const Real kept = run.weight * inverse;
            reach += gap;
            lag = away * kept;
            run = {run.weight + weight, (run.distance * kept) + (reach * (weight * inverse)),
                   run.cost + (weight * away * lag)};
        }
    };

    Real& cost(std::size_t place) { return costs_[starts_[cut_] + place]; }
    Real cost_before(std::size_t place) const { return at(cut_ - 1, place); }

    void solve_cut() {
        Corridor from = corridors_[cut_ - 1];
        const Corridor to = corridors_[cut_];
        while (from.first < from.last && cost_before(from.last) > limit_) {
            --from.last;
        }
        if (from.first < to.first) {
            cross({from.first, std::min(from.last, to.first - 1)}, to);
        }
        if (from.last < to.first) {
            return;
        }
        if (from.last < to.last) {
            cross({to.first, from.last}, {from.last + 1, to.last});
        }
        within({to.first, from.last});
    }

    /// Tries the clusters that start and end among `places`.
    void within(const Corridor& places) {
        Real least_before = none;
        Real greatest = 0;
        for (std::size_t place = places.first; place <= places.last; ++place) {
            cost(place) = std::min(cost(place), cost_before(place));
            least_before = std::min(least_before, cost_before(place));
            greatest = std::max(greatest, cost(place));
        }
        if (places.first == places.last || least_before >= greatest || least_before > limit_) {
            return;
        }
        const std::size_t middle = (places.first + places.last) / 2;
        cross({places.first, middle}, {middle + 1, places.last});
        within({places.first, middle});
        within({middle + 1, places.last});
    }

    /// Tries the clusters that start in `from` and end in `to`, which lies wholly after it.
    void cross(const Corridor& from, const Corridor& to) {
        const std::size_t pivot = from.last;
        Walker down;
        runs_[pivot] = {0, 0, cost_before(pivot)};
        for (std::size_t place = pivot; place-- > from.first;) {
            down.add(points_[place].gap, points_[place].weight);
            runs_[place] = {down.run.weight, down.run.distance, down.run.cost + cost_before(place)};
        }
        Walker up;
        for (std::size_t point = pivot; point < to.last; ++point) {
            up.add(point == pivot ? 0 : points_[point - 1].gap, points_[point].weight);
            runs_[point + 1] = up.run;
        }
        search(from, to.first, to.last + 1);
    }

    /// A later end's best start is never earlier, so the middle end's halves the search for the others.
    void search(Corridor starts, std::size_t first, std::size_t end) {
        while (first < end) {
            const std::size_t middle = (first + end) / 2;
            const Run right = runs_[middle];
            Real best = none;
            std::size_t best_start = starts.first;
            for (std::size_t start = starts.first; start <= starts.last; ++start) {
                const Run& left = runs_[start];
                const Real apart = left.distance + right.distance;
                const Real total =
                    left.cost + (left.weight * right.weight / (left.weight + right.weight) * apart * apart);
                best_start = total < best ? start : best_start;
                best = std::min(best, total);
            }
            best += right.cost;
            // Later ends cost more still. Nor can this start guide the others: it may be the choice of rounding.
            if (best <= limit_) {
                cost(middle) = std::min(cost(middle), best);
                search({best_start, starts.last}, middle + 1, end);
                starts.last = best_start;
            }
            end = middle;
        }
    }

    std::span<const Point<Real>> points_;
    std::span<const Corridor> corridors_;
    Real limit_;
    std::vector<Run> runs_;
    std::vector<std::size_t> starts_;  ///< Where place 0 of each corridor would lie in `costs_`, modulo 2^64.
    std::vector<Real> costs_;
    std::size_t cut_ = 0;
};

}  // namespace heddle::algorithms::kmeans
