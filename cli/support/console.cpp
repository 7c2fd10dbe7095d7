#include "support/console.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <mutex>
#include <system_error>

#include "support/failure.hpp"
#include "support/os.hpp"

namespace heddle::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr const char* erase_line = "\r\x1b[K";

std::mutex stderr_mutex;
bool progress_shown = false;
Clock::time_point last_progress = Clock::now();

void write_stderr(const std::string& text, bool is_progress) {
    const std::scoped_lock lock(stderr_mutex);
    std::fputs(((progress_shown ? erase_line : "") + text).c_str(), stderr);
    progress_shown = is_progress;
}

}  // namespace

void say(std::string_view message) {
    write_stderr(fmt::format("heddle: {}\n", message), false);
}

void on_notice(void* /*user*/, const char* message) {
    say(message);
}

std::int32_t on_progress(void* /*user*/, const char* stage, double done) {
    static const bool terminal = os::stderr_is_terminal();
    if (terminal && Clock::now() - last_progress > 100ms) {
        last_progress = Clock::now();
        write_stderr(fmt::format("{} {:3.0f}%", stage, 100 * done), true);
    }
    return os::interrupted() ? 1 : 0;
}

void stop_if_interrupted() {
    if (os::interrupted()) {
        fail("Interrupted; nothing was written.");
    }
}

void print(std::string_view text) {
    write_stderr("", false);
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        fail("Cannot write to standard output: {}.", std::generic_category().message(errno));
    }
}

void print_table(const std::vector<Row>& rows, std::string_view alignments) {
    std::vector<std::size_t> widths(alignments.size());
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    std::string text;
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - row[column].size(), ' ');
            line += alignments[column] == '<' ? row[column] + padding : padding + row[column];
            line += "  ";
        }
        line.erase(line.find_last_not_of(' ') + 1);
        text += line + '\n';
    }
    print(text);
}

}  // namespace heddle::cli
