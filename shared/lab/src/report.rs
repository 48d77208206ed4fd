//! Running a scenario to its end, and checking its expectations.

use std::collections::BTreeMap;
use std::sync::Arc;

use replab_arena::actor;
use replab_engine::Vec2;
use replab_engine::tools::{plain_number, same_name};
use replab_scenario::{Bound, Expectation, Question, Scenario};
use serde_json::{Map, Value as Json, json};

use super::{Entry, Finding, Kind, Machine, Run, act, path, verdict};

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
    pub until: Option<u32>,
    /// "get", "calls", "exists" or "moves".
    pub question: &'static str,
    pub path: String,
    /// "is", "above" or "below".
    pub bound: &'static str,
    pub wanted: Json,
    /// The value, or why there is none.
    pub found: Result<Json, String>,
    /// The first tick after which it failed, or else the last after which it was checked.
    pub found_at: u32,
    pub passed: bool,
}

pub struct Report {
    pub ticks: u32,
    pub expectations: Vec<Checked>,
    /// Whether its lesson, if it has one, tells the truth.
    pub lesson: Vec<Finding>,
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
        let due = agenda(scenario);
        let mut due = &due[..];
        let mut expectations: Vec<_> =
            scenario.expectations.iter().map(|e| Checked::pending(e, scenario, &run)).collect();

        for tick in 0..scenario.ticks {
            let now = due.split_off(..due.partition_point(|(at, _)| *at == tick));
            let now = now.unwrap_or_default().iter().map(|(_, index)| *index as usize);
            let start = |index: usize| {
                let expectation = &scenario.expectations[index];
                let is_needed = expectation.question == Question::Moves;
                is_needed.then(|| location(&run, expectation).ok()).flatten()
            };
            let starts: Vec<_> = now.clone().map(start).collect();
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
            for (index, start) in now.zip(starts) {
                let (expectation, checked) =
                    (&scenario.expectations[index], &mut expectations[index]);
                if checked.passed || tick == checked.found_at {
                    checked.found = answer(&run, &calls, expectation, start);
                    checked.passed = checked.found.as_ref().is_ok_and(|f| holds(f, expectation));
                    checked.found_at = tick;
                }
            }
        }
        let lesson = verdict::review(scenario);
        Ok(Self { ticks: scenario.ticks, expectations, lesson, trace, run })
    }

    pub fn passed(&self) -> bool {
        self.expectations.iter().all(|checked| checked.passed)
            && self.lesson.iter().all(|finding| finding.fault.is_none())
    }

    /// What `replab run --json` prints.
    pub fn to_json(&self) -> Json {
        let traffic = self.run.clients.iter().map(|slot| {
            (
                slot.name.to_string(),
                json!({ "down": slot.down.bytes_sent, "up": slot.up.bytes_sent }),
            )
        });
        let mut report = json!({ "version": 1, "passed": self.passed(), "ticks": self.ticks });
        report["expectations"] = self.expectations.iter().map(Checked::to_json).collect();
        if !self.lesson.is_empty() {
            report["lesson"] = self.lesson.iter().map(Finding::to_json).collect();
        }
        report["machines"] = self.run.machines();
        report["traffic"] = Json::Object(traffic.collect());
        report["trace"] = self.trace.iter().filter_map(entry_to_json).collect();
        report
    }
}

impl Run {
    /// Every actor that each connected machine holds, with every variable.
    pub fn machines(&self) -> Json {
        let mut machines =
            Map::from_iter([(self.name(Machine::Server).to_string(), self.server().actors())]);
        for (index, slot) in self.clients.iter().enumerate() {
            machines
                .extend(self.client(index).map(|client| (slot.name.to_string(), client.actors())));
        }
        Json::Object(machines)
    }
}

/// (tick, index of the expectation) for each time that one is checked, in order of time. One that
/// the run is too short for is never checked.
fn agenda(scenario: &Scenario) -> Vec<(u32, u32)> {
    let mut agenda = Vec::new();
    for (index, expectation) in (0..).zip(&scenario.expectations) {
        let first = expectation.tick.unwrap_or(scenario.ticks - 1);
        let last = expectation.until.unwrap_or(first);
        agenda.extend((first..=last).filter(|_| last < scenario.ticks).map(|tick| (tick, index)));
    }
    agenda.sort_unstable();
    agenda
}

const NOT_IN_THE_GAME: &str = "This client is not in the game.";

fn location(run: &Run, expectation: &Expectation) -> Result<Vec2, String> {
    let world = run.world(expectation.on).ok_or(NOT_IN_THE_GAME)?;
    Ok(world.get(act::held(world, &expectation.path)?, actor::LOCATION))
}

/// `start` is where the actor stood before the tick, if that is asked.
fn answer(
    run: &Run,
    calls: &CallCounts,
    expectation: &Expectation,
    start: Option<Vec2>,
) -> Result<Json, String> {
    let world = run.world(expectation.on).ok_or(NOT_IN_THE_GAME.to_owned());
    let path = &expectation.path;
    match expectation.question {
        Question::Get => world.and_then(|world| Ok(path::follow(world, path)?.show(world))),
        Question::Exists => {
            Ok(json!(matches!(world.and_then(|w| path::actor(w, path)), Ok(Some(_)))))
        }
        Question::Moves => {
            let end = location(run, expectation)?;
            let [x, y] = (end - start.unwrap_or(end)).metres();
            Ok(plain_number((libm::hypot(x, y) * 100.0).round() / 100.0))
        }
        Question::Calls => {
            let (world, (actor, function)) = (world?, path.rsplit_once('.').unwrap_or_default());
            let id = act::held(world, actor)?;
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

fn holds(found: &Json, Expectation { bound, wanted, .. }: &Expectation) -> bool {
    let numbers = found.as_f64().zip(wanted.as_f64());
    match bound {
        Bound::Is => matches(found, wanted),
        Bound::Above => numbers.is_some_and(|(found, wanted)| found > wanted),
        Bound::Below => numbers.is_some_and(|(found, wanted)| found < wanted),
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
    fn pending(expectation: &Expectation, scenario: &Scenario, run: &Run) -> Self {
        Self {
            on: run.name(expectation.on).clone(),
            tick: expectation.tick,
            until: expectation.until,
            question: expectation.question.key(),
            path: expectation.path.clone(),
            bound: expectation.bound.key(),
            wanted: expectation.wanted.clone(),
            found: Err("The run ends before that tick.".into()),
            found_at: expectation.tick.unwrap_or(scenario.ticks - 1),
            passed: false,
        }
    }

    fn to_json(&self) -> Json {
        let mut checked = json!({ "on": &*self.on });
        if let Some(tick) = self.tick {
            checked["tick"] = json!(tick);
        }
        if let Some(until) = self.until {
            (checked["until"], checked["found_at"]) = (json!(until), json!(self.found_at));
        }
        checked[self.question] = json!(self.path);
        checked[self.bound] = self.wanted.clone();
        checked["found"] = self.found.clone().unwrap_or_default();
        checked["passed"] = json!(self.passed);
        if let Err(why) = &self.found {
            checked["why"] = json!(why);
        }
        checked
    }
}

impl Finding {
    fn to_json(&self) -> Json {
        let mut finding = json!({ "claim": &*self.claim, "passed": self.fault.is_none() });
        if let Some(why) = &self.fault {
            finding["why"] = json!(why);
        }
        finding
    }
}

/// None for the kinds that only join causes to effects.
pub fn entry_to_json(entry: &Entry) -> Option<Json> {
    let (kind, name_key, value_key) = match entry.kind {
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
        Kind::Step | Kind::Carry | Kind::Arrive | Kind::Correct | Kind::Show | Kind::CatchUp => {
            return None;
        }
    };
    let mut json = json!({ "tick": entry.tick, "on": &*entry.on, "kind": kind });
    if let Some(actor) = &entry.actor {
        json["actor"] = json!(&**actor);
    }
    json[name_key] = json!(&*entry.name);
    if let Some(key) = value_key {
        json[key] = entry.value.clone();
    }
    if let Some(why) = &entry.why {
        json["why"] = json!(why);
    }
    if entry.replay {
        json["replay"] = json!(true);
    }
    Some(json)
}
