#pragma once

#include <string>
#include <vector>

namespace heddle::cli {

/// Does what `words`, which leave out the program's name, ask for, and gives the exit status.
int obey(std::vector<std::string> words);

}  // namespace heddle::cli
