//! The built-in table against the prototypes in clang's `opencl-c.h`.

use std::collections::BTreeSet;
use std::fmt::Write;

use webcl_validator::{Extension, Limits, Options, Profile, Source, builtins, validate};

use crate::compare::{Case, extensions};
use crate::probes::{Probes, numbers};
use crate::{differences, oracle};
use webcl_validate::libclang::Clang;

/// Names and prototypes, with every extension on.
fn clangs(profile: Profile) -> Vec<(String, String)> {
    let case = Case {
        profile,
        extensions: extensions(profile),
        ..Case::default()
    };
    let arguments = case.clang_arguments();
    let mut arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    arguments.push("-cl-no-stdinc");
    let clang = Clang::load().unwrap();
    let unit = clang.parse("#include <opencl-c.h>", &arguments).unwrap();
    assert_eq!(unit.errors(), [""; 0]);
    oracle::prototypes(&unit)
}

/// WebCL has only plain 2D images.
fn has_other_image(prototype: &str) -> bool {
    let kinds = ["image1d_", "image2d_array_t", "image3d_t"];
    kinds.iter().any(|kind| prototype.contains(kind))
}

#[test]
fn the_table_has_clangs_overloads_and_no_others() {
    Profile::ALL.iter().copied().for_each(compare_overloads);
}

fn compare_overloads(profile: Profile) {
    let list = builtins::declarations(profile);
    let ours: BTreeSet<String> = list.iter().cloned().collect();
    assert_eq!(ours.len(), list.len(), "an overload is in the table twice");
    let theirs: BTreeSet<String> = clangs(profile)
        .into_iter()
        .filter(|(name, text)| {
            !name.starts_with("convert_") && (profile != Profile::WebCl || !has_other_image(text))
        })
        .map(|(_, text)| text)
        .collect();

    let unlisted: Vec<String> = ours
        .symmetric_difference(&theirs)
        .filter(|text| !differences::is_one_sided(text))
        .map(|text| {
            format!(
                "only {}: {text}",
                if ours.contains(text) {
                    "ours"
                } else {
                    "clang's"
                }
            )
        })
        .collect();
    assert!(unlisted.is_empty(), "{}", unlisted.join("\n"));
    let shared = ours.intersection(&theirs).count();
    println!("{shared} of our {} overloads are clang's", ours.len());
    assert!(shared > 0);
}

/// Conversions are parsed, not listed, so each name that could be one is tried.
#[test]
fn the_conversions_are_clangs_and_no_others() {
    let theirs: BTreeSet<String> = clangs(Profile::WebCl)
        .into_iter()
        .map(|(_, text)| text)
        .collect();
    let mut calls = Vec::new();
    let mut unknown = BTreeSet::new();
    for target in numbers() {
        let width = target.trim_start_matches(char::is_alphabetic);
        let sources = numbers().filter(|ty| ty.trim_start_matches(char::is_alphabetic) == width);
        for source in sources {
            for saturation in ["", "_sat"] {
                for rounding in ["", "_rte", "_rtz", "_rtp", "_rtn"] {
                    let name = format!("convert_{target}{saturation}{rounding}");
                    let is_clangs = theirs.contains(&format!("{target} {name}({source})"));
                    // An unknown name is reported once, so it is tried once.
                    if is_clangs || unknown.insert(name.clone()) {
                        calls.push((format!("{name}(a_{source});"), is_clangs));
                    }
                }
            }
        }
    }
    let declared = theirs.iter().filter(|text| text.contains(" convert_"));
    assert_eq!(calls.iter().filter(|call| call.1).count(), declared.count());

    let mut text = Probes::prelude();
    let first_line = text.lines().count() as u32 + 1;
    for (call, _) in &calls {
        writeln!(text, "{call}").unwrap();
    }
    let options = Options::new()
        .enable(Extension::Fp16)
        .enable(Extension::Fp64)
        .limits(Limits::new().diagnostics(usize::MAX));
    let validation = validate(&Source::new("conversions.cl", text + "}"), &options);
    let errors = validation.diagnostics().iter().filter(|d| d.is_error());
    let refused: BTreeSet<u32> = errors.map(|error| error.location().line()).collect();
    for ((call, is_clangs), line) in calls.iter().zip(first_line..) {
        assert_eq!(!refused.contains(&line), *is_clangs, "{call}");
    }
}
