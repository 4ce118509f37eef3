// termwise-torch, which termwise starts. plain/protocol.h says how.
#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/from_blob.h>
#include <malloc.h>
#include <sys/prctl.h>

#include <csignal>
#include <iostream>

#include "decoder.h"
#include "run.h"

namespace termwise::libtorch {
namespace {

using neural::Channel;
using neural::Reply;

void send_error(const Channel& channel, const std::exception& error, const std::string& to_save_memory) {
  const std::string cause = error.what();
  const bool lacks_memory = cause == "std::bad_alloc" || cause.find("out of memory") != std::string::npos ||
                            cause.find("allocate memory") != std::string::npos;
  channel.send(Reply::kError,
               lacks_memory ? "out of memory; " + to_save_memory : cause.substr(0, cause.find('\n')));
}

void serve_training(const Channel& channel, const std::string& device_name, const std::string& plug_in) {
  // It must not outlive the program that holds the folder's lock.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  mpi::Launch launch;
  channel.receive(launch);
  const Device device(device_name, launch);
  mpi::World* world = launch.size > 1 ? &mpi::join(launch, plug_in) : nullptr;
  std::unique_ptr<Ranks> ranks =
      world == nullptr ? std::make_unique<Ranks>() : device.ranks(*world, launch.rank);
  channel.send(Reply::kReady, device.speed());
  neural::Job job;
  std::string folder;
  double seconds = 0;
  channel.receive(job, folder, seconds);
  // The first rank may take an hour to prepare the corpus.
  for (int rank = 1; launch.rank == 0 && rank < launch.size; ++rank) mpi::send(*world, folder, rank);
  if (launch.rank > 0 && mpi::receive(*world, 0) != folder)
    throw std::runtime_error("every rank must be given the same --out, on a file system that they share");
  ranks->follow(job);
  const neural::Trained trained = train(folder, job, seconds, device, *ranks, channel);
  ranks.reset();
  if (world != nullptr) world->leave();
  channel.send(Reply::kDone, trained);
}

void answer(const Channel& channel, Decoder& decoder) {
  neural::Call call;
  Decoder::Numbers numbers;
  Decoder::Numbers slots;
  channel.receive(call);
  if (call.kind == neural::Call::Kind::kEncode) {
    std::vector<uint32_t> words;
    channel.receive(words, numbers, slots);
    return decoder.encode(call, words, numbers, slots);
  }
  Decoder::Numbers asked;
  channel.receive(numbers, slots, asked);
  const auto [columns, floats] = decoder.step(call, numbers, slots, asked);
  channel.send(Reply::kReady, std::span(columns.data_ptr<int32_t>(), columns.numel()),
               std::span(floats.data_ptr<float>(), floats.numel()));
}

// Until the channel is closed.
void serve_translating(const Channel& channel, const std::string& device_name) {
  // A server that is told to stop first answers the requests that it has.
  std::signal(SIGTERM, SIG_IGN);
  const at::NoGradGuard no_gradients;
  const Device device(device_name, mpi::Launch::read());
  channel.send(Reply::kReady);
  neural::Architecture shape;
  bool exact = false;
  std::vector<float> floats;
  Decoder::Numbers columns;
  channel.receive(shape, exact, floats, columns);
  const Model model(shape, device.operations(shape, !exact), device.place());
  model.unpack(at::from_blob(floats.data(), {static_cast<int64_t>(floats.size())}));
  floats = std::vector<float>();
  const std::unique_ptr<Replayer> replayer = device.replayer(model.operations());
  Decoder decoder(model, *replayer, columns);
  channel.send(Reply::kReady);
  while (true) answer(channel, decoder);
}

// False if it failed, and has said why.
bool run(const Channel& channel, const std::vector<std::string>& words) {
  const bool trains = words[2] == "train";
  try {
    if (words[1] != neural::kProtocolVersion)
      throw std::runtime_error("termwise and termwise-torch are of different versions; build both again");
    at::set_num_threads(std::stoi(words.at(4)));
    at::parallel_for(0, at::get_num_threads(), 1,
                     [](int64_t, int64_t) { at::globalContext().setFlushDenormal(true); });
    trains ? serve_training(channel, words[3], words.at(5)) : serve_translating(channel, words[3]);
    return true;
  } catch (const std::exception& error) {
    send_error(channel, error, trains ? "use a smaller --batch-tokens or --preset" : "use another --device");
    return false;
  }
}

}  // namespace
}  // namespace termwise::libtorch

int main(int count, char** arguments) {
  if (count < 3) {
    std::cerr << "termwise-torch: only termwise runs this program\n";
    return 2;
  }
  // Ctrl-C is for the program that started this one.
  std::signal(SIGINT, SIG_IGN);
  // Each step wants the same memory again, and fresh pages cost more than the arithmetic on them.
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, -1);
  try {
    using termwise::neural::Channel;
    return termwise::libtorch::run(Channel(termwise::neural::kChannel), {arguments, arguments + count}) ? 0
                                                                                                        : 1;
  } catch (const std::exception&) {
    // Nobody is left to tell.
    return 1;
  }
}
