#pragma once

/// \file
/// Operations on arrays of two axes as matrices.

#include <clespan/ops/matrix/multiply.hpp>
#include <clespan/ops/matrix/symmetric.hpp>
