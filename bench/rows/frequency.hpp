#pragma once

#include <cmath>
#include <cstddef>

#ifdef BENCH_WITH_FFT
#include <clespan/fft.hpp>
#endif

#include "parameters.hpp"

namespace bench {

inline void add_deconvolution([[maybe_unused]] const further_inputs& more) {
#ifdef BENCH_WITH_FFT
  cle::host_array<float, 3> spread(cle::shape{31, 15, 15});
  for (std::size_t i = 0; i < spread.size(); ++i) {
    const auto square = [](std::size_t at, float centre) {
      return std::pow(static_cast<float>(at) - centre, 2.0F);
    };
    spread[i] =
        std::exp((-square(i / 225, 15) / 50) - ((square(i / 15 % 15, 7) + square(i % 15, 7)) / 8));
  }
  row("deconvolve", [&more, psf = cle::push(spread).view()] {
    return cle::deconvolve_fft(more.slab_floats, psf, {.iterations = 10});
  });
#endif
}

}  // namespace bench
