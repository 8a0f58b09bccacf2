#include <clespan/ops/filter/background.hpp>
#include <clespan/ops/filter/ridges.hpp>

#include "harness.hpp"

namespace {

void run_cases(const parity::cases& save) {
  const parity::images& in = save.in;
  save("gaussian_blur", cle::gaussian_blur(in.volume, {0.5, 1.25, 2}));
  save("gaussian_blur:reflect", cle::gaussian_blur(in.volume, 3, {cle::border::reflect}));
  save("gaussian_blur:mirror", cle::gaussian_blur(in.volume, 3, {cle::border::mirror}));
  save("gaussian_blur:wrap", cle::gaussian_blur(in.volume, 3, {cle::border::wrap}));
  save("gaussian_blur:constant", cle::gaussian_blur(in.volume, 3, {cle::border::constant, 7}));
  save("difference_of_gaussian", cle::difference_of_gaussian(in.plane, 1, {2, 3}));
  save("subtract_gaussian_background", cle::subtract_gaussian_background(in.volume));
  save("divide_by_gaussian_background", cle::divide_by_gaussian_background(in.volume));
  save("gaussian_derivative", cle::gaussian_derivative(in.volume, {1, 1.3, 2}, {0, 2, 1}));
  save("gaussian_derivative:zero_weights", cle::gaussian_derivative(in.plane, {0, 2}, 2));
  save(
      "gaussian_derivative:per_pixel",
      cle::gaussian_derivative(in.plane, 1.4, {1, 2}, {.scale = cle::derivative_scale::per_pixel}));
  save("hessian_gaussian_eigenvalues", cle::hessian_gaussian_eigenvalues(in.volume, 1.5)[1]);
  save("hessian_gaussian_eigenvalues:plane", cle::hessian_gaussian_eigenvalues(in.plane, 2)[0]);
  save("tubeness", cle::tubeness(in.volume, 1.5));
  save("sato_filter", cle::sato_filter(in.plane, 1, 2.5, 0.5));
}

const parity::family known("gaussian", run_cases);

}  // namespace
