//! Placing, setting up and wiring the level's actors.

use replab_lab::{Lab, Placed, literal, quoted};

use crate::dom::*;
use crate::lab::LabState;
use crate::panels::widgets::{button, captioned, field, hint, menu, row, select};

const PLACE: &str = "Place an actor…";
const PICK: &str = "Pick an actor…";
const WIRE: &str = "Wire to…";

/// What the stock classes are for. Any other goes by its name alone.
const PURPOSES: &[(&str, &str)] = &[
    ("Trigger", "a plate, which fires when stepped on"),
    ("Door", "opens and shuts in turn, for everybody"),
    ("Emitter", "sparks, or smoke that goes on and off in turn"),
    ("NetworkTrigger", "carries an event to every client’s Emitter"),
    ("NetworkEmitter", "a NetworkTrigger and an Emitter in one"),
    ("EmitterSpawner", "makes a new Emitter each time"),
    ("Counter", "fires after so many triggers"),
    ("ScriptedTrigger", "runs a list of actions"),
    ("RoundRestart", "resets everything"),
];

fn with_purpose(class: String) -> String {
    let purpose = PURPOSES.iter().find(|(of, _)| *of == class);
    purpose.map_or(class, |(class, purpose)| format!("{class}: {purpose}"))
}

pub fn panel(state: LabState) -> View {
    state.stop_playing();
    // The level stands still to be worked on.
    state.hold();
    on_cleanup(move || state.end_hold());
    let has_steps = state.watch_throttled(Lab::has_steps);
    let names = state.watch_throttled(Lab::placed_names);
    let placed = state.watch_throttled(move |lab| lab.placed(&state.picked.read()));
    let place = move |class: String| {
        state.edit(|lab| {
            lab.place(class.split(':').next().unwrap_or_default())
                .map(|name| state.picked.set(name))
        })
    };
    let chosen = move || if placed.read().is_some() { state.picked.get() } else { PICK.into() };
    let pick =
        move |name: String| state.picked.set(if name == PICK { String::new() } else { name });
    let head = vec![
        menu(
            PLACE,
            state.watch_throttled(|lab| {
                lab.placeable_classes().into_iter().map(with_purpose).collect()
            }),
            place,
        ),
        select("Actor", move || [vec![PICK.to_owned()], names.get()].concat(), chosen, pick),
        when(move || !state.undos.read().is_empty(), move || button("Undo", move || state.undo())),
        when(
            move || has_steps.get() && !state.is_lesson.get_value(),
            move || button("Clear steps", move || state.edit(Lab::remove_steps)),
        ),
    ];
    // A form lasts as long as its actor, so that the focus survives a change.
    let subject = Watch::new(move || placed.get().map(|placed| (state.picked.get(), placed.class)));
    let form = live(move || match subject.get() {
        Some((name, class)) => {
            let advice = format!("{}. Click the floor to put it there.", with_purpose(class));
            group([hint(advice), untrack(|| form(state, name, names, placed))])
        }
        None => advice(state),
    });
    group([row(head), form])
}

fn advice(state: LabState) -> View {
    let advice = hint(
        "Click an actor in a pane to set it up, wire it or move it. A plate is a Trigger. Each \
         change rewinds to the start, and Run tries it out.",
    );
    if state.is_lesson.get_value() {
        return advice;
    }
    advice.text(
        " “Clear steps” removes what the scenario does by itself, such as walking. The Scenario \
         tab has an empty floor.",
    )
}

fn form(
    state: LabState,
    name: String,
    names: Watch<Vec<String>>,
    placed: Watch<Option<Placed>>,
) -> View {
    let name = StoredValue::new(name);
    let others = Watch::new(move || {
        names.get().into_iter().filter(|other| *other != name.get_value()).collect()
    });
    let wire = menu(WIRE, others, move |to| state.edit(|lab| lab.wire(&name.get_value(), &to)));
    let remove = button("Delete", move || state.edit(|lab| lab.remove(&name.get_value())));
    let targets =
        live(move || wiring(placed.get().map(|placed| placed.targets).unwrap_or_default()));

    let setting = |(index, (variable, _, choices)): (usize, (String, String, Vec<String>))| {
        let value = move || {
            placed.get().and_then(|p| Some(p.settings.get(index)?.1.clone())).unwrap_or_default()
        };
        let key = variable.clone();
        let enter = move |typed: String| {
            let is_text = ["Tag", "Event", "Colour", "Text"].contains(&&*key);
            let value = if is_text { quoted(typed.trim()) } else { literal(&typed) };
            state.edit(|lab| lab.configure(&name.get_value(), &key, &value));
        };
        let control = if choices.is_empty() {
            field(&variable, value, enter)
        } else {
            select(&variable, move || choices.clone(), value, enter)
        };
        captioned(&variable, control)
    };
    let settings = placed.get().map(|placed| placed.settings).unwrap_or_default();
    let settings = settings.into_iter().enumerate().map(setting);
    group([row(vec![wire, targets, remove]), el("div.settings").children(settings)])
}

fn wiring(targets: Vec<(String, Option<String>)>) -> View {
    if let Some(fault) = targets.iter().find_map(|(_, fault)| fault.clone()) {
        return el("p.hint.fault").role("alert").text(fault);
    }
    let names: Vec<_> = targets.into_iter().map(|(name, _)| name).collect();
    hint(if names.is_empty() {
        "It triggers nothing.".into()
    } else {
        format!("It triggers {}.", names.join(", "))
    })
}
