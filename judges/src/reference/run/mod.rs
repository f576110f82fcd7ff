//! Runs a launch, one work-group at a time.

mod arithmetic;
mod builtin;
mod expression;
mod mask;
mod memory;
mod place;
mod pointer_builtin;
mod race;
mod statement;
mod value;

use super::tree::Program;
use super::types::{Space, Type};
use crate::case::{Arg, Launch, Original};
use mask::Mask;
use memory::Memory;
use pointer_builtin::sampler;
use race::Races;
use value::{Byte, Value};

/// Expression evaluations, summed over work-items, after which a launch is given up.
const STEP_LIMIT: usize = 40_000;
/// A large group may take this many for each of its work-items instead.
const STEPS_PER_ITEM: usize = 6_000;

/// One value for each work-item of the group, meaningless for those switched off.
type Values = Vec<Value>;
type Ran<T> = Result<T, String>;

/// What a launch must do.
pub struct Prediction {
    /// The launch, with its results and the conduct of the original filled in.
    pub launch: Launch,
    /// For each argument, how many bytes of it the launch needs.
    pub needed: Vec<usize>,
    /// The most loop iterations that any work-item runs: without, and with, the failing tests and
    /// unfinished iterations that may count as one.
    pub iterations: [u64; 2],
}

struct Machine<'p> {
    program: &'p Program,
    launch: &'p Launch,
    memory: Memory,
    /// The object of each variable; a private one has one for each work-item, from this on.
    homes: Vec<usize>,
    /// The object of each argument that has one.
    argument_objects: Vec<Option<usize>>,
    items: usize,
    steps: usize,
    /// The loop iterations of each work-item of the launch.
    iterations: Vec<[u64; 2]>,
}

pub fn predict(program: &Program, launch: &Launch) -> Ran<Prediction> {
    let mut races = Races::default();
    loop {
        let known = races.count();
        let mut machine = Machine::new(program, launch, races)?;
        machine.run()?;
        if machine.memory.races.count() == known {
            return Ok(machine.prediction());
        }
        races = machine.memory.races;
    }
}

impl<'p> Machine<'p> {
    fn new(program: &'p Program, launch: &'p Launch, races: Races) -> Ran<Self> {
        let items = launch.local.iter().product();
        if items > Mask::CAPACITY {
            return Err("the work-group is too large".into());
        }
        let mut memory = Memory::new(races);
        let mut argument_objects = Vec::new();
        for arg in &launch.args {
            argument_objects.push(match arg {
                Arg::Image { channel, .. } if channel != "UNSIGNED_INT32" => {
                    return Err(format!("cannot pass `{arg}`"));
                }
                Arg::Buffer(contents) | Arg::Image { contents, .. } => {
                    let bytes = contents.before.iter().copied().map(Byte::Known).collect();
                    Some(memory.allocate(Space::Global, 0, bytes))
                }
                Arg::Local(size) => {
                    Some(memory.allocate(Space::Local, 0, vec![Byte::Fresh; *size]))
                }
                Arg::Alias { of, bytes: None } => argument_objects[*of],
                Arg::Value(..) | Arg::Null => None,
                Arg::Sampler(words) if sampler(words).is_some() => None,
                Arg::Alias { .. } | Arg::Sampler(_) => return Err(format!("cannot pass `{arg}`")),
            });
        }
        let mut homes = Vec::new();
        for variable in &program.variables {
            homes.push(memory.objects.len());
            for item in 0..if variable.space == Space::Private {
                items
            } else {
                1
            } {
                memory.allocate(variable.space, item, vec![Byte::Fresh; variable.ty.size()]);
            }
        }
        Ok(Self {
            program,
            launch,
            memory,
            homes,
            argument_objects,
            items,
            steps: 0,
            iterations: vec![[0; 2]; launch.global.iter().product()],
        })
    }

    fn everyone(&self) -> Mask {
        (0..self.items).collect()
    }

    fn run(&mut self) -> Ran<()> {
        let (program, launch) = (self.program, self.launch);
        for (variable, initializer) in &program.constants {
            self.initialize(*variable, initializer, Mask::from_iter([0]))?;
        }
        let parameters = &program.functions[program.kernel].parameters;
        if parameters.len() != launch.args.len() {
            return Err("the wrong number of arguments".into());
        }
        let types = parameters
            .iter()
            .map(|&parameter| &program.variables[parameter].ty);
        let args: Vec<Values> = types
            .enumerate()
            .map(|(index, ty)| vec![self.argument(index, ty); self.items])
            .collect();
        for group in 0..launch.global.iter().product::<usize>() / self.items {
            self.memory.start_group(group);
            self.call(program.kernel, &args, self.everyone())?;
        }
        Ok(())
    }

    fn argument(&mut self, index: usize, ty: &Type) -> Value {
        match (&self.launch.args[index], self.argument_objects[index]) {
            (Arg::Value(_, bytes), _) => {
                let bytes: Vec<Byte> = bytes.iter().copied().map(Byte::Known).collect();
                self.memory.decode(&bytes, ty)
            }
            (Arg::Sampler(words), _) => sampler(words).map_or(Value::Unknown, Value::Bits),
            (Arg::Image { .. }, _) => Value::Bits(index as u64),
            (_, Some(object)) => Value::Pointer(self.memory.pointer_to(object)),
            (_, None) => Value::Pointer(value::Pointer::NULL),
        }
    }

    fn prediction(mut self) -> Prediction {
        let mut launch = self.launch.clone();
        for (arg, object) in launch.args.iter_mut().zip(&self.argument_objects) {
            let (Some(contents), Some(object)) = (arg.contents_mut(), *object) else {
                continue;
            };
            for (offset, byte) in contents.after.iter_mut().enumerate() {
                *byte = self.memory.observe(self.memory.peek((object, offset)));
            }
        }
        // The original may rely on `restrict`, and on constant memory being constant.
        let aliased = launch
            .args
            .iter()
            .any(|arg| matches!(arg, Arg::Alias { .. }));
        let (conduct, racy) = (&self.memory.conduct, !self.memory.races.spoilt.is_empty());
        launch.original = match () {
            () if racy => Original::Undefined,
            () if conduct.faulty => Original::Faulty,
            () if conduct.undefined || aliased => Original::Undefined,
            () => Original::Same,
        };
        let reached =
            |object: &Option<usize>| object.map_or(0, |id| self.memory.objects[id].reached);
        Prediction {
            launch,
            iterations: [0, 1].map(|way| {
                self.iterations
                    .iter()
                    .map(|counts| counts[way])
                    .max()
                    .unwrap_or(0)
            }),
            needed: self.argument_objects.iter().map(reached).collect(),
        }
    }

    /// The object that is `variable` for a work-item.
    fn home(&self, variable: usize, item: usize) -> usize {
        let private = self.program.variables[variable].space == Space::Private;
        self.homes[variable] + if private { item } else { 0 }
    }

    /// The value that `compute` gives for each work-item that is on.
    fn each(&mut self, mask: Mask, mut compute: impl FnMut(&mut Self, usize) -> Value) -> Values {
        (0..self.items)
            .map(|item| {
                if mask.has(item) {
                    compute(self, item)
                } else {
                    Value::Unknown
                }
            })
            .collect()
    }

    fn spend(&mut self, mask: Mask) -> Ran<()> {
        self.steps += mask.count();
        if self.steps > STEP_LIMIT.max(STEPS_PER_ITEM * self.items) {
            Err("the launch runs too long".into())
        } else {
            Ok(())
        }
    }
}
