#include "server/ops/services/shutdown_watchdog.hpp"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace helipad::ops {

ShutdownWatchdog::ShutdownWatchdog(Duration timeout, std::function<std::uint64_t()> progress,
                                   std::function<void()> give_up)
    : thread_([timeout, progress = std::move(progress), give_up = std::move(give_up)](const std::stop_token& stop) {
          // Polls are counted instead of seconds, so that a pause of the whole process costs only one.
          constexpr int max_polls = 20;
          std::mutex mutex;
          std::condition_variable_any never;
          std::unique_lock lock(mutex);
          std::uint64_t last = progress();
          for (int polls = 0; polls < max_polls; ++polls) {
              if (never.wait_for(lock, stop, timeout / max_polls, [&] { return stop.stop_requested(); })) return;
              if (const std::uint64_t now = progress(); std::exchange(last, now) != now) polls = -1;
          }
          give_up();
      }) {}

}  // namespace helipad::ops
