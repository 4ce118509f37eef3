// The ranks of an MPI job. MPI is in a plug-in, so that nothing else needs it, and a cluster's own can be
// used. Only plain types cross to the plug-in, which may come from another compiler.
#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <stdexcept>
#include <string>

#include "launch.h"

namespace termwise::mpi {

// For one thread at a time. A fault in MPI ends the whole job. No count may exceed INT_MAX.
class World {
 public:
  virtual int size() const = 0;

  // All ranks must call these, in the same order.
  virtual void broadcast(void* bytes, size_t count, int root) = 0;
  virtual void sum(float* values, size_t count) = 0;
  // Only `root` gets this sum. The values belong to MPI until wait() returns.
  virtual void start_sum(float* values, size_t count, int root) = 0;
  virtual void start_broadcast(float* values, size_t count, int root) = 0;
  // MPI works on what was started only while it is being called.
  virtual void poll() = 0;
  virtual void wait() = 0;

  virtual void send(const void* bytes, size_t count, int to) = 0;
  // Sleeps until there is a message, and gives its size.
  virtual size_t await(int from) = 0;
  virtual void receive(void* bytes, size_t count, int from) = 0;

  // A rank that ends without this ends the others too.
  virtual void leave() = 0;

 protected:
  ~World() = default;
};

// Waits for all the ranks. A process can do this once.
inline World& join(const Launch& launch, const std::string& plug_in) {
  // MPI's own plug-ins look for its symbols among the global ones.
  void* library = ::dlopen(plug_in.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* start = library == nullptr ? nullptr : ::dlsym(library, "termwise_join_1");
  if (start == nullptr)
    throw std::runtime_error(std::string("several ranks need MPI, which cannot be loaded: ") + ::dlerror() +
                             "; build src/mpi on your MPI, and name the result in TERMWISE_MPI");
  World& world = *reinterpret_cast<World* (*)()>(start)();
  if (world.size() != launch.size)
    throw std::runtime_error(
        plug_in + " was built for another MPI than the one that started this job; use " +
        "its own mpirun, or build src/mpi on your MPI and name the result in TERMWISE_MPI");
  return world;
}

inline void send(World& world, const std::string& message, int to) {
  if (message.size() > size_t{1} << 30) throw std::runtime_error("a rank cannot be sent over 1 GiB at once");
  world.send(message.data(), message.size(), to);
}

inline std::string receive(World& world, int from) {
  std::string message(world.await(from), '\0');
  world.receive(message.data(), message.size(), from);
  return message;
}

}  // namespace termwise::mpi
