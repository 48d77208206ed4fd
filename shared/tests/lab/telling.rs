use replab_lab::{Fate, Line};

use super::*;

fn narration(lab: &Lab) -> String {
    lab.narration().phrase.to_string()
}

fn words(lines: Vec<Line>) -> Vec<String> {
    lines.iter().map(|line| format!("{} {}", line.tick, line.phrase)).collect()
}

fn drop_the_count_for_b(lab: &mut Lab) {
    let packet = lab.on_wires(1).into_iter().rfind(|packet| packet.label.is_some()).unwrap();
    assert_eq!(packet.label.unwrap(), "TriggerCount=1");
    lab.drop_packet(packet.id).unwrap();
}

#[test]
fn the_narration_follows_a_variable_to_each_client() {
    assert_eq!(
        narration(&lab_at(RELAY, 47)),
        "The server set Relay.TriggerCount = 1. A heard after 100 ms and shows sparks. B will hear \
         in 200 ms."
    );
    assert!(narration(&lab_at(RELAY, 60)).ends_with("B heard after 400 ms and shows sparks."));
}

#[test]
fn the_first_screen_tells_of_the_plate_again_and_again() {
    for (tick, count) in [(70, 1), (130, 2), (3070, 51)] {
        let told = narration(&first_screen_at(tick));
        let story = format!("A stepped on Plate. The server set Relay.TriggerCount = {count}.");
        assert!(told.starts_with(&story), "{told}");
    }
}

#[test]
fn a_chain_of_causes_crosses_from_the_server_to_a_client() {
    let lab = lab_at(RELAY, 60);
    assert_eq!(
        words(lab.explain(lab.narration().entry.unwrap())),
        [
            "40 The server took the step boom.",
            "40 The server ran Relay.Trigger(None, None).",
            "40 The server set Relay.TriggerCount = 1.",
            "40 The packet to B took 400 ms to cross B’s link.",
            "52 B received Relay.TriggerCount = 1.",
            "52 B ran Relay.PostNetReceive().",
            "52 B ran Relay.UpdateTriggerCount().",
            "52 B ran Sparks.Trigger(Relay, None).",
            "52 B set Sparks.Bursts = 1 and shows sparks.",
        ]
    );
}

#[test]
fn a_chain_of_causes_runs_from_one_client_through_the_server_to_another() {
    let mut lab = lab_at(&RELAY.replace("tick = 40", "tick = 195"), 200);
    lab.add_step(A, &[("call", "'A.Toggle'".into())]).unwrap();
    lab.seek(220);
    let chain = lab.explain(lab.narration().entry.unwrap());
    let mut path: Vec<_> = chain.iter().map(|line| line.on).collect();
    path.dedup();
    assert_eq!(path, [A, Machine::Server, B]);
}

#[test]
fn a_dropped_packet_is_shown_lost_and_its_resend_is_explained() {
    let mut lab = lab_at(RELAY, 41);
    drop_the_count_for_b(&mut lab);
    assert!(narration(&lab).ends_with("B’s packet is lost, so it will be sent again."));
    lab.seek(120);
    assert!(narration(&lab).contains("B heard the resend after"));
    let chain = words(lab.explain(lab.narration().entry.unwrap()));
    assert!(chain[3].contains("The packet of tick 40 was lost. The resend to B"), "{chain:?}");
    let arrows = lab.chart(90).arrows.into_iter().filter(|arrow| arrow.client == 1);
    let fates: Vec<_> = arrows.map(|arrow| (arrow.fate, arrow.is_resend)).collect();
    assert_eq!(fates, [(Fate::Lost, false), (Fate::Arrived, true)]);
    assert_eq!(machines(&lab), machines_of_file(&lab));
}

#[test]
fn an_event_aimed_straight_at_an_emitter_is_explained() {
    let mut lab = lab_at(RELAY, 200);
    fire(&mut lab, Machine::Server, "sparks");
    lab.seek(205);
    assert!(narration(&lab).starts_with("Nothing happened on the server."));
    let step = lab.trace(false, 2).pop().unwrap();
    assert!(words(lab.explain(step.entry))[1].contains("Put a NetworkTrigger in between"));
}

#[test]
fn a_clients_own_write_is_said_to_stay_there_whatever_else_goes_on() {
    let mut lab = first_screen_at(175);
    lab.add_step(A, &[("set", "'A.Health'".into()), ("to", "999".into())]).unwrap();
    lab.seek(205);
    assert!(narration(&lab).starts_with("A set A.Health = 999. Only its own copy changes"));
}

#[test]
fn a_latecomers_replay_is_told() {
    let mut lab = first_screen_at(200);
    lab.add_latecomer().unwrap();
    lab.seek(215);
    assert_eq!(
        narration(&lab),
        "C joined. Its first update says Relay.TriggerCount = 3, so it replays every trigger that \
         it missed."
    );
}
