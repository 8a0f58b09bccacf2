#pragma once

#include <clespan/io/flat/impl/mha.hpp>
#include <clespan/io/flat/impl/mrc.hpp>
#include <clespan/io/flat/impl/nifti.hpp>
#include <clespan/io/flat/impl/nrrd.hpp>
