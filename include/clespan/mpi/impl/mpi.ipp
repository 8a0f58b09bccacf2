#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <clespan/mpi.hpp>

namespace clespan {

namespace detail {

/// What the exception that is being handled says, with the rank that it came from.
inline std::string failure_on(std::size_t rank) {
  try {
    throw;
  } catch (const rank_error& passed_on) {
    return passed_on.what();
  } catch (const std::exception& failure) {
    return text({"rank ", rank, ": ", failure.what()});
  } catch (...) {
    return text({"rank ", rank, ": an exception of unknown type"});
  }
}

/// Whether MPI's thread level lets this thread call it.
inline bool may_call_mpi() {
  int level = 0;
  int is_main = 0;
  MPI_Query_thread(&level);
  MPI_Is_thread_main(&is_main);
  return is_main != 0 || level >= MPI_THREAD_SERIALIZED;
}

inline void require_mpi_thread() {
  if (may_call_mpi()) return;
  fail<argument_error>(
      {"MPI was started with MPI_THREAD_FUNNELED, so only the thread that started it may use a "
       "process_group; other threads need MPI_THREAD_SERIALIZED"});
}

/// A team on a communicator of its own, where a failure of MPI itself ends the job.
class mpi_team final : public team {
 public:
  explicit mpi_team(MPI_Comm communicator);

  mpi_team(const mpi_team&) = delete;
  mpi_team(mpi_team&&) = delete;
  mpi_team& operator=(const mpi_team&) = delete;
  mpi_team& operator=(mpi_team&&) = delete;
  ~mpi_team() override;

  /// A rank that fails sends each other one an empty message, which check() looks for.
  void together(function_ref<void()> work) const override;

  void check() const override;

  [[nodiscard]] std::vector<std::string> gather(std::string_view own, bool to_all) const override;

 private:
  struct alarmed : std::exception {};

  // MPI counts in int, so bytes travel in blocks.
  static constexpr std::size_t block_bytes = 256;

  template <class Question>
  static std::size_t ask(Question question, MPI_Comm communicator) {
    int answer = 0;
    question(communicator, &answer);
    return static_cast<std::size_t>(answer);
  }

  MPI_Comm own_ = MPI_COMM_NULL;
  MPI_Datatype block_ = MPI_DATATYPE_NULL;
};

inline mpi_team::mpi_team(MPI_Comm communicator) {
  MPI_Comm_dup(communicator, &own_);
  MPI_Comm_set_errhandler(own_, MPI_ERRORS_ARE_FATAL);
  rank = ask(MPI_Comm_rank, own_);
  size = ask(MPI_Comm_size, own_);
  MPI_Comm neighbors = MPI_COMM_NULL;
  MPI_Comm_split_type(own_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbors);
  rank_on_machine = ask(MPI_Comm_rank, neighbors);
  ranks_on_machine = ask(MPI_Comm_size, neighbors);
  std::uint64_t lowest = rank;
  MPI_Bcast(&lowest, 1, MPI_UINT64_T, 0, neighbors);
  machine = lowest;
  MPI_Comm_free(&neighbors);
  MPI_Type_contiguous(static_cast<int>(block_bytes), MPI_BYTE, &block_);
  MPI_Type_commit(&block_);
}

inline mpi_team::~mpi_team() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (finalized != 0 || !may_call_mpi()) return;  // MPI_Finalize frees them then
  MPI_Type_free(&block_);
  MPI_Comm_free(&own_);
}

inline void mpi_team::together(function_ref<void()> work) const {
  require_mpi_thread();
  std::exception_ptr failure;
  std::string message;
  std::vector<MPI_Request> alarms(size, MPI_REQUEST_NULL);
  try {
    work();
  } catch (const alarmed&) {
    message.clear();  // the cause is another rank's to tell
  } catch (...) {
    failure = std::current_exception();
    message = failure_on(rank);
    for (std::size_t other = 0; other < size; ++other) {
      if (other == rank) continue;
      MPI_Isend(nullptr, 0, MPI_BYTE, static_cast<int>(other), 0, own_, &alarms[other]);
    }
  }
  const std::vector<std::string> messages = gather(message, true);
  for (std::size_t other = size; other-- > 0;) {
    if (other == rank || messages[other].empty()) continue;
    MPI_Recv(nullptr, 0, MPI_BYTE, static_cast<int>(other), 0, own_, MPI_STATUS_IGNORE);
    message = messages[other];
  }
  MPI_Waitall(static_cast<int>(size), alarms.data(), MPI_STATUSES_IGNORE);
  if (failure) std::rethrow_exception(failure);
  if (!message.empty()) throw rank_error(message);
}

inline void mpi_team::check() const {
  int found = 0;
  MPI_Iprobe(MPI_ANY_SOURCE, 0, own_, &found, MPI_STATUS_IGNORE);
  if (found != 0) throw alarmed();
}

inline std::vector<std::string> mpi_team::gather(std::string_view own, bool to_all) const {
  require_mpi_thread();
  const std::uint64_t own_length = own.size();
  std::vector<std::uint64_t> lengths(size);
  MPI_Allgather(&own_length, 1, MPI_UINT64_T, lengths.data(), 1, MPI_UINT64_T, own_);
  std::vector<int> counts;
  std::vector<int> starts;
  std::size_t blocks = 0;
  for (const std::uint64_t length : lengths) {
    starts.push_back(static_cast<int>(blocks));
    counts.push_back(static_cast<int>(divide_up(length, block_bytes)));
    blocks += divide_up(length, block_bytes);
  }
  if (blocks > INT_MAX) fail<out_of_memory>({"MPI cannot gather ", blocks * block_bytes, " bytes"});
  if (blocks == 0) return std::vector<std::string>(size);

  std::string padded(own);
  padded.resize(divide_up(own.size(), block_bytes) * block_bytes);
  const bool receives = to_all || rank == 0;
  std::string all(receives ? blocks * block_bytes : 0, '\0');
  if (to_all) {
    MPI_Allgatherv(padded.data(), counts[rank], block_, all.data(), counts.data(), starts.data(),
                   block_, own_);
  } else {
    MPI_Gatherv(padded.data(), counts[rank], block_, all.data(), counts.data(), starts.data(),
                block_, 0, own_);
  }
  std::vector<std::string> parts(size);
  for (std::size_t other = 0; receives && other < size; ++other) {
    parts[other].assign(all, static_cast<std::size_t>(starts[other]) * block_bytes, lengths[other]);
  }
  return parts;
}

/// Whether all ranks come here, and if so the lowest `offer`. An impatient rank soon gives up.
inline bool meet(MPI_Comm communicator, int& offer, bool patient) {
  using clock = std::chrono::steady_clock;
  const clock::time_point limit = clock::now() + std::chrono::seconds(3);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &offer, 1, MPI_INT, MPI_MIN, communicator, &request);
  for (int met = 0; patient || clock::now() < limit;) {
    MPI_Test(&request, &met, MPI_STATUS_IGNORE);
    if (met != 0) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

}  // namespace detail

inline process_group mpi::group_of(MPI_Comm communicator) {
  int started = 0;
  int finalized = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finalized);
  if (started == 0 || finalized != 0 || communicator == MPI_COMM_NULL) {
    detail::fail<argument_error>(
        {"mpi::group_of: MPI is not running, or the communicator is null"});
  }
  int level = 0;
  MPI_Query_thread(&level);
  if (level < MPI_THREAD_FUNNELED) {
    detail::fail<argument_error>(
        {"mpi::group_of: MPI runs with MPI_THREAD_SINGLE, but tiles use threads; start it with "
         "MPI_Init_thread and MPI_THREAD_FUNNELED or more"});
  }
  detail::require_mpi_thread();
  return detail::access::make<process_group>(std::make_shared<detail::mpi_team>(communicator));
}

inline int mpi::run(int& argc, char**& argv, const std::function<int(const process_group&)>& body) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm ending = MPI_COMM_NULL;  // apart from whatever the other ranks are waiting in
  MPI_Comm_dup(MPI_COMM_WORLD, &ending);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  process_group world;  // freeing its communicator may wait for the others, so it outlives `body`
  int status = 1;
  std::string message;
  try {
    world = group_of(MPI_COMM_WORLD);
    status = body(world);
  } catch (...) {
    const std::string_view program = argc > 0 ? argv[0] : "clespan";
    message = detail::text({program.substr(program.find_last_of("/\\") + 1), ": ",
                            detail::failure_on(static_cast<std::size_t>(rank)), "\n"});
  }
  int first_failed = message.empty() ? INT_MAX : rank;
  const bool all_came = detail::meet(ending, first_failed, status == 0);
  if (!all_came && message.empty())
    message = detail::text({"rank ", rank, " returned ", status, "\n"});
  if (!all_came || first_failed == rank) static_cast<void>(std::fputs(message.c_str(), stderr));
  if (!all_came) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Comm_free(&ending);
  MPI_Finalize();
  return first_failed == INT_MAX ? status : 1;
}

}  // namespace clespan
