use replab_lab::{WalkToPlate, literal};

use super::*;

#[test]
fn a_plate_can_be_made_to_open_a_door_and_start_smoke_for_everybody() {
    let mut lab = lab_at("floor = [15, 12]\nclient = [{ name = 'A' }, { name = 'B' }]", 0);
    let [plate, door, smoke, relay] =
        ["Trigger", "Door", "Emitter", "NetworkTrigger"].map(|class| lab.place(class).unwrap());
    lab.move_to(&plate, [2.0, 2.0]).unwrap();
    lab.move_to("A", [2.0, 5.0]).unwrap();
    lab.configure(&smoke, "Effect", &literal("smoke")).unwrap();
    lab.wire(&plate, &door).unwrap();
    lab.wire(&plate, &smoke).unwrap();
    let fault = lab.placed(&plate).unwrap().targets[1].1.clone().unwrap();
    assert!(fault.contains("Put a NetworkTrigger in between"));

    lab.wire(&plate, &relay).unwrap();
    lab.wire(&relay, &smoke).unwrap();
    assert_eq!(lab.placed(&plate).unwrap().targets, [(door, None), (relay, None)]);
    lab.seek(10);
    let mut errand = WalkToPlate::new(&lab, 0, "").unwrap();
    while let Some(hand) = errand.next(&lab) {
        lab.play(0, &hand).unwrap();
        lab.advance();
    }
    lab.seek(lab.tick() + 5);
    for client in ["A", "B"] {
        assert_eq!(machines(&lab)[client]["Door"]["bOpen"], true);
        assert_eq!(machines(&lab)[client]["Emitter"]["bActive"], true);
    }
}

#[test]
fn edits_keep_the_comments_and_layout_of_inline_tables() {
    let text = "# Mine\nactor = [\n  { name = 'X',   class = 'Door', LOCATION = [1, 1] }, # first\n  \
                { name = 'Y', class = 'Crate' }, # doomed\n  { name = 'Z', class = 'Crate' } # last\n]\n";
    let mut lab = lab_at(text, 20);
    lab.move_to("x", [2.04, 3.5]).unwrap();
    lab.configure("Z", "Colour", &literal("red")).unwrap();
    lab.remove("Y").unwrap();
    lab.place("Counter").unwrap();
    assert_eq!(
        lab.text(),
        "# Mine\nactor = [\n  { name = 'X',   class = 'Door', LOCATION = [2, 3.5] }, # first\n  \
         { name = 'Z', class = 'Crate', Colour = \"red\" }, # last\n  \
         { name = \"Counter\", class = \"Counter\", location = [37.3, 32] },\n]\n"
    );
    assert_eq!(lab.tick(), 0);
}

#[test]
fn edits_keep_the_comments_and_layout_of_headed_tables() {
    let text = "[[actor]]\nname = 'X' # first\nclass = 'Door' # a door\n\n# Kept\n[[actor]]\nname = 'Y'\n\
                class = 'Crate'\n";
    let mut lab = lab_at(text, 0);
    lab.configure("X", "bOpen", &literal("True")).unwrap();
    lab.remove("Y").unwrap();
    assert_eq!(
        lab.text(),
        "[[actor]]\nname = 'X' # first\nclass = 'Door' # a door\nbOpen = True\n\n# Kept\n"
    );
}

#[test]
fn a_refused_change_says_why_and_changes_nothing() {
    let mut lab = lab_at(RELAY, 50);
    let before = machines(&lab);
    assert!(lab.configure("Sparks", "Effect", &literal("smoek")).unwrap_err().contains("smoke"));
    assert!(lab.add_step(A, &[("call", literal("A.Togle"))]).unwrap_err().contains("Toggle"));
    assert_eq!(lab.set_text("\nticks = 'many'").unwrap_err().line(), 2);
    assert_eq!((lab.text(), lab.tick(), machines(&lab)), (RELAY, 50, before));

    let mut lab = lab_at("level = 'arena'", 0);
    assert!(lab.remove("Fountain").unwrap_err().contains("stock arena"));
}

#[test]
fn the_steps_can_be_removed_and_new_ones_recorded() {
    let headed = "[[client]]\nname = 'A'\n[[step]]\ntick = 1\non = 'A'\nbot = true\n";
    for text in [FIRST_SCREEN, headed] {
        let mut lab = lab_at(text, 50);
        fire(&mut lab, A, "old");
        lab.remove_steps().unwrap();
        assert!(!lab.has_steps() && !lab.text().contains("A steps on the plate"));
        lab.seek(20);
        fire(&mut lab, A, "undone");
        lab.seek(10);
        fire(&mut lab, A, "kept");
        assert!(lab.text().contains("kept") && !lab.text().contains("undone"), "{}", lab.text());
    }
}

#[test]
fn an_actor_cannot_be_moved_off_the_floor() {
    let mut lab = first_screen_at(0);
    lab.move_to("Relay", [-3.0, 99.0]).unwrap();
    assert_eq!(machines(&lab)["server"]["Relay"]["Location"], serde_json::json!([0, 13.5]));
}
