//! Runs a list of expressions on a list of inputs, and checks every result.

use webcl_shim::{DeviceType, Events, MemFlags, NdRange, QueueProperties, WebCl};

use crate::reference::Want;

/// The bits of up to three operands.
pub type Input = [i64; 3];

type Reference = Box<dyn Fn(Input) -> Want>;

pub struct Trial {
    inputs: Vec<Input>,
    operations: Vec<(String, Reference)>,
}

/// The operands are the halves `x`, `y` and `z`, whose bits are `a`, `b` and `c`; `n` is `b` as an
/// `int`. A function with a second result stores it in `other` or in `whole`.
const KERNEL: &str = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global const long *operands, global long *results, int count) {
    int at = get_global_id(0);
    long@ a = LOAD(operands), b = LOAD(operands + count), c = LOAD(operands + 2 * count);
    half@ x = as_half@(convert_ushort@(a)), y = as_half@(convert_ushort@(b)), z = as_half@(convert_ushort@(c)), other;
    int@ n = convert_int@(b), whole;
";

impl Trial {
    pub fn new(inputs: impl IntoIterator<Item = Input>) -> Self {
        let mut inputs: Vec<Input> = inputs.into_iter().collect();
        inputs.resize(inputs.len().next_multiple_of(48), inputs[0]);
        Self {
            inputs,
            operations: Vec::new(),
        }
    }

    /// An expression of an integer type, in which `@` stands for the number of lanes.
    pub fn integer(&mut self, text: &str, want: impl Fn(Input) -> Want + 'static) {
        self.operations.push((text.into(), Box::new(want)));
    }

    pub fn half(&mut self, text: &str, want: impl Fn(Input) -> Want + 'static) {
        self.integer(&format!("as_ushort@({text})"), want);
    }

    fn source(&self, lanes: usize) -> String {
        let (suffix, load, store) = match lanes {
            1 => (String::new(), "(p)[at]", "(p)[at] = v"),
            _ => (lanes.to_string(), "vload@(at, p)", "vstore@(v, at, p)"),
        };
        let mut source = format!("#define LOAD(p) {load}\n#define STORE(v, p) {store}\n{KERNEL}");
        for (row, (text, _)) in self.operations.iter().enumerate() {
            source += &format!("    STORE(convert_long@({text}), results + {row} * count);\n");
        }
        source.replace('@', &suffix) + "}"
    }

    fn results(&self, lanes: usize) -> webcl_shim::Result<Vec<i64>> {
        let webcl = WebCl::new();
        let device = webcl.platforms()?[0].devices(DeviceType::All)?.remove(0);
        assert!(device.enable_extension("KHR_fp16") && device.enable_extension("KHR_fp64"));
        let context = webcl.create_context_for(&[device])?;
        let program = context.create_program(&self.source(lanes))?;
        program.build(None, "")?;

        let count = self.inputs.len();
        let operands: Vec<i64> = (0..3 * count)
            .map(|at| self.inputs[at % count][at / count])
            .collect();
        let mut results = vec![0; count * self.operations.len()];
        let from = context.create_buffer_from(MemFlags::ReadOnly, &operands)?;
        let to = context.create_buffer_from(MemFlags::ReadWrite, &results)?;
        let kernel = program.create_kernel("k")?;
        kernel.set_arg(0, &from)?;
        kernel.set_arg(1, &to)?;
        kernel.set_arg(2, &(count as i32))?;
        let queue = context.create_queue(None, QueueProperties::NONE)?;
        queue.enqueue_kernel(&kernel, NdRange::new([count / lanes]), Events::NONE)?;
        queue.read(&to, &mut results, Events::NONE)?;
        Ok(results)
    }

    pub fn run(&self, widths: &[usize]) {
        let mut faults = Vec::new();
        let mut right: Vec<Option<i64>> = vec![None; self.inputs.len() * self.operations.len()];
        for &lanes in widths {
            let results = self
                .results(lanes)
                .unwrap_or_else(|error| panic!("{error}"));
            let rows = results.chunks(self.inputs.len());
            let known = right.chunks_mut(self.inputs.len());
            for ((text, want), (row, known)) in self.operations.iter().zip(rows.zip(known)) {
                let mut wrong = Vec::new();
                for ((&input, &got), known) in self.inputs.iter().zip(row).zip(known) {
                    // Only a truth depends on the lanes.
                    if *known == Some(got) && got != 1 || want(input).accepts(got, lanes) {
                        *known = Some(got);
                    } else {
                        wrong.push((input, got));
                    }
                }
                faults.extend(wrong.first().map(|&(input, got)| {
                    let (count, want) = (wrong.len(), want(input));
                    format!("{text} in {lanes} lanes: {count} wrong; {input:x?} gave {got:#x}, not {want:?}")
                }));
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
