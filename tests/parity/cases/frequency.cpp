#include <clespan/fft.hpp>

#include "harness.hpp"

namespace {

// Small parts of the plane, since each shape takes VkFFT seconds to build on a CPU.
void run_cases(const parity::cases& save) {
  const auto part = save.in.plane.region({0, 0}, {9, 15});
  const auto weights = cle::push(std::vector<float>{0.1F, 0.4F, 0.05F, 0.2F, 0.15F, 0.1F});
  const auto psf = weights.reshape(cle::shape{2, 3});
  const auto normalization = save.in.other_plane.region({0, 0}, {9, 15});
  save("fft", cle::fft(part));
  save("ifft", cle::ifft(cle::fft(part), part.shape()));
  save("convolve_fft", cle::convolve_fft(part, psf));
  save("convolve_fft:correlate", cle::convolve_fft(part, psf, {.correlate = true}));
  save("convolve_fft:even", cle::convolve_fft(save.in.plane.region({0, 0}, {5, 12}), psf));
  save("deconvolve_fft", cle::deconvolve_fft(part, psf, {.iterations = 5}));
  save("deconvolve_fft:normalization",
       cle::deconvolve_fft(part, psf, {.iterations = 2, .normalization = normalization}));
  save("deconvolve_fft:regularization",
       cle::deconvolve_fft(part, psf,
                           {.iterations = 1, .regularization = 0.02, .first_estimate = part}));
}

const parity::family known("frequency", run_cases);

}  // namespace
