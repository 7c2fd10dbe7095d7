#include "tuning/model.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace heddle::tuning {

double Choice::milliseconds() const {
    const auto trial = std::ranges::find(trials, index, &Trial::index);
    return trial == trials.end() ? Trial{}.milliseconds : trial->milliseconds;
}

std::string describe(const Formats& formats) {
    return fmt::format("({}) -> ({})", formats.inputs, formats.outputs);
}

std::string describe(const Key& key) {
    const std::string units = fmt::format(" with {} unit{}", key.units, key.units == 1 ? "" : "s");
    return fmt::format("{} on {}{}, size class {}{}", key.name, key.kind, key.units == 0 ? "" : units, key.size_class,
                       key.formats == Formats{} ? "" : ", " + describe(key.formats));
}

std::string describe(const Identity& identity) {
    return identity.tactic.empty() ? identity.implementation
                                   : fmt::format("{} [{}]", identity.implementation, identity.tactic);
}

std::string describe(const Identity& identity, const Formats& usual) {
    return identity.formats == usual ? describe(identity)
                                     : fmt::format("{} with {}", describe(identity), describe(identity.formats));
}

}  // namespace heddle::tuning
