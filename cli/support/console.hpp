// Results go to stdout; messages and progress go to stderr.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::cli {

/// With control characters spelled out, as in \x1b, so that text from a file cannot drive the terminal.
std::string printable(std::string_view text);

/// Such as "1 choice" or "2 choices".
std::string counted(std::uint64_t count, std::string_view noun);

/// Such as "132 SMs" or "1 thread".
inline std::string units_text(std::string_view device, std::uint32_t units) {
    return counted(units, device == "cpu" ? "thread" : "SM");
}

/// With exactly one full stop, since a reason may end in a whole message.
inline std::string sentence(const std::string& text) {
    return text.ends_with('.') ? text : text + '.';
}

/// Each line is made printable, since a message may quote a file.
void say(std::string_view message);

/// Only on a terminal. Whatever is printed next erases it.
void show_progress(std::string_view stage, double done);

/// The library's callbacks. That of progress asks to stop after Ctrl-C.
void on_notice(void* user, const char* message);
std::int32_t on_progress(void* user, const char* stage, double done);
/// Until it is done, it hides the progress of the trials themselves.
void show_tuning_progress(std::string_view stage, double done);

void stop_if_interrupted();

/// Fails if stdout does not take it.
void print(std::string_view text);

using Row = std::vector<std::string>;

/// `alignments` has a '<' or a '>' for each column. Cells are made printable.
void print_table(std::vector<Row> rows, std::string_view alignments);

}  // namespace heddle::cli
