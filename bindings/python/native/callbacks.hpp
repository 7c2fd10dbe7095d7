// The functions that the library calls. Each one's `user` is a dict, which has the Python function under its name.
#pragma once

#include <heddle/heddle.h>

namespace heddle::python {

void set_callback(heddle_notice_callback& notice);
void set_callback(heddle_progress_callback& progress);
void set_callback(heddle_feed_callback& feed);
void set_callback(heddle_select_callback& select);
void set_callback(heddle_report_callback& report);
void set_callback(heddle_run_callback& run);
void set_callback(heddle_frame_callback& run);

/// Drops a reference to the dict.
void release_user(void* user);

}  // namespace heddle::python
