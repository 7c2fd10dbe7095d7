#include <heddle/heddle.h>

#include "core/notice.hpp"

void heddle_set_notice_callback(heddle_notice_callback callback, void* user) {
    heddle::core::set_notice_callback(callback, user);
}
