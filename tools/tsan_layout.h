#pragma once

// Under ThreadSanitizer protobuf adds a field to each message, which the packaged library does not have.
#include <absl/base/config.h>
#undef ABSL_HAVE_THREAD_SANITIZER
