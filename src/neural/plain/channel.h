// One end of the socket between termwise and termwise-torch.
#pragma once

#include <sys/socket.h>

#include <cerrno>
#include <cstdint>
#include <ranges>
#include <stdexcept>

namespace termwise::neural {

// A part of a message is a plain value, or an array of them.
class Channel {
 public:
  struct Closed : std::runtime_error {
    Closed() : std::runtime_error("the other program has ended") {}
  };

  // Does not own it.
  explicit Channel(int descriptor) : descriptor_(descriptor) {}

  template <class... Parts>
  void send(const Parts&... parts) const {
    (send_part(parts), ...);
  }
  template <class... Parts>
  void receive(Parts&... parts) const {
    (receive_part(parts), ...);
  }

 private:
  template <class T>
  void send_part(const T& part) const {
    const auto send_some = [](int to, const char* bytes, size_t size, int) {
      return ::send(to, bytes, size, MSG_NOSIGNAL);
    };
    if constexpr (std::ranges::contiguous_range<T>) {
      send_part(uint64_t{part.size()});
      move_all(send_some, reinterpret_cast<const char*>(part.data()), part.size() * sizeof(part[0]));
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      move_all(send_some, reinterpret_cast<const char*>(&part), sizeof(part));
    }
  }

  template <class T>
  void receive_part(T& part) const {
    if constexpr (std::ranges::contiguous_range<T>) {
      uint64_t size = 0;
      receive_part(size);
      part.resize(size);
      move_all(::recv, reinterpret_cast<char*>(part.data()), size * sizeof(part[0]));
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      move_all(::recv, reinterpret_cast<char*>(&part), sizeof(part));
    }
  }

  template <class Move, class Byte>
  void move_all(const Move& move_some, Byte* bytes, size_t size) const {
    for (size_t done = 0; done < size;) {
      const ssize_t moved = move_some(descriptor_, bytes + done, size - done, 0);
      if (moved < 0 && errno == EINTR) continue;
      if (moved <= 0) throw Closed();
      done += moved;
    }
  }

  int descriptor_;
};

}  // namespace termwise::neural
