#include "tuning/trial/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "core/error.hpp"
#include "core/reals.hpp"
#include "tuning/trial/race.hpp"

namespace heddle::tuning {
namespace {

/// Room for another order of summation. Nothing for a type that is no float.
std::optional<double> usual_tolerance(heddle_type type) {
    switch (type) {
        case HEDDLE_TYPE_FLOAT16:
        case HEDDLE_TYPE_BFLOAT16: return 2e-2;
        case HEDDLE_TYPE_FLOAT32: return 1e-4;
        case HEDDLE_TYPE_FLOAT64: return 1e-9;
        default: return std::nullopt;
    }
}

/// A sum that cancels has the error of its terms, which the other elements' size stands for. Each size counts once,
/// since a no-data value may fill most of an array.
double typical_magnitude(core::Element element, std::span<const std::byte> bytes) {
    constexpr std::uint64_t most_samples = 4099;
    const std::uint64_t count = bytes.size() / element.size;
    std::vector<double> magnitudes;
    for (std::uint64_t index = 0; index < count; index += (count / most_samples) | 1) {
        if (const double value = core::real_at(element.type, &bytes[index * element.size]); std::isfinite(value)) {
            magnitudes.push_back(std::abs(value));
        }
    }
    std::ranges::sort(magnitudes);
    magnitudes.erase(std::ranges::unique(magnitudes).begin(), magnitudes.end());
    return magnitudes.size() < 2 ? 0 : median(std::move(magnitudes));
}

/// Empty if there is none.
std::string difference(core::Element element, std::span<const std::byte> found, std::span<const std::byte> expected,
                       std::optional<double> given) {
    if (found.empty() || std::memcmp(found.data(), expected.data(), found.size()) == 0) {
        return {};
    }
    const std::optional<double> usual = usual_tolerance(element.type);
    if (!usual) {
        const auto at = static_cast<std::uint64_t>(std::ranges::mismatch(found, expected).in1 - found.begin());
        return fmt::format("element {} is another", at / element.size);
    }
    const double tolerance = given.value_or(*usual);
    const double typical = typical_magnitude(element, expected);
    for (std::uint64_t at = 0; at < found.size(); at += element.size) {
        const double ours = core::real_at(element.type, &found[at]);
        const double theirs = core::real_at(element.type, &expected[at]);
        const bool agrees =
            std::isfinite(theirs)
                ? std::isinf(tolerance) || std::abs(ours - theirs) <= tolerance * (std::abs(theirs) + typical)
                : ours == theirs || (std::isnan(ours) && std::isnan(theirs));
        if (!agrees) {
            return fmt::format("element {} is {:.9g} and not {:.9g}, with a tolerance of {}", at / element.size, ours,
                               theirs, tolerance);
        }
    }
    return {};
}

}  // namespace

Snapshot::Snapshot(const core::Array& array, core::Queue& queue)
    : queue_(&queue), element_(array.element), bytes_(array.bytes()), host_(array.host) {
    if (array.buffer == nullptr || bytes_ == 0) {
        kept_on_host_.assign(host_, host_ + bytes_);
        return;
    }
    buffer_ = *array.buffer;
    kept_on_device_ = queue.allocate(bytes_, core::Residence::device);
    queue.copy(*buffer_->memory, buffer_->offset, *kept_on_device_, 0, bytes_);
}

void Snapshot::restore() const {
    if (buffer_) {
        queue_->copy(*kept_on_device_, 0, *buffer_->memory, buffer_->offset, bytes_);
    } else {
        std::ranges::copy(kept_on_host_, host_);
    }
}

void Snapshot::read(std::vector<std::byte>& bytes) const {
    bytes.resize(bytes_);
    if (buffer_) {
        queue_->download(*buffer_->memory, buffer_->offset, bytes);
    } else {
        std::copy_n(host_, bytes_, bytes.begin());
    }
}

void Outputs::add(std::string name, const core::Array& array, core::Queue& queue) {
    Output output{std::move(name), Snapshot(array, queue), {}};
    // The first candidate could not write it.
    if (has_first_) {
        output.snapshot.read(output.first);
    }
    outputs_.push_back(std::move(output));
}

void Outputs::restore() const {
    for (const Output& output : outputs_) {
        output.snapshot.restore();
    }
}

void Outputs::compare() {
    for (Output& output : outputs_) {
        output.snapshot.read(has_first_ ? latest_ : output.first);
        const std::string found =
            has_first_ ? difference(output.snapshot.element(), latest_, output.first, tolerance_) : "";
        if (!found.empty()) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "Its result differs from the first candidate's: in {}, {}.", output.name,
                       found);
        }
    }
    has_first_ = true;
}

void check_tolerance(std::optional<double> tolerance) {
    if (tolerance && (std::isnan(*tolerance) || *tolerance < 0)) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "A tolerance must be 0 or more, but is {}.", *tolerance);
    }
}

}  // namespace heddle::tuning
