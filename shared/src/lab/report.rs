//! Running a scenario to its end, and checking its expectations.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value as Json, json};

use super::{Entry, Kind, Machine, Run, path};
use crate::Scenario;
use crate::engine::same_name;
use crate::scenario::{Expectation, Question};

const MAX_TRACE_ENTRIES: usize = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "by tick {0} the trace is past its limit of a million entries a tick and two million in all"
)]
pub struct TraceTooLong(u32);

/// An expectation and how it turned out.
#[derive(Clone, Debug, PartialEq)]
pub struct Checked {
    pub on: Arc<str>,
    pub tick: Option<u32>,
    /// "get", "calls" or "exists".
    pub question: &'static str,
    pub path: String,
    pub is: Json,
    /// The value, or why there is none.
    pub found: Result<Json, String>,
    pub passed: bool,
}

pub struct Report {
    pub ticks: u32,
    pub expectations: Vec<Checked>,
    /// Empty unless it was asked for.
    pub trace: Vec<Entry>,
    /// As it stands after the last tick.
    pub run: Run,
}

/// How often each function has run, by machine, actor and function.
type CallCounts = BTreeMap<[Arc<str>; 3], u32>;

impl Report {
    pub fn of(scenario: &Scenario, keep_trace: bool) -> Result<Self, TraceTooLong> {
        let (mut run, mut trace, mut calls) = (Run::new(scenario), Vec::new(), CallCounts::new());
        let counts_calls = scenario.expectations.iter().any(|e| e.question == Question::Calls);
        let mut due = BTreeMap::<u32, Vec<usize>>::new();
        for (index, expectation) in scenario.expectations.iter().enumerate() {
            due.entry(expectation.tick.unwrap_or(scenario.ticks - 1)).or_default().push(index);
        }
        let mut found =
            vec![Err("The run ends before that tick.".to_owned()); scenario.expectations.len()];

        for tick in 0..scenario.ticks {
            let record = run.advance(scenario);
            for entry in record.entries {
                if let (Kind::Call, false, true, Some(actor)) =
                    (entry.kind, entry.replay, counts_calls, &entry.actor)
                {
                    *calls
                        .entry([entry.on.clone(), actor.clone(), entry.name.clone()])
                        .or_default() += 1;
                }
                trace.extend(keep_trace.then_some(entry));
            }
            if record.is_cut_short || trace.len() > MAX_TRACE_ENTRIES {
                return Err(TraceTooLong(tick));
            }
            for &index in due.get(&tick).into_iter().flatten() {
                found[index] = answer(&run, &calls, &scenario.expectations[index]);
            }
        }

        let check = |(expectation, found): (&Expectation, Result<Json, String>)| Checked {
            on: run.name(expectation.on).clone(),
            tick: expectation.tick,
            question: expectation.question.key(),
            path: expectation.path.clone(),
            is: expectation.is.clone(),
            passed: found.as_ref().is_ok_and(|found| matches(found, &expectation.is)),
            found,
        };
        let expectations = scenario.expectations.iter().zip(found).map(check).collect();
        Ok(Self { ticks: scenario.ticks, expectations, trace, run })
    }

    pub fn passed(&self) -> bool {
        self.expectations.iter().all(|checked| checked.passed)
    }

    /// What `replab run --json` prints.
    pub fn to_json(&self) -> Json {
        let traffic = self.run.seats.iter().map(|seat| {
            (
                seat.name.to_string(),
                json!({ "down": seat.down.bytes_sent, "up": seat.up.bytes_sent }),
            )
        });
        let mut report = json!({ "version": 1, "passed": self.passed(), "ticks": self.ticks });
        report["expectations"] = self.expectations.iter().map(Checked::to_json).collect();
        report["machines"] = self.run.machines();
        report["traffic"] = Json::Object(traffic.collect());
        report["trace"] = self.trace.iter().filter_map(Entry::to_json).collect();
        report
    }
}

impl Run {
    /// Every actor that each connected machine holds, with every variable.
    pub fn machines(&self) -> Json {
        let mut machines =
            Map::from_iter([(self.name(Machine::Server).to_string(), self.server().actors())]);
        for (index, seat) in self.seats.iter().enumerate() {
            machines
                .extend(self.client(index).map(|client| (seat.name.to_string(), client.actors())));
        }
        Json::Object(machines)
    }
}

fn answer(run: &Run, calls: &CallCounts, expectation: &Expectation) -> Result<Json, String> {
    let world = run.world(expectation.on).ok_or("This client is not in the game.".to_owned());
    let path = &expectation.path;
    match expectation.question {
        Question::Get => world.and_then(|world| Ok(path::follow(world, path)?.show(world))),
        Question::Exists => {
            Ok(json!(matches!(world.and_then(|w| path::actor(w, path)), Ok(Some(_)))))
        }
        Question::Calls => {
            let (world, (actor, function)) = (world?, path.rsplit_once('.').unwrap_or_default());
            let id = super::act::held(world, actor)?;
            let class = world.class_of(id);
            let slot =
                class.function(function).ok_or(format!("{actor} has no function {function}."))?;
            let key = [
                run.name(run.home(expectation.on)).clone(),
                world.name(id),
                class.functions[slot].name.clone(),
            ];
            Ok(json!(calls.get(&key).unwrap_or(&0)))
        }
    }
}

/// A table matches in the fields that it gives.
fn matches(found: &Json, wanted: &Json) -> bool {
    match (found, wanted) {
        (Json::Null, Json::String(wanted)) => same_name(wanted, "None"),
        (Json::String(found), Json::String(wanted)) => same_name(found, wanted),
        (Json::Number(found), Json::Number(wanted)) => {
            found.as_f64().zip(wanted.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 0.001 + 1e-9)
        }
        (Json::Array(found), Json::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| matches(a, b))
        }
        (Json::Object(found), Json::Object(wanted)) => wanted.iter().all(|(field, wanted)| {
            found.iter().any(|(name, found)| same_name(name, field) && matches(found, wanted))
        }),
        _ => found == wanted,
    }
}

impl Checked {
    fn to_json(&self) -> Json {
        let mut checked = json!({ "on": &*self.on });
        self.tick.into_iter().for_each(|tick| checked["tick"] = json!(tick));
        checked[self.question] = json!(self.path);
        checked["is"] = self.is.clone();
        checked["found"] = self.found.clone().unwrap_or_default();
        checked["passed"] = json!(self.passed);
        self.found.as_ref().err().into_iter().for_each(|why| checked["why"] = json!(why));
        checked
    }
}

impl Entry {
    /// None for the kinds that only join causes to effects.
    pub fn to_json(&self) -> Option<Json> {
        let (kind, name_key, value_key) = match self.kind {
            Kind::Call => ("call", "name", Some("args")),
            Kind::Send => ("send", "name", Some("args")),
            Kind::Skip => ("skip", "name", None),
            Kind::Set => ("set", "name", Some("value")),
            Kind::Receive => ("receive", "name", Some("value")),
            Kind::Spawn => ("spawn", "class", None),
            Kind::Destroy => ("destroy", "class", None),
            Kind::Join => ("join", "client", None),
            Kind::Leave => ("leave", "client", None),
            Kind::Log => ("log", "text", None),
            Kind::Step | Kind::Carry | Kind::Arrive | Kind::Correct => return None,
        };
        let mut entry = json!({ "tick": self.tick, "on": &*self.on, "kind": kind });
        self.actor.iter().for_each(|actor| entry["actor"] = json!(&**actor));
        entry[name_key] = json!(&*self.name);
        value_key.into_iter().for_each(|key| entry[key] = self.value.clone());
        self.why.iter().for_each(|why| entry["why"] = json!(why));
        if self.replay {
            entry["replay"] = json!(true);
        }
        Some(entry)
    }
}
