//! Programs as they come from a socket: whole, damaged, or made to do harm.

use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::runtime::code::{Holder, Op, Place, Root, Step};
use super::runtime::limits::MAX_INFLATED_BYTES;
use super::runtime::program::{Change, Constant, Program, TypeDef};
use super::{compile, link};
use crate::engine::trace::Tracer;
use crate::engine::{ClassId, Classes, Level, NetMode, Route, Type, Value, Vec2, World, actor};
use crate::game;
use crate::wire::{BitReader, BitWriter};

const SAMPLES: [&str; 4] = [
    include_str!("../../tests/script/samples/relay.uc"),
    include_str!("../../tests/script/samples/actress.uc"),
    include_str!("../../tests/script/samples/extremes.uc"),
    include_str!("../../tests/script/samples/family.uc"),
];

fn program_of(source: &str) -> Arc<[u8]> {
    let compiled = compile(&[source.into()], &game::classes().into());
    compiled.unwrap_or_else(|errors| panic!("{}", errors[0])).classes.program.clone()
}

/// Links the source's program after a change to it.
fn link_changed(source: &str, change: impl FnOnce(&mut Program)) -> Result<Classes, &'static str> {
    let mut program = Program::decode(&program_of(source)).unwrap();
    change(&mut program);
    link(&game::classes(), &program.encode())
}

fn world_of(classes: &Arc<Classes>, net_mode: NetMode) -> World {
    let level = Level::new(classes.clone(), Vec2::new(2000, 2000), [].into());
    World::load(&level, net_mode, 0, Tracer::on())
}

fn assert_travels(ty: &Type, value: &Value, classes: &Classes) {
    let mut writer = BitWriter::default();
    writer.value(ty, value, classes);
    assert_eq!(BitReader::new(&writer.into_bytes()).value(ty, classes).ok().as_ref(), Some(value));
}

/// Spawns each script class and calls its functions. All that the server could send must arrive.
fn play(classes: &Arc<Classes>) {
    let mut world = world_of(classes, NetMode::ListenServer);
    for (class, table) in classes.iter().filter(|(_, table)| table.is_scripted) {
        let Some(id) = world.spawn(class, &[]) else { continue };
        for (slot, function) in table.functions.iter().enumerate() {
            if function.line.is_some() {
                let args = (0..function.params.len()).map(|index| function.omitted(index));
                world.dispatch(id, slot, args.collect());
            }
        }
    }
    for _ in 0..4 {
        world.tick += 1;
        world.tick_actors();
    }
    for id in world.all(ClassId::ACTOR) {
        for (slot, variable) in world.class_of(*id).variables.iter().enumerate() {
            assert_travels(&variable.ty, world.value(*id, slot), classes);
        }
    }
    for call in world.outbox.iter().map(|outgoing| &outgoing.call) {
        let params = &classes[call.class].functions[call.function].params;
        assert_eq!(params.len(), call.args.len());
        params.iter().zip(&call.args).for_each(|(ty, arg)| assert_travels(ty, arg, classes));
    }
}

fn mutate(bytes: &mut Vec<u8>, rng: &mut Pcg32) {
    let mut below = |limit: usize| rng.next_u32() as usize % limit;
    for _ in 0..=below(3) {
        let at = below(bytes.len());
        match below(8) {
            0 => _ = bytes.remove(at),
            1 => bytes.insert(at, below(256) as u8),
            2 => bytes[at] = below(256) as u8,
            3 | 4 => bytes[at] = below(16) as u8,
            5 => bytes[at] = bytes[at].wrapping_sub(1),
            _ => bytes[at] = bytes[at].wrapping_add(1),
        }
    }
}

#[test]
fn a_damaged_program_is_refused_or_runs_safely() {
    let seeds = std::env::var("REPLAB_SEEDS").map_or(2000, |seeds| seeds.parse().unwrap());
    let programs = SAMPLES.map(|source| decompress_to_vec_zlib(&program_of(source)).unwrap());
    let (built_in, mut played) = (game::classes(), 0);
    for seed in 0..seeds {
        let mut bytes = programs[seed % programs.len()].clone();
        mutate(&mut bytes, &mut Pcg32::seed_from_u64(seed as u64));
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            link(&built_in, &compress_to_vec_zlib(&bytes, 0)).map(|classes| play(&classes.into()))
        }));
        played += usize::from(outcome.unwrap_or_else(|_| panic!("seed {seed} is a fault")).is_ok());
    }
    assert!((seeds / 10..seeds * 9 / 10).contains(&played), "{played} of {seeds} linked");
}

#[test]
fn bytes_that_are_no_program_are_refused() {
    let refusal = |bytes: &[u8]| link(&game::classes(), bytes).err().unwrap();
    assert!(refusal(b"class Door;").contains("decompressed"));
    assert!(refusal(&compress_to_vec_zlib(&[0; 6], 1)).contains("decoded"));
    assert!(refusal(&compress_to_vec_zlib(&vec![0; MAX_INFLATED_BYTES + 1], 1)).contains("large"));
}

#[test]
fn a_program_that_breaks_a_rule_is_refused_with_the_cause() {
    fn first_op(program: &mut Program, op: Op) {
        program.classes[0].functions[0].code.ops[0] = op;
    }
    fn change(program: &mut Program, change: Change) {
        program.classes[0].changes.push(change);
    }
    fn nest(program: &mut Program, width: usize, depth: usize) {
        for _ in 0..depth {
            program.constants.push(Constant::List(vec![program.constants.len() - 1; width]));
        }
    }
    type Damage = fn(&mut Program);
    let source = "var bool bOn; function Go(int N) { bOn = N > 7; Go(N); }";
    let cases: [(&str, Damage); 19] = [
        ("before its parent", |p| p.classes[0].parent = ClassId::new(999)),
        ("unknown class", |p| p.types.push(TypeDef::Actor(ClassId::new(999)))),
        ("empty", |p| p.types.push(TypeDef::Enum([].into()))),
        ("that it lacks", |p| p.types.push(TypeDef::Array(p.types.len(), 1))),
        ("too large together", |p| p.types.extend(vec![TypeDef::Array(0, 256); 10_000])),
        ("nested too deep", |p| nest(p, 1, 9)),
        ("too large", |p| nest(p, 256, 2)),
        ("out of range", |p| p.constants.push(Constant::Float(f32::NAN.to_bits()))),
        ("jump", |p| first_op(p, Op::Jump(-2))),
        ("local", |p| first_op(p, Op::NextActor(0, 0))),
        ("library function", |p| first_op(p, Op::Native(999))),
        ("line", |p| first_op(p, Op::Line(u32::MAX))),
        ("variable", |p| p.places[0].root = Root::Variable(Holder::Me, 63)),
        ("arguments", |p| p.calls[0].arguments = 2),
        ("too many", |p| p.classes[0].functions[0].code.temporaries = usize::MAX),
        ("overrides", |p| {
            p.classes[0].functions[0].overrides = Some(game::pawn::life::TAKE_DAMAGE.slot)
        }),
        ("does not fit", |p| change(p, Change::Default(actor::TAG.slot, 0))),
        ("only the engine", |p| change(p, Change::Default(actor::ROLE.slot, 0))),
        ("only the engine", |p| change(p, Change::Route(actor::RESET.slot, Route::Client, true))),
    ];
    for (cause, damage) in cases {
        let refusal = link_changed(source, damage).err().unwrap_or("it links");
        assert!(refusal.contains(cause), "{cause}: {refusal}");
    }
}

#[test]
fn a_program_cannot_put_a_list_inside_itself() {
    let classes = link_changed("function Go(out int A[2]) { A[0] = 1; }", |program| {
        let whole = Place { root: Root::Local(0), path: Vec::new(), ty: 0, name: "A".into() };
        program.places = vec![whole.clone(), Place { path: vec![Step::Field(0)], ..whole }];
        program.classes[0].functions[0].code.ops = vec![Op::Load(0), Op::Store(1), Op::Return];
    });
    let classes = Arc::new(classes.unwrap());
    let mut world = world_of(&classes, NetMode::DedicatedServer);
    let id = world.spawn(classes.named("Snippet").unwrap(), &[]).unwrap();
    let slot = world.class_of(id).function("Go").unwrap();
    let array = Value::List([Value::Int(3), Value::Int(4)].into());
    assert_eq!(world.dispatch(id, slot, vec![array.clone()])[1], array);
}

#[test]
fn a_program_repeats_neither_a_large_type_nor_its_parents() {
    let inflated = |source: &str| decompress_to_vec_zlib(&program_of(source)).unwrap().len();
    let parent = "class Base extends Pawn; struct S { var int A[256]; }; var S Big[15];";
    let child = |n| format!("class C{n} extends Base; function F() {{ local S L[15]; L = Big; }}");
    let source = parent.to_owned() + &(0..60).map(child).collect::<String>();
    assert!(inflated(&source) < source.len(), "{} for {}", inflated(&source), source.len());
}

#[test]
fn no_scripts_are_no_bytes() {
    let built_in = Arc::new(game::classes());
    assert!(compile(&[], &built_in).unwrap().classes.program.is_empty());
    assert_eq!(link(&built_in, &[]).unwrap().len(), built_in.len());
}
