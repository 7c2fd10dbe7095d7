#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "tuning/model.hpp"

namespace heddle::tuning {

/// A failure after which no other candidate can be tried, such as a fault on a GPU.
class FatalError : public core::Error {
public:
    using Error::Error;
};

/// A choice point's candidates, and how to try them. A candidate that cannot be used throws core::Error.
class Contest {
public:
    virtual ~Contest() = default;

    ChoicePoint point;
    std::vector<Candidate> candidates;  ///< Best first, as far as is known.
    /// For each candidate, which value each parameter has, scaled from 0 to 1. Empty if they have no parameters.
    std::vector<std::vector<float>> positions;

    bool can_be_timed = true;

    /// Makes it ready to run, and runs nothing. Several threads may prepare different candidates at once.
    virtual void prepare(std::size_t /*index*/) {}
    /// Runs it once. The first result is kept, and a later one that differs from that is refused.
    virtual void verify(std::size_t index) = 0;
    /// Runs it once, and gives the milliseconds.
    virtual double time(std::size_t index) = 0;
    /// Undoes what the runs did to the caller's data. It is called after a failure too.
    virtual void restore() {}
    virtual std::vector<std::string> values_of(std::size_t /*index*/) const { return {}; }
};

}  // namespace heddle::tuning
