#include "support/console.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <mutex>
#include <ranges>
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
/// The outermost: tuning the device tunes each device's kernels in turn.
std::string tuning_stage;

void write_stderr(const std::string& text, bool is_progress) {
    const std::scoped_lock lock(stderr_mutex);
    std::fputs(((progress_shown ? erase_line : "") + text).c_str(), stderr);
    progress_shown = is_progress;
}

std::size_t letters_in(std::string_view utf8) {
    return static_cast<std::size_t>(
        std::ranges::count_if(utf8, [](unsigned char byte) { return byte < 0x80 || byte >= 0xc0; }));
}

std::string escaped(std::string_view text, std::string_view spared) {
    std::string safe;
    for (std::size_t place = 0; place < text.size(); ++place) {
        const auto byte = static_cast<unsigned char>(text[place]);
        const auto next = static_cast<unsigned char>(place + 1 < text.size() ? text[place + 1] : 0);
        if (byte == 0xc2 && next >= 0x80 && next < 0xa0) {  // U+0080 to U+009F are controls too.
            safe += fmt::format("\\x{:02x}", next);
            ++place;
        } else if ((byte < 0x20 || byte == 0x7f) && spared.find(text[place]) == std::string_view::npos) {
            safe += fmt::format("\\x{:02x}", byte);
        } else {
            safe += text[place];
        }
    }
    return safe;
}

}  // namespace

std::string printable(std::string_view text) {
    return escaped(text, "");
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void say(std::string_view message) {
    std::string text = "heddle: ";
    for (const auto part : std::views::split(message, '\n')) {
        const std::string_view line(part.begin(), part.end());
        // A compiler's log quotes the source with its tabs and line ends.
        text += escaped(line.substr(0, line.find_last_not_of('\r') + 1), "\t") + '\n';
    }
    write_stderr(text, false);
}

void show_progress(std::string_view stage, double done) {
    static const bool terminal = os::stderr_is_terminal();
    if (terminal && Clock::now() - last_progress > 100ms) {
        last_progress = Clock::now();
        write_stderr(fmt::format("{} {:3.0f}%", printable(stage), 100 * done), true);
    }
}

void on_notice(void* /*user*/, const char* message) {
    say(message);
}

std::int32_t on_progress(void* /*user*/, const char* stage, double done) {
    if (tuning_stage.empty()) {
        show_progress(stage, done);
    }
    return os::interrupted() ? 1 : 0;
}

void show_tuning_progress(std::string_view stage, double done) {
    if (tuning_stage.empty()) {
        tuning_stage = stage;
    }
    if (done < 1) {
        show_progress(stage, done);
    } else if (stage == tuning_stage) {
        tuning_stage.clear();
        write_stderr("", false);
    }
}

void stop_if_interrupted() {
    if (os::interrupted()) {
        fail("Interrupted; no output was written.");
    }
}

void print(std::string_view text) {
    write_stderr("", false);
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        fail("Cannot write to standard output: {}.", std::generic_category().message(errno));
    }
}

void print_table(std::vector<Row> rows, std::string_view alignments) {
    std::vector<std::size_t> widths(alignments.size());
    for (Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            row[column] = printable(row[column]);
            widths[column] = std::max(widths[column], letters_in(row[column]));
        }
    }
    std::string text;
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - letters_in(row[column]), ' ');
            line += alignments[column] == '<' ? row[column] + padding : padding + row[column];
            line += "  ";
        }
        line.erase(line.find_last_not_of(' ') + 1);
        text += line + '\n';
    }
    print(text);
}

}  // namespace heddle::cli
