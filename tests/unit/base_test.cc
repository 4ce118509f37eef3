#include <atomic>
#include <thread>

#include "base/parallel.h"
#include "support.h"

namespace termwise {
namespace {

using testing::HasSubstr;
constexpr ArrayFormat kFormat{"test", 2};

TEST(OutputFile, KeepsTheOldFileUntilItIsCommitted) {
  const ScratchFolder folder;
  const Path path = folder.path() / "out";
  write_file(path, "old");
  {
    OutputFile file(path);
    file.write("new");
    file.flush();
  }
  EXPECT_EQ(MappedFile(path).bytes(), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(OutputFile, WritesThroughALinkAndKeepsPermissions) {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  write_file(folder.path() / "real", "old");
  fs::permissions(folder.path() / "real", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real", folder.path() / "link");
  write_file(folder.path() / "link", "new");
  EXPECT_EQ(MappedFile(folder.path() / "real").bytes(), "new");
  EXPECT_EQ(fs::status(folder.path() / "real").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(ArrayFile, ReadsBackAndRefusesEveryTruncation) {
  const ScratchFolder folder;
  const Path path = folder.path() / "arrays";
  ArrayWriter writer(path, kFormat);
  writer.add(std::vector<uint16_t>{1, 2, 3});
  writer.add(std::vector<double>{});
  writer.commit();
  {
    ArrayReader reader(path, kFormat);
    EXPECT_THAT(reader.next<uint16_t>(), testing::ElementsAre(1, 2, 3));
    EXPECT_TRUE(reader.next<double>().empty());
  }
  EXPECT_THAT(error_of([&] { ArrayReader(path, {"test", 1}); }), HasSubstr("newer"));
  EXPECT_THAT(error_of([&] { ArrayReader(path, {"other", 2}); }), HasSubstr("not a Termwise other file"));
  for (size_t size = std::filesystem::file_size(path); size-- > 0;) {
    std::filesystem::resize_file(path, size);
    EXPECT_NE(error_of([&] { ArrayReader(path, kFormat); }), "") << size;
  }
}

TEST(Parallel, AFailureElsewhereNeverCutsALoopShort) {
  std::atomic<bool> started = false;
  std::atomic<int> done = 0;
  const auto failing = [&] {
    for (int i = 0; i < 100 && !started; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    throw Error("stop");
  };
  const auto counting = [&] {
    started = true;
    parallel_for(100, [&](size_t) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      ++done;
    });
  };
  EXPECT_EQ(error_of([&] { parallel_invoke({failing, counting}); }), "stop");
  EXPECT_EQ(done, started ? 100 : 0);
}

TEST(Turns, LetNoMoreWorkAtOnceThanTheLimit) {
  const Turns turns;
  std::atomic<int> working = 0;
  int done = 0;
  const auto call = [&] {
    for (int i = 0; i < 200; ++i) {
      turns.take([&] {
        EXPECT_EQ(++working, 1);
        std::this_thread::yield();
        ++done;
        --working;
      });
    }
    EXPECT_THROW(turns.take([] { throw Stopped(); }), Stopped);
  };
  std::vector<std::jthread> callers;
  for (int i = 0; i < 8; ++i) callers.emplace_back([&] { with_threads(1, call); });
  callers.clear();
  EXPECT_EQ(done, 1600);
}

}  // namespace
}  // namespace termwise
