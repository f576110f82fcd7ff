//! A fixed set of generated programs.

use crate::passes;
use webcl_judges::case::Case;
use webcl_judges::generate::{Family, generate};

#[test]
fn draw_no_report_from_oclgrind() {
    let [checked, variants, _, reported] = passes("--oclgrind --seed 2 --count 64", &[]);
    assert!(checked >= 64 && variants > 0 && reported > 0);
}

#[test]
fn in_opencl_1_2_pass_oclgrind_and_the_audit() {
    let [checked, _, same, reported] =
        passes("--oclgrind --family native --seed 2 --count 24", &[]);
    assert!(checked >= 24 && same + reported > 0);
    assert!(
        crate::judge("--audit --family native --count 8 --form all", &[])
            .status
            .success()
    );
}

#[test]
fn depend_on_the_seed_alone_and_survive_printing() {
    for number in 0..10 {
        let case = generate(7, number, Family::of(number));
        assert_eq!(case, generate(7, number, Family::of(number)));
        assert_ne!(case.source, generate(8, number, Family::of(number)).source);
        assert_eq!(
            case.to_string().parse::<Case>().unwrap().to_string(),
            case.to_string()
        );
    }
}

#[test]
fn have_real_group_sizes_and_doubles() {
    let cases: Vec<Case> = (0..30)
        .map(|number| generate(5, number, Family::Ordinary))
        .collect();
    let launches = || cases.iter().flat_map(|case| &case.launches);
    assert!(launches().any(|launch| launch.local.iter().product::<usize>() == 256));
    assert!(cases.iter().any(|case| case.source.contains("double")));
}

/// A generator whose results were mostly unspecified would pass anything.
#[test]
fn specify_nearly_all_of_their_results() {
    let (mut specified, mut all) = (0, 0);
    for number in 0..40 {
        for launch in generate(3, number, Family::of(number)).launches {
            let results = &launch.args[0].contents().unwrap().after;
            specified += results.iter().flatten().count();
            all += results.len();
        }
    }
    assert!(specified * 10 > all * 8, "{specified} of {all} bytes");
}
