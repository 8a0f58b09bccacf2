// The part of <clespan/fft.hpp> that needs VkFFT, compiled under CLESPAN_FFT_IMPLEMENTATION.

#include <algorithm>
#include <clocale>
#include <cstdint>
#include <list>
#include <mutex>
#include <span>
#include <string>

#include <clespan/runtime/exit_guard.hpp>

namespace clespan::detail {
namespace {

/// VkFFT sizes its work-groups by the device's limits, and has no setting for them. Those of a CPU
/// are so high that a long transform overflows the driver's stack, so it is told a GPU's.
cl_int device_info_for_vkfft(cl_device_id device, cl_device_info key, std::size_t size, void* value,
                             std::size_t* written) {
  const cl_int status = clGetDeviceInfo(device, key, size, value, written);
  if (status != CL_SUCCESS || value == nullptr) return status;
  if (key == CL_DEVICE_LOCAL_MEM_SIZE) {
    cl_ulong& bytes = *static_cast<cl_ulong*>(value);
    bytes = (std::min)(bytes, cl_ulong{65536});
  } else if (key == CL_DEVICE_MAX_WORK_GROUP_SIZE || key == CL_DEVICE_MAX_WORK_ITEM_SIZES) {
    for (std::size_t& items : std::span(static_cast<std::size_t*>(value), size / sizeof(size))) {
      items = (std::min)(items, std::size_t{1024});
    }
  }
  return status;
}

}  // namespace
}  // namespace clespan::detail

#ifndef VKFFT_BACKEND
#define VKFFT_BACKEND 3
#elif VKFFT_BACKEND != 3
#error "clespan: this source file needs VkFFT's OpenCL backend, which is VKFFT_BACKEND 3"
#endif
#define clGetDeviceInfo clespan::detail::device_info_for_vkfft
#include <vkFFT.h>
#undef clGetDeviceInfo

namespace clespan::detail {
namespace {

/// VkFFT switches to the C locale while it writes kernels, and then reads the name of the old one
/// from memory that the switch has freed. That is harmless only if the old one was C too.
class c_locale {
 public:
  c_locale() : before_(std::setlocale(LC_ALL, nullptr)) {
    if (before_ != "C") std::setlocale(LC_ALL, "C");
  }
  c_locale(const c_locale&) = delete;
  c_locale& operator=(const c_locale&) = delete;
  ~c_locale() {
    if (before_ != "C") std::setlocale(LC_ALL, before_.c_str());
  }

 private:
  std::string before_;
};

/// Both directions of one shape on one device. VkFFT keeps pointers to the members.
class fft_plan {
 public:
  fft_plan(const operation& op, pixel_type real, const dims& extents)
      : owner_(&op.device()),
        real_(real),
        extents_(extents),
        device_(owner_->id),
        context_(owner_->context()()),
        bytes_(dense_bytes(spectrum_extents(extents), facts(real).bytes)) {
    VkFFTConfiguration settings{};
    // VkFFT takes no axis of length 1. A row of one real number is stored as one complex number.
    for (auto extent = extents.rbegin(); extent != extents.rend(); ++extent) {
      if (*extent > 1) settings.size[settings.FFTdim++] = *extent;
    }
    settings.performR2C = extents.back() > 1;
    settings.doublePrecision = real == pixel_type::float64;
    settings.normalize = 1;
    settings.device = &device_;
    settings.context = &context_;
    settings.bufferSize = &bytes_;
    const c_locale plain_numbers;
    require_success(op, initializeVkFFT(&application_, settings));
  }
  fft_plan(const fft_plan&) = delete;
  fft_plan& operator=(const fft_plan&) = delete;
  ~fft_plan() { deleteVkFFT(&application_); }

  [[nodiscard]] bool serves(const operation& op, pixel_type real, const dims& extents) const {
    return owner_ == &op.device() && real_ == real && extents_ == extents;
  }

  void run(const operation& op, const array_ref& values, fft_direction direction) {
    if (owner_->info.type == device_type::cpu) exit_guard::watch(queue_of(op.line()));
    buffer_ = values.memory->acquire(op.line(), use::write);
    if (application_.configuration.allocateTempBuffer != 0) {
      scratch_uses_.order(queue_of(op.line()), true);
    }
    queue_ = queue_of(op.line())->handle();
    VkFFTLaunchParams launch{};
    launch.commandQueue = &queue_;
    launch.buffer = &buffer_;
    const int sign = direction == fft_direction::forward ? -1 : 1;
    require_success(op, VkFFTAppend(&application_, sign, &launch));
  }

 private:
  void require_success(const operation& op, VkFFTResult result) const {
    if (result == VKFFT_SUCCESS) return;
    const std::string message =
        text({op.name(), ": VkFFT cannot transform shape ", extents_, " on ", owner_->info.name,
              " (error ", static_cast<int>(result), ")"});
    if (result == VKFFT_ERROR_FAILED_TO_ALLOCATE) throw out_of_memory(message);
    if (result >= VKFFT_ERROR_UNSUPPORTED_RADIX && result < VKFFT_ERROR_FAILED_TO_ALLOCATE) {
      throw unsupported_error(message);
    }
    throw device_error(message);
  }

  device_state* owner_;
  pixel_type real_;
  dims extents_;
  cl_device_id device_;
  cl_context context_;
  std::uint64_t bytes_;
  cl_command_queue queue_ = nullptr;
  cl_mem buffer_ = nullptr;
  queue_uses scratch_uses_;  // of the plan's own buffer, which all streams share
  VkFFTApplication application_{};
};

struct fft_plans {
  std::mutex mutex;
  std::list<fft_plan> latest_first;
};

}  // namespace

void transform_in_place(const operation& op, const array_ref& values, const dims& extents,
                        fft_direction direction) {
  if (dense_bytes(extents, 1) <= 1) return;
  if (values.type == pixel_type::float64 && !op.device().info.supports_double) {
    fail<unsupported_error>(
        {op.name(), ": ", op.device().info.name, " has no double precision (cl_khr_fp64)"});
  }
  constexpr std::size_t most_plans = 16;
  static fft_plans& cache = *new fft_plans;  // never destroyed: the driver may be gone by then
  const std::lock_guard lock(cache.mutex);
  std::list<fft_plan>& plans = cache.latest_first;
  const auto known = std::find_if(plans.begin(), plans.end(), [&](const fft_plan& plan) {
    return plan.serves(op, values.type, extents);
  });
  if (known != plans.end()) {
    plans.splice(plans.begin(), plans, known);
  } else {
    plans.emplace_front(op, values.type, extents);
    if (plans.size() > most_plans) plans.pop_back();
  }
  plans.front().run(op, values, direction);
}

}  // namespace clespan::detail
