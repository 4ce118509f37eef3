// A whole training run: its schedule, its checks on the dev set, and its checkpoints. The first rank decides
// all, and only it writes.
#pragma once

#include "../plain/channel.h"
#include "../plain/protocol.h"
#include "device.h"
#include "storage.h"

namespace termwise::libtorch {

// Goes on from the folder's checkpoint if there is one. `seconds` is for the whole run, or 0 for no limit.
neural::Trained train(const Path& folder, const neural::Job& job, double seconds, const Device& device,
                      Ranks& ranks, const neural::Channel& channel);

}  // namespace termwise::libtorch
