//! The benchmark's kernels. Each has a file in `kernels/`, and a function of
//! the same name that makes its data.

mod algebra;
mod grids;
mod irregular;
mod primitives;
mod simulation;
mod streams;
mod tables;

use serde::{Deserialize, Serialize};

use crate::workload::{Scale, Workload};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// The kernel has a barrier, wherever its addresses come from.
    Barriers,
    /// Addresses follow from work-item ids, scalar arguments and loop counters.
    Regular,
    /// Some addresses are loaded from memory.
    DataDependent,
}

impl Class {
    pub const ALL: [Self; 3] = [Self::Barriers, Self::Regular, Self::DataDependent];

    pub fn label(self) -> &'static str {
        match self {
            Self::Barriers => "barriers",
            Self::Regular => "regular",
            Self::DataDependent => "data-dependent",
        }
    }
}

pub struct Case {
    /// The name of the kernel and of its file.
    pub name: &'static str,
    pub class: Class,
    pub source: &'static str,
    pub workload: fn(Scale) -> Workload,
}

macro_rules! case {
    ($class:ident, $module:ident::$name:ident) => {
        Case {
            name: stringify!($name),
            class: Class::$class,
            source: include_str!(concat!("../../kernels/", stringify!($name), ".cl")),
            workload: $module::$name,
        }
    };
}

pub const VECTOR_ADD: Case = case!(Regular, streams::vector_add);
pub const MATMUL_TILED: Case = case!(Barriers, algebra::matmul_tiled);
pub const SAXPY: Case = case!(Regular, streams::saxpy);

pub const ALL: &[Case] = &[
    MATMUL_TILED,
    case!(Barriers, algebra::matmul_blocked),
    case!(Barriers, algebra::transpose),
    case!(Barriers, grids::hotspot),
    case!(Barriers, tables::pathfinder),
    case!(Barriers, tables::wavefront),
    case!(Barriers, primitives::reduction),
    case!(Barriers, primitives::scan),
    case!(Barriers, primitives::bitonic_local),
    case!(Barriers, simulation::nbody_tiled),
    case!(Barriers, irregular::histogram),
    case!(Barriers, irregular::sparse_rows),
    case!(Barriers, irregular::btree_search),
    VECTOR_ADD,
    SAXPY,
    case!(Regular, streams::grid_stride),
    case!(Regular, streams::crossfade),
    case!(Regular, algebra::matmul_naive),
    case!(Regular, algebra::pointer_walk),
    case!(Regular, algebra::row_dot),
    case!(Regular, grids::stencil_2d),
    case!(Regular, grids::stencil_3d),
    case!(Regular, grids::convolution),
    case!(Regular, grids::sobel),
    case!(Regular, grids::image_sharpen),
    case!(Regular, grids::max_pool),
    case!(Regular, primitives::bitonic_step),
    case!(Regular, primitives::fft_step),
    case!(Regular, simulation::nbody),
    case!(Regular, simulation::particles),
    case!(Regular, simulation::generator),
    case!(DataDependent, irregular::sparse_product),
    case!(DataDependent, irregular::bfs_step),
    case!(DataDependent, irregular::radix_scatter),
    case!(DataDependent, irregular::table_lookup),
    case!(DataDependent, irregular::tree_walk),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_is_in_the_class_of_barriers_just_if_it_has_one() {
        for case in ALL {
            let has_barrier = case.source.contains("barrier(");
            assert_eq!(case.class == Class::Barriers, has_barrier, "{}", case.name);
        }
    }
}
