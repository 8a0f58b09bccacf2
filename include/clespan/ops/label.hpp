#pragma once

/// \file
/// Operations that make label images, and that edit them.

#include <clespan/ops/label/components.hpp>
#include <clespan/ops/label/gauss_otsu.hpp>
