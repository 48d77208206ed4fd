//! Running a scenario to its end, and checking its expectations.

use std::sync::Arc;

use replab_arena::actor;
use replab_engine::Vec2;
use replab_engine::tools::{json_bytes, plain_number, same_name};
use replab_scenario::{Bound, Expectation, Question, Scenario};
use serde_json::{Value as Json, json};

use super::calls::CallCounts;
use super::{Entry, Finding, Run, TooLarge, act, path, verdict};

const MAX_TRACE_ENTRIES: usize = 2_000_000;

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
    /// Why an `exists` failed, if that is because a client is not in the game.
    pub absence: Option<String>,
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

impl Report {
    pub fn of(scenario: &Scenario, keep_trace: bool) -> Result<Self, TooLarge> {
        // First, so that the lesson's own runs are over before this one takes any memory.
        let lesson = verdict::review(scenario);
        let (mut run, mut trace) = (Run::new(scenario), Vec::new());
        let mut calls = CallCounts::new(scenario, &run);
        let mut found_bytes = 0;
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
            run.too_large().cloned().map_or(Ok(()), Err)?;
            record.entries.iter().for_each(|entry| calls.note(entry));
            if keep_trace {
                run.usage.report.trace += record.entries.iter().map(Entry::bytes).sum::<usize>();
                trace.extend(record.entries);
            }
            if record.is_cut_short || trace.len() > MAX_TRACE_ENTRIES {
                return Err(TooLarge::Trace(tick));
            }
            for (index, start) in now.zip(starts) {
                let (expectation, checked) =
                    (&scenario.expectations[index], &mut expectations[index]);
                if checked.passed || tick == checked.found_at {
                    found_bytes -= checked.found.as_ref().map_or(0, json_bytes);
                    checked.check(answer(&run, &calls, expectation, start), expectation);
                    checked.found_at = tick;
                    found_bytes += checked.found.as_ref().map_or(0, json_bytes);
                    if !checked.passed {
                        checked.explain(run.absence(scenario, expectation.on, &expectation.path));
                    }
                }
                run.usage.report.checks = found_bytes + calls.bytes();
                run.check_memory(tick);
                run.too_large().cloned().map_or(Ok(()), Err)?;
            }
        }
        Ok(Self { ticks: scenario.ticks, expectations, lesson, trace, run })
    }

    pub fn passed(&self) -> bool {
        self.expectations.iter().all(|checked| checked.passed)
            && self.lesson.iter().all(|finding| finding.fault.is_none())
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
            Ok(json!(calls.count(run.name(run.home(expectation.on)), world?, path)?))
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
            absence: None,
            found_at: expectation.tick.unwrap_or(scenario.ticks - 1),
            passed: false,
        }
    }

    fn check(&mut self, found: Result<Json, String>, expectation: &Expectation) {
        self.passed = found.as_ref().is_ok_and(|found| holds(found, expectation));
        self.found = found;
    }

    fn explain(&mut self, absence: Option<String>) {
        match (&mut self.found, absence) {
            (Err(why), Some(absence)) => *why = format!("{why} {absence}"),
            (_, absence) => self.absence = absence,
        }
    }

    /// Why nothing was found, or why an actor is missing.
    pub fn why(&self) -> Option<&String> {
        self.found.as_ref().err().or(self.absence.as_ref())
    }
}
