//! One actor's variables on several machines, with ≠ where a client's differ from the server's.

use leptos::prelude::*;
use replab_shared::Level;
use replab_shared::lab::{Cell, Comparison, Reach, Row};
use serde_json::Value as Json;

/// One machine.
#[derive(Clone, PartialEq)]
pub struct Column {
    /// "server", or the player's name.
    pub name: String,
    /// An inline style that gives it a `--seat` colour.
    pub style: String,
    /// What its `actors()` gives. Only the actor being compared needs to be there.
    pub actors: Json,
}

/// `level` supplies the classes, which say what is replicated and to whom.
#[component]
pub fn Compare(
    #[prop(into)] level: Signal<Level>,
    #[prop(into)] actor: Signal<String>,
    #[prop(into)] columns: Signal<Vec<Column>>,
) -> impl IntoView {
    let comparison = Memo::new(move |_| {
        let columns = columns.read();
        let machines: Vec<_> =
            columns.iter().map(|column| (&*column.name, &column.actors)).collect();
        Comparison::of(&level.get_untracked(), &actor.read(), &machines)
    });
    move || {
        let Some(Comparison { class, tag, event, rows }) = comparison.get() else {
            return view! { <p class="hint">"No machine holds this actor now."</p> }.into_any();
        };
        let heading = |column: &Column| {
            let name = if column.name == "server" { "Server" } else { &column.name };
            view! { <th scope="col" style=column.style.clone()>{name.to_owned()}</th> }
        };
        let tag = (!tag.is_empty()).then(|| format!(" · hears “{tag}”"));
        let event = (!event.is_empty()).then(|| format!(" · fires “{event}”"));
        view! {
            <table class="compare">
                <caption>{class}{tag}{event}</caption>
                <thead>
                    <tr><th scope="col">"Variable"</th>{columns.read().iter().map(heading).collect_view()}</tr>
                </thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        }
        .into_any()
    }
}

fn row(Row { variable, reach, cells }: Row) -> AnyView {
    let note = match reach {
        Reach::Everybody => "",
        _ if variable.ends_with("Role") => "",
        Reach::Owner => " to owner",
        Reach::Nobody => " local",
    };
    let cell = |Cell { value, differs }| {
        let (class, text) = match value {
            None => ("absent", "not here".to_owned()),
            Some(value) if differs => ("differs", format!("≠ {value}")),
            Some(value) => (
                "",
                value
                    .strip_prefix("ROLE_")
                    .map_or(&*value, |role| role.trim_end_matches("Proxy"))
                    .to_owned(),
            ),
        };
        view! { <td class=class>{text}</td> }
    };
    view! { <tr><th scope="row">{variable}<small>{note}</small></th>{cells.into_iter().map(cell).collect_view()}</tr> }
        .into_any()
}
