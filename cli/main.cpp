#include <heddle/cpp/error.hpp>

#include "command_line.hpp"
#include "support/console.hpp"
#include "support/failure.hpp"
#include "support/os.hpp"

namespace heddle::cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_wrong_call = 2;

/// The message of a failed compile ends with the log's first error, which is enough to show once.
std::string with_log(const Error& error) {
    std::string message = error.what();
    const std::string log = error.log().substr(0, error.log().find_last_not_of('\n') + 1);
    if (log.empty()) {
        return message;
    }
    const std::size_t quote = message.find(log.substr(0, log.find('\n')));
    if (quote != std::string::npos && log.find(message.substr(quote)) != std::string::npos) {
        message.erase(quote);
    }
    return message.erase(message.find_last_not_of(' ') + 1) + '\n' + log;
}

int status_of(std::vector<std::string> words) {
    try {
        return obey(std::move(words));
    } catch (const WrongCall& error) {
        say(error.what());
        return exit_wrong_call;
    } catch (const Error& error) {
        say(with_log(error));
        return error.status() == HEDDLE_ERROR_ARGUMENT ? exit_wrong_call : exit_failure;
    } catch (const std::bad_alloc&) {
        say("Out of memory. Use smaller data, or a machine with more memory.");
        return exit_failure;
    } catch (const std::exception& error) {
        say(error.what());
        return exit_failure;
    }
}

}  // namespace
}  // namespace heddle::cli

int main(int argc, char** argv) {
    using namespace heddle::cli;
    os::spare_addresses_if_capped();
    heddle_set_notice_callback(on_notice, nullptr);
    const int status = status_of({argv + 1, argv + argc});
    if (status != 0) {
        os::end_if_interrupted();
    }
    return status;
}
