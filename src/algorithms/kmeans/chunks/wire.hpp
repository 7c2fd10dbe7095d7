// Passes and summaries as bytes, for other processes of the same release.
#pragma once

#include <string>
#include <string_view>

#include "algorithms/kmeans/chunks/pass.hpp"

namespace heddle::algorithms::kmeans {

/// A summary, and the digest of the bytes of the pass that it answers.
struct Answer {
    std::string pass;
    Summary summary;

    /// Refuses the summary of another pass.
    void merge(const Answer& other);
};

std::string encode(const Pass& pass);
std::string encode(const Answer& answer);

/// Both refuse bytes that are damaged, of the other kind, or from another release.
Pass decode_pass(std::string_view bytes);
Answer decode_answer(std::string_view bytes);

}  // namespace heddle::algorithms::kmeans
