#include "cuda/green_contexts.hpp"

#include <bit>

#include "core/error.hpp"

namespace heddle::cuda {

const GreenContexts::Split& GreenContexts::split(bool finest) {
    std::optional<Split>& kept = splits_[finest ? 1 : 0];
    if (kept) {
        return *kept;
    }
    const Driver& driver = context_.driver();
    if (driver.report.version < 12050 || !driver.has_green_functions) {
        core::fail(HEDDLE_ERROR_UNSUPPORTED,
                   "Cannot split {}: that needs a driver for CUDA 12.5 (release 555) or later, and this one is for "
                   "{}.{}. Upgrade it, or use all {} SMs.",
                   context_.device().info().id, driver.report.version / 1000, driver.report.version % 1000 / 10,
                   context_.device().info().units);
    }
    SmResource whole;
    context_.check(driver.api.cuDeviceGetDevResource(context_.ordinal(), &whole, resource_sms), "list the SMs");
    Split made{std::vector<SmResource>(whole.count), {}};
    unsigned count = 0;
    Result result = success;
    // Most devices round a request up to their least, but some refuse it.
    for (unsigned least = 1; least <= whole.count && (count == 0 || result != success); least *= 2) {
        count = whole.count;
        result = driver.api.cuDevSmResourceSplitByCount(made.groups.data(), &count, &whole, &made.rest,
                                                        finest ? split_finest : 0, least);
    }
    context_.check(result, "split the SMs");
    if (count == 0) {
        core::fail(HEDDLE_ERROR_UNSUPPORTED, "Cannot split {}: its {} SMs make no group.", context_.device().info().id,
                   whole.count);
    }
    made.groups.resize(count);
    made.rest.count = made.rest.type == resource_sms ? made.rest.count : 0;
    return kept.emplace(std::move(made));
}

core::Groups GreenContexts::groups(bool finest) {
    const Context::Scope scope(context_);
    const std::scoped_lock lock(mutex_);
    const Split& made = split(finest);
    return {static_cast<std::uint32_t>(made.groups.size()), made.groups.front().count, made.rest.count};
}

Reach GreenContexts::reach_of(bool finest, const core::Range& range) {
    const std::uint32_t units = range.units(groups(finest));
    if (units == context_.whole_device().units) {
        return context_.whole_device();
    }
    const Context::Scope scope(context_);
    const std::scoped_lock lock(mutex_);
    if (const auto known = made_.find({finest, range}); known != made_.end()) {
        return known->second;
    }
    const Split& made = split(finest);
    std::vector<SmResource> parts(made.groups.begin() + range.first, made.groups.begin() + range.first + range.count);
    if (range.has_rest) {
        parts.push_back(made.rest);
    }
    const std::string subject = fmt::format("{} SMs", units);
    DescriptorHandle descriptor = nullptr;
    GreenHandle green = nullptr;
    context_.check(
        context_.api().cuDevResourceGenerateDesc(&descriptor, parts.data(), static_cast<unsigned>(parts.size())),
        "join", subject);
    context_.check(context_.api().cuGreenCtxCreate(&green, descriptor, context_.ordinal(), green_default_stream),
                   "make a partition of", subject);
    return made_[{finest, range}] = reach_of(green);
}

Reach GreenContexts::reach_of(GreenHandle green) {
    SmResource granted;
    ContextHandle context = nullptr;
    context_.check(context_.api().cuGreenCtxGetDevResource(green, &granted, resource_sms), "count a partition's SMs");
    context_.check(context_.api().cuCtxFromGreenCtx(&context, green), "find a partition's context");
    return {context, green, granted.count};
}

Reach GreenContexts::reach_of(StreamHandle stream) {
    constexpr std::uintptr_t per_thread = 2;
    const Context::Scope scope(context_);
    const Api& api = context_.api();
    const auto check = [&](Result result) { context_.check(result, "wrap a stream"); };
    if (std::bit_cast<std::uintptr_t>(stream) == per_thread) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "Cannot wrap the per-thread stream, which is another one on each thread. Make a stream.");
    }
    GreenHandle green = nullptr;
    if (context_.driver().has_green_functions) {
        check(api.cuStreamGetGreenCtx(stream, &green));
    }
    Reach reach = green != nullptr ? reach_of(green) : context_.whole_device();
    bool is_ours = false;
    if (ContextHandle own = nullptr; green == nullptr) {
        check(api.cuStreamGetCtx(stream, &own));
        is_ours = own == reach.context;
    } else {
        int ordinal = -1;
        check(api.cuCtxPushCurrent(reach.context));
        is_ours = api.cuCtxGetDevice(&ordinal) == success && ordinal == context_.ordinal();
        check(api.cuCtxPopCurrent(&own));
    }
    if (!is_ours) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "Cannot wrap a stream on {}: it belongs to another GPU, or to a context that is neither the primary "
                   "one nor a green one.",
                   context_.device().info().id);
    }
    return reach;
}

}  // namespace heddle::cuda
