//! One actor's variables on several machines, with ≠ where a client's differ from the server's.

use replab_engine::Level;
use replab_lab::{Cell, Comparison, Reach, Row};
use serde_json::Value as Json;

use super::widgets::{column_heading, hint, row_heading};
use crate::dom::*;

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
pub fn compare(
    level: impl Fn() -> Level + Send + Sync + 'static,
    actor: Watch<String>,
    columns: Watch<Vec<Column>>,
) -> View {
    let comparison = Watch::new(move || {
        let columns = columns.read();
        let machines: Vec<_> =
            columns.iter().map(|column| (&*column.name, &column.actors)).collect();
        Comparison::of(&level(), &actor.read(), &machines)
    });
    let caption = move || {
        let Some(Comparison { class, tag, event, .. }) = &*comparison.read() else {
            return String::new();
        };
        let part = |verb, name: &str| match name {
            "" => String::new(),
            name => format!(" · {verb} “{name}”"),
        };
        format!("{class}{}{}", part("hears", tag), part("fires", event))
    };
    let machines =
        move || columns.read().iter().map(|c| (c.name.clone(), c.style.clone())).collect();
    let heading = |(name, style): &(String, String)| {
        column_heading(if name == "server" { "Server" } else { name }).attr("style", style)
    };
    let rows = move || comparison.get().map(|comparison| comparison.rows).unwrap_or_default();
    let table = move || {
        let headings = el("tr").child(column_heading("Variable")).child(each(machines, heading));
        el("table.compare")
            .child(el("caption").live_text(caption))
            .child(el("thead").child(headings))
            .child(el("tbody").child(each(rows, row)))
    };
    group([
        when(move || comparison.read().is_some(), table),
        when(move || comparison.read().is_none(), || hint("No machine holds this actor now.")),
    ])
}

fn row(Row { variable, reach, cells }: &Row) -> View {
    let note = match reach {
        Reach::Everybody => "",
        _ if variable.ends_with("Role") => "",
        Reach::Owner => " to owner",
        Reach::Nobody => " local",
    };
    el("tr")
        .child(row_heading().text(variable).child(el("small").text(note)))
        .children(cells.iter().map(compared_cell))
}

pub fn compared_cell(Cell { value, differs }: &Cell) -> View {
    match value {
        None => el("td.absent").text("not here"),
        Some(value) if *differs => el("td.differs").text(format!("≠ {value}")),
        Some(value) => el("td").text(
            value.strip_prefix("ROLE_").map_or(&**value, |role| role.trim_end_matches("Proxy")),
        ),
    }
}
