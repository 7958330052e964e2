//! The names of Life's common and well-known objects.

/// Canonical apgcodes with their names.
const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs7_3lo", "long snake"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs9_31ego", "integral sign"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs9_4aar", "hat"),
    ("xs9_25ako", "very long boat"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs10_35ako", "very long ship"),
    ("xs10_32qr", "block on table"),
    ("xs10_69ar", "loop"),
    ("xs10_1784ko", "claw with tail"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs11_g8o652z11", "boat-ship-tie"),
    ("xs11_g0s453z11", "elevener"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs12_raar", "table on table"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs14_j1u066z11", "block on dock"),
    ("xs14_69bo8a6", "fourteener"),
    ("xs15_354cgc453", "moose antlers"),
    ("xs16_g88m996z1221", "bi-pond"),
    ("xs16_j1u0696z11", "beehive on dock"),
    ("xs16_69egmiczx1", "scorpion"),
    ("xs17_2ege1ege2", "twin hat"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xs8_rr", "bi-block"),
    ("xs24_y1696z2552wgw2552zy1343", "honey farm"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp2_31ago", "bipole"),
    ("xp2_0g0k053z32", "quadpole"),
    ("xp2_g8gid1e8z1226", "great on-off"),
    ("xp2_rhewehr", "spark coil"),
    ("xp2_s01110szw222", "traffic light"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp3_695qc8zx33", "jam"),
    ("xp4_37bkic", "mold"),
    ("xp5_idiidiz01w1", "octagon 2"),
    ("xp6_ccb7w66z066", "unix"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp8_g3jgz1ut", "blocker"),
    ("xp8_4b23021eaz57840c4d2", "Kok's galaxy"),
    ("xp14_j9d0d9j", "tumbler"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xq7_3nw17862z6952", "loafer"),
    ("xq7_7dfxg88gxfd7zw123u2222u321", "weekender"),
    ("xq10_o5995ozes88sezw33", "copperhead"),
];

pub(super) fn name(apgcode: &str) -> Option<&'static str> {
    NAMES.iter().find(|&&(code, _)| code == apgcode).map(|&(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::NAMES;
    use crate::Analysis;

    #[test]
    fn every_code_is_the_canonical_one_of_its_own_cells() {
        for &(apgcode, name) in NAMES {
            let report = Analysis::new().generations(100).run(&apgcode.parse().unwrap()).unwrap();
            assert_eq!((report.apgcode(), report.name()), (Some(apgcode), Some(name)));
        }
    }
}
