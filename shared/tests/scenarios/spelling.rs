//! However a scenario was saved or typed, it gives the same result.

use serde_json::Value;

use crate::{LATECOMER, assert_passes, run};

fn in_lower_case(report: &Value) -> String {
    report.to_string().to_lowercase()
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let crlf = LATECOMER.replace('\n', "\r\n");
    assert_passes(LATECOMER);
    for saved in [format!("\u{feff}{LATECOMER}"), format!("\u{feff}{crlf}"), crlf] {
        assert_eq!(run(&saved), run(LATECOMER));
    }
}

#[test]
fn crlf_inside_a_script_changes_nothing_either() {
    let text =
        "client = [{ name = 'A' }]\nscript = '''\nclass Lamp extends Actor;\n\nvar int Watts;\n'''";
    assert_eq!(run(&text.replace('\n', "\r\n")), run(text));
}

#[test]
fn any_letter_case_gives_the_same_result() {
    let windows = format!("\u{feff}{}", LATECOMER.to_uppercase().replace('\n', "\r\n"));
    for typed in [LATECOMER.to_uppercase(), LATECOMER.to_lowercase(), windows] {
        assert_eq!(in_lower_case(&run(&typed)), in_lower_case(&run(LATECOMER)));
    }
}

#[test]
fn names_beyond_ascii_ignore_letter_case_too() {
    assert_passes(
        "actor = [{ name = 'Tür', class = 'Door', Tag = 'öffne' }]
         client = [{ name = 'Zoë' }]
         step = [{ tick = 9, on = 'SERVER', event = 'ÖFFNE' }]
         expect = [{ on = 'ZOË', get = 'TÜR.BOPEN', is = True }]",
    );
}

#[test]
fn tables_mean_the_same_as_inline_lists_and_integers_the_same_as_decimals() {
    let inline = "ticks = 20\nactor = [{ class = 'Trigger', Radius = 2, location = [3, 4] }]";
    let tables = "ticks = 20\n[[actor]]\nclass = 'Trigger'\nRadius = 2.0\nlocation = [3.0, 4.0]";
    assert_eq!(run(tables), run(inline));
}
