#pragma once

#include <heddle/cpp/error.hpp>
#include <string>

#include "support/failure.hpp"

namespace heddle::cli {

/// Puts `place` in front of what `action` throws. A mistake in a file is a failure, and never a wrong call.
template <class Action>
auto blaming(const std::string& place, const Action& action) {
    try {
        return action();
    } catch (const Error& error) {
        if (error.status() != HEDDLE_ERROR_ARGUMENT) {
            throw Error(error.status(), place + ": " + error.what(), error.log());
        }
        fail("{}: {}", place, error.what());
    } catch (const std::runtime_error& error) {
        fail("{}: {}", place, error.what());
    }
}

}  // namespace heddle::cli
