//! The benchmark's kernels. Each has a file in `kernels/`, a plainly guarded
//! twin in `baseline/`, and a function of the same name that makes its data.

mod algebra;
mod grids;
mod irregular;
mod primitives;
mod simulation;
mod streams;

use serde::{Deserialize, Serialize};

use crate::workload::{Scale, Workload};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// Addresses follow from work-item ids, scalar arguments and loop counters.
    Regular,
    /// Some addresses are loaded from memory.
    DataDependent,
}

impl Class {
    pub const ALL: [Self; 2] = [Self::Regular, Self::DataDependent];

    pub fn label(self) -> &'static str {
        match self {
            Self::Regular => "regular",
            Self::DataDependent => "data-dependent",
        }
    }
}

pub struct Case {
    /// The name of the kernel and of its files.
    pub name: &'static str,
    pub class: Class,
    pub source: &'static str,
    pub baseline: &'static str,
    pub workload: fn(Scale) -> Workload,
}

macro_rules! case {
    ($class:ident, $module:ident::$name:ident) => {
        Case {
            name: stringify!($name),
            class: Class::$class,
            source: include_str!(concat!("../../kernels/", stringify!($name), ".cl")),
            baseline: concat!(
                include_str!("../../baseline/guard.h"),
                include_str!(concat!("../../baseline/", stringify!($name), ".cl")),
            ),
            workload: $module::$name,
        }
    };
}

pub const VECTOR_ADD: Case = case!(Regular, streams::vector_add);
pub const SAXPY: Case = case!(Regular, streams::saxpy);

pub const ALL: &[Case] = &[
    VECTOR_ADD,
    SAXPY,
    case!(Regular, streams::grid_stride),
    case!(Regular, streams::crossfade),
    case!(Regular, algebra::matmul_naive),
    case!(Regular, algebra::matmul_tiled),
    case!(Regular, algebra::transpose),
    case!(Regular, algebra::pointer_walk),
    case!(Regular, grids::stencil_2d),
    case!(Regular, grids::stencil_3d),
    case!(Regular, grids::convolution),
    case!(Regular, grids::sobel),
    case!(Regular, grids::image_sharpen),
    case!(Regular, grids::max_pool),
    case!(Regular, primitives::reduction),
    case!(Regular, primitives::scan),
    case!(Regular, primitives::bitonic_step),
    case!(Regular, primitives::fft_step),
    case!(Regular, simulation::nbody),
    case!(Regular, simulation::particles),
    case!(Regular, simulation::generator),
    case!(DataDependent, irregular::sparse_product),
    case!(DataDependent, irregular::histogram),
    case!(DataDependent, irregular::bfs_step),
    case!(DataDependent, irregular::radix_scatter),
    case!(DataDependent, irregular::table_lookup),
    case!(DataDependent, irregular::tree_walk),
];
