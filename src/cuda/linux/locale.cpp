#include "cuda/nvrtc/locale.hpp"

#include <clocale>
#include <mutex>
#include <string>
#include <string_view>

#include "core/process.hpp"

namespace heddle::cuda {
namespace {

// A compile that starts during another would take NVRTC's setting for the program's, so only the first one looks.
struct Compiles {
    std::mutex mutex;
    int running = 0;
    std::string numeric_locale;
};

core::PerProcess<Compiles> compiles;

const char* numeric_locale(const char* chosen = nullptr) {
    return std::setlocale(LC_NUMERIC, chosen);  // NOLINT(concurrency-mt-unsafe): there is no other way to it.
}

}  // namespace

LocaleGuard::LocaleGuard() {
    Compiles& all = compiles.get();
    const std::scoped_lock lock(all.mutex);
    if (all.running == 0) {
        all.numeric_locale = numeric_locale();
    }
    ++all.running;
    callers_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
}

LocaleGuard::~LocaleGuard() {
    freelocale(uselocale(static_cast<locale_t>(callers_)));
    Compiles& all = compiles.get();
    const std::scoped_lock lock(all.mutex);
    if (--all.running == 0 && all.numeric_locale != "C" && std::string_view(numeric_locale()) == "C") {
        numeric_locale(all.numeric_locale.c_str());
    }
}

}  // namespace heddle::cuda
