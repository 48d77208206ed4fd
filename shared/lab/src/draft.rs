//! A scenario and its text, kept in step.

use std::ops::Range;

use replab_scenario::source::{self, Fields, Tail, quoted};
use replab_scenario::{MAX_SCENARIO_BYTES, MAX_STEPS, SERVER, Scenario, ScenarioError, Step};

use super::Machine;

/// The line that parts the author's steps from those that the Lab recorded.
const MARKER: &str = "# Recorded in the Lab. Acting in the past removes the later steps below.";
/// PlayerInput play stops this far short of a scenario's size limit, to leave room for other steps.
const SPARE_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub(super) struct Draft {
    pub text: String,
    pub scenario: Scenario,
    /// The latest tick with a recorded step.
    pub last_recorded: Option<u32>,
    /// Where the next step goes, and where the value of `ticks` is. Knowing these, a step is
    /// recorded without reading the text again.
    places: Option<(Tail, Range<usize>)>,
}

pub(super) fn recorded(text: &str) -> impl Iterator<Item = source::Item> {
    let marker = text.find(MARKER);
    let steps = marker.map(|_| source::list(text, "step")).unwrap_or_default();
    steps.into_iter().filter(move |step| marker.is_some_and(|marker| step.span.start > marker))
}

/// Empties the list of steps, whose comments go with it.
pub(super) fn remove_steps(text: &mut String) {
    let steps = source::list(text, "step").into_iter().map(|step| step.span);
    *text = source::without(text, steps).replace(MARKER, "");
    source::set_top(text, "step", "[]");
}

impl Draft {
    pub fn read(text: &str) -> Result<Self, ScenarioError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let scenario = Scenario::parse(&text)?;
        let last_recorded = recorded(&text).filter_map(|step| step.tick).max();
        Ok(Self { text, scenario, last_recorded, places: None })
    }

    /// Removes the recorded steps of this tick and later ones.
    pub fn forget_from(&mut self, tick: u32) -> Result<(), ScenarioError> {
        if self.last_recorded >= Some(tick) {
            let later = recorded(&self.text).filter(|step| step.tick >= Some(tick));
            *self = Self::read(&source::without(&self.text, later.map(|step| step.span)))?;
        }
        Ok(())
    }

    /// The text with none of the recorded steps.
    pub fn authors_text(&self) -> String {
        source::without(&self.text, recorded(&self.text).map(|step| step.span))
    }

    pub fn is_full(&self) -> bool {
        self.text.len() > MAX_SCENARIO_BYTES - SPARE_BYTES
            || self.scenario.agenda.len() >= MAX_STEPS
    }

    /// Adds a step that is known to be valid. `fields` must say what `step` does.
    pub fn record(&mut self, tick: u32, step: Step, fields: &Fields) {
        self.write(tick, step.on, fields);
        let Scenario { steps, agenda, .. } = &mut self.scenario;
        agenda.insert(agenda.partition_point(|(at, _)| *at <= tick), (tick, steps.len() as u32));
        steps.push(step);
    }

    /// Adds a step to the text alone, and makes `ticks` long enough to reach it.
    pub fn write(&mut self, tick: u32, on: Machine, action: &Fields) {
        let (mut tail, mut ticks) = self.places.take().unwrap_or_else(|| self.find_places());
        let on = match on {
            Machine::Server => SERVER,
            Machine::Client(index) => &self.scenario.clients[index].name,
        };
        let fields = [&[("tick", tick.to_string()), ("on", quoted(on))], action].concat();
        let table = tail.table("step", &fields);
        self.text.insert_str(tail.at, &table);
        if ticks.start > tail.at {
            ticks = ticks.start + table.len()..ticks.end + table.len();
        }
        tail.at += table.len();

        self.scenario.ticks = self.scenario.ticks.max(tick + 1);
        let digits = self.scenario.ticks.to_string();
        self.text.replace_range(ticks.clone(), &digits);
        if ticks.start < tail.at {
            tail.at = tail.at + digits.len() - ticks.len();
        }
        self.places = Some((tail, ticks.start..ticks.start + digits.len()));
        self.last_recorded = self.last_recorded.max(Some(tick));
    }

    fn find_places(&mut self) -> (Tail, Range<usize>) {
        let (text, ticks) = (&mut self.text, self.scenario.ticks.to_string());
        source::set_top(text, "ticks", &ticks);
        if !text.contains(MARKER) {
            let tail = source::open_list(text, "step");
            let indent = if tail.is_inline { "  " } else { "\n" };
            text.insert_str(tail.at, &format!("{indent}{MARKER}\n"));
        }
        (source::open_list(text, "step"), source::set_top(text, "ticks", &ticks))
    }
}
