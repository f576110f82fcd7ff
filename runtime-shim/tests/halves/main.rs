//! `KHR_fp16` on the default device, emulated or not, against a reference that shares no code with it.
//! docs/halves.md says how to run this on other drivers.

mod conversions;
mod functions;
mod reference;
mod trial;

/// Runs each trial on scalars and on one kind of vector, and on the other kinds if asked.
macro_rules! trials {
    ($($module:ident::$name:ident),+) => {
        $(#[test]
        fn $name() {
            $module::$name().run(&[1, 4]);
        })+

        #[test]
        #[ignore = "takes minutes"]
        fn other_vectors() {
            $($module::$name().run(&[2, 3, 8, 16]);)+
        }
    };
}

trials!(
    functions::every_half_in_each_unary_operation,
    functions::pairs_in_each_binary_operation,
    functions::triples_in_each_ternary_operation,
    functions::halves_with_integers,
    conversions::every_half_to_each_type,
    conversions::integers_to_half,
    conversions::floats_to_half,
    conversions::doubles_to_half
);
